(* Taylor's theorem, with Lagrange's remainder. *)
From Coq Require Import Reals QArith Lra FunctionalExtensionality.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Terms Signs Derivatives Order Quasiconvexity.
Import ListNotations.
Open Scope R_scope.

(* The derivative of f in v is k times g. *)
Definition Derives v k D f g :=
  forall e x, sat D (set v x e) -> is_derive (fun y => eval f (set v y e)) x (INR k * eval g (set v x e)).
Lemma derives v k D f g :
  Within D (smooth [v] f) -> Equal D (partial v f) (Mul (Num (Z.of_nat k # 1)) g) -> Derives v k D f g.
Proof.
  intros W E e x S. rewrite INR_IZR_INZ. eapply derive_eq; [now apply partial_ok, W | apply (compares _ _ _ _ _ E S)].
Qed.

(* f is the coefficient of degree k, as a function of the centre v, and `rest` has those after it. *)
Fixpoint coefficients v k D f rest : Prop :=
  match rest with [] => True | g :: more => Derives v (S k) D f g /\ coefficients v (S k) D g more end.
Fixpoint expansion (value : term -> term) theta d k f rest :=
  match rest with
  | [] => Mul theta (Un (Pow k) d)
  | g :: more => Add (Mul (value f) (Un (Pow k) d)) (expansion value theta d (S k) g more)
  end.

Section Lagrange.
Variables (v : nat) (D : region) (e : env) (u theta : R).
Fixpoint about k f (rest : list term) z :=
  match rest with
  | [] => theta * (u - z) ^ k
  | g :: more => eval f (set v z e) * (u - z) ^ k + about (S k) g more z
  end.
Fixpoint final (f : term) rest := match rest with [] => f | g :: more => final g more end.

(* The derivative in the centre telescopes. *)
Lemma about_derive z rest : sat D (set v z e) -> forall k f, coefficients v k D f rest ->
  let n := (length rest + k)%nat in
  is_derive (about k f rest) z
    (INR n * (u - z) ^ pred n * (eval (final f rest) (set v z e) - theta) - INR k * (u - z) ^ pred k * eval f (set v z e)).
Proof.
  intros In. assert (P : forall k, is_derive (fun z => (u - z) ^ k) z (- INR k * (u - z) ^ pred k))
    by (intros; auto_derive; trivial; unfold Rminus; ring).
  induction rest as [| g more IH]; intros k f; cbn [about final length Nat.add].
  - intros _. eapply derive_eq; [apply (is_derive_scal _ _ theta _ (P k)) | ring].
  - intros [F C%IH]. rewrite Nat.add_succ_r in C.
    eapply derive_eq; [exact (is_derive_plus _ _ _ _ _ (Derive.is_derive_mult _ _ _ _ _ (F e z In) (P k)) C) |].
    change (Hierarchy.plus ?a ?b) with (a + b). cbn [pred]. ring.
Qed.
Lemma about_end rest : forall k f, about (S k) f rest u = 0.
Proof. induction rest; intros; cbn [about pow]; rewrite ?IHrest; ring. Qed.
End Lagrange.
Lemma about_linear v e u theta z rest : forall k f,
  about v e u theta k f rest z = about v e u 0 k f rest z + theta * (u - z) ^ (length rest + k).
Proof. induction rest; intros; cbn [about length Nat.add]; rewrite ?IHrest, ?Nat.add_succ_r; ring. Qed.

Lemma lagrange v D e u c f g more :
  flat [v] D = true -> sat D (set v u e) -> sat D (set v c e) -> coefficients v 0 D f (g :: more) ->
  exists z, sat D (set v z e) /\ eval f (set v u e) = about v e u (eval (final g more) (set v z e)) 0 f (g :: more) c.
Proof.
  intros F U C H. assert (End : forall theta, about v e u theta 0 f (g :: more) u = eval f (set v u e))
    by (intros; cbn [about]; rewrite about_end; ring).
  destruct (Req_dec c u) as [-> | N]; [exists u; now rewrite End |]. set (n := (length (g :: more) + 0)%nat).
  assert (exists theta, about v e u theta 0 f (g :: more) c = eval f (set v u e)) as [theta E].
  { exists ((eval f (set v u e) - about v e u 0 0 f (g :: more) c) / (u - c) ^ n). rewrite about_linear. fold n.
    field. apply pow_nonzero. lra. }
  assert (In : forall z, c <= z <= u \/ u <= z <= c -> sat D (set v z e)) by (intros; now apply (segment v D e c u)).
  pose proof (fun z Z => about_derive v D e u theta z _ (In z Z) _ _ H) as Der. cbv zeta in Der. fold n in Der.
  assert (exists z, (c < z < u \/ u < z < c) /\ INR n * (u - z) ^ pred n * (eval (final g more) (set v z e) - theta) = 0) as (z & Z & K).
  { destruct (Rlt_dec c u) as [L | L];
      [destruct (mean_value _ _ c u L (fun z Z => Der z (or_introl Z))) as (z & M & Z)
      | destruct (mean_value _ _ u c ltac:(lra) (fun z Z => Der z (or_intror Z))) as (z & M & Z)];
      rewrite End, E in M; exists z; (split; [lra |]); cbn [final] in M; change (INR 0) with 0 in M;
      apply (Rmult_eq_reg_r (u - c)); lra. }
  exists z. split; [apply In; lra |]. rewrite <- E. f_equal.
  apply Rmult_integral in K as [[K | K]%Rmult_integral | K]; [now apply not_0_INR in K | apply pow_nonzero in K |]; lra.
Qed.

(* f at u is its expansion about c, with a last coefficient v that lies in `bounds`. `line` has the
   range of the points between. *)
Lemma taylor v u c f g more line bounds r D t :
  flat [v] line &&& evident D (put_region v u line) &&& evident D (put_region v c line)
  &&& fixed_region [v] D &&& fixed [v] t &&& fixed [v] u &&& fixed [v] c = true ->
  coefficients v 0 line f (g :: more) -> Within line (put_region v (final g more) bounds) ->
  Sign r (bounds ++ D) (replaced (put v u f) (expansion (put v c) (Var v) (Sub u c) 0 f (g :: more)) t) -> Sign r D t.
Proof.
  intros ? C Bounds G e S. conjuncts.
  destruct (lagrange v line e (eval u e) (eval c e) f g more) as (z & Z%Bounds%put_region_ok & E); trivial;
    [apply put_region_ok, (evident_ok D); trivial .. |].
  assert (Twice : forall x y, set v x (set v y e) = set v x e) by (intros; extensionality w; unfold set; now destruct Nat.eqb).
  rewrite Twice in Z. set (theta := eval (final g more) _) in *.
  assert (A : agree [v] e (set v theta e)) by (rewrite <- (set_same v e) at 1; apply agree_set).
  rewrite (fixed_ok _ t _ _ H2 A). erewrite <- replaced_ok; [apply G, sat_app; eauto using fixed_region_ok |].
  rewrite put_ok, Twice, <- (fixed_ok _ u _ _ H1 A), E. generalize (g :: more) 0%nat f.
  induction l; intros; cbn [about expansion eval apply1 apply2];
    rewrite ?IHl, ?put_ok, ?Twice, ?set_here, <- (fixed_ok _ u _ _ H1 A), <- (fixed_ok _ c _ _ H0 A); trivial.
Qed.
