(* Continuity, in the moving variables, of a term restricted to a region. *)
From Coq Require Import Reals QArith Lra Classical.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Elementary Inverses Terms Signs Derivatives.
Import ListNotations.
Open Scope R_scope.

Definition tends (F : (env -> Prop) -> Prop) (f : env -> R) e0 := filterlim f F (locally (f e0)).
Definition approaches M (S : env -> Prop) F e0 :=
  Filter F /\ S e0 /\ F S /\ F (agree M e0) /\ forall v, tends F (fun e => e v) e0.

Definition continuity (M : list nat) : goal.
Proof.
  refine {| claim S f := forall F e0, approaches M S F e0 -> tends F f e0; moving := M |}.
  - intros S S' f g H C F e0 (FF & S0 & FS & A). unfold tends. rewrite (proj2 (H _ S0)).
    apply (filterlim_ext_loc g); [revert FS; apply filter_imp; intros; symmetry; now apply H |].
    apply C. split; trivial. split; [now apply H |]. split; trivial. revert FS. apply filter_imp. intros. now apply H.
  - intros S P f I A B F e0 (FF & S0 & FS & FA & V). pose proof (filter_and _ _ FS FA) as Both.
    destruct (classic (P e0)) as [Y | N]; [apply A | apply B]; (split; trivial); repeat (split; trivial);
      revert Both; apply filter_imp; intros e [? G]; split; eauto.
    contradict N. apply (I e); trivial. intros v ?. symmetry. auto.
  - now intros S f H F e0 (_ & []%H & _).
Defined.
Notation Continuous M := (Shows (continuity M)).

Lemma vanishing (f g : R -> R) :
  f 0 = 0 -> (forall x, x < 1 -> Rabs (f x) <= g x) -> continuous g 0 -> g 0 = 0 -> continuous f 0.
Proof.
  intros Z B C G. apply filterlim_locally. intros eps.
  generalize (filter_and _ _ (proj1 (filterlim_locally _ _) C eps) (open_lt 1 0 Rlt_0_1)). apply filter_imp.
  intros x [H L%B]. change (Rabs (f x - f 0) < eps). change (Rabs (g x - g 0) < eps) in H.
  rewrite Z, G, Rminus_0_r in *. pose proof (Rle_abs (g x)). lra.
Qed.
Lemma power_continuous y : 0 < y -> continuous (fun x => power x y) 0.
Proof.
  intros Y. apply filterlim_locally. intros eps. apply (filter_imp (fun x => x < exp (ln eps / y))); [| apply open_lt, exp_pos].
  intros x H. change (Rabs (power x y - power 0 y) < eps). pose proof (cond_pos eps).
  rewrite (power_0 0), Rminus_0_r, Rabs_pos_eq by (lra || apply power_nonnegative).
  destruct (Rle_dec x 0); [now rewrite power_0 |]. rewrite power_positive, <- (exp_ln eps) by lra.
  apply exp_increasing. apply ln_increasing in H; [| lra]. rewrite ln_exp in H. apply Rlt_div_r in H; lra.
Qed.
Lemma xlogx_continuous : continuous xlogx 0.
Proof.
  apply (vanishing _ (fun x => 2 * sqrt x)); [apply Rmult_0_l | | | rewrite sqrt_0; ring].
  - intros x L. unfold xlogx. pose proof (sqrt_pos x). destruct (Rlt_dec 0 x) as [P | N].
    + assert (ln x < 0) by (rewrite <- ln_1; now apply ln_increasing). rewrite Rabs_left by nra.
      pose proof (sqrt_lt_R0 _ P) as R. pose proof (exp_ineq1_le (- ln (sqrt x))) as E.
      rewrite exp_Ropp, exp_ln in E; trivial. rewrite <- (sqrt_sqrt x) at 1 2 by lra. rewrite ln_mult; trivial.
      apply (Rmult_le_compat_l (sqrt x)) in E; trivial. rewrite Rinv_r in E; nra.
    + unfold ln. destruct Rlt_dec; [easy |]. rewrite Rmult_0_r, Rabs_R0. lra.
  - apply (continuous_scal_r 2 sqrt), continuous_sqrt.
Qed.

Definition domain1 f a : region :=
  match f with Root _ _ | Xlogx => [(a, GE, Nought)] | Abs | Asin | Lambert => [] | _ => smooth1 f a end.
Lemma unary_continuous f a e : sat (domain1 f a) e -> continuous (apply1 f) (eval a e).
Proof.
  assert (S : sat (smooth1 f a) e -> continuous (apply1 f) (eval a e)).
  { intros. apply @ex_derive_continuous. eexists. now apply outer_ok. }
  destruct f; trivial.
  - intros [[P | ->] _]; [now apply S |]. apply (continuous_ext (fun x => power x (ratio n d))).
    + intros. symmetry. apply root_ok.
    + apply power_continuous, ratio_positive.
  - intros. apply asin_continuous.
  - intros. apply lambertw_continuous.
  - intros. apply continuous_Rabs.
  - intros [[P | ->] _]; [now apply S | apply xlogx_continuous].
Qed.

(* Only a Piecewise can jump, so those that move are to be among `known`. *)
Fixpoint unbroken M known t : region :=
  if fixed M t then [] else
  match t with
  | Un f a => domain1 f a ++ unbroken M known a
  | Bin _ a b => unbroken M known a ++ unbroken M known b
  | If _ _ _ _ _ => if existsb (same_term t) known then [] else never
  | _ => []
  end.
Lemma composed known M D t :
  evident D (unbroken M known t) = true -> Forall (Continuous M D) known -> Continuous M D t.
Proof.
  intros H K F e0 Ap. pose proof Ap as (FF & S0 & FS & FA & V). apply (evident_ok _ _ e0) in H; trivial. revert H.
  assert (Still : forall t, fixed M t = true -> tends F (eval t) e0).
  { intros a H. apply (filterlim_ext_loc (fun _ => eval a e0)); [| apply filterlim_const].
    revert FA. apply filter_imp. eauto using fixed_ok. }
  assert (Sum : forall f g, tends F f e0 -> tends F g e0 -> tends F (fun e => f e + g e) e0)
    by (intros f g A B; exact (filterlim_comp_2 _ _ _ A B (@filterlim_plus _ R_NormedModule _ _))).
  assert (Product : forall f g, tends F f e0 -> tends F g e0 -> tends F (fun e => f e * g e) e0)
    by (intros f g A B; exact (filterlim_comp_2 _ _ _ A B (@filterlim_mult R_AbsRing _ _))).
  assert (Outer : forall h f, continuous h (f e0) -> tends F f e0 -> tends F (fun e => h (f e) : R) e0)
    by (intros h f C A; exact (filterlim_comp _ _ _ _ _ _ _ _ A C)).
  induction t as [| | | f a IHa | o a IHa b IHb |]; cbn [unbroken];
    (destruct (fixed M _) eqn:X; [intros _; now apply Still |]); try easy.
  - intros _. apply V.
  - intros [O%unary_continuous I%IHa]%sat_app. exact (Outer _ _ O I).
  - intros [I%IHa J%IHb]%sat_app. destruct o; [exact (Sum _ _ I J) | exact (Product _ _ I J) |].
    assert (E : forall e, eval b e + (fun x => (x + Rabs x) * / 2) (eval a e + - eval b e) = eval (Max a b) e)
      by (intros; simpl; unfold Rmax, Rabs; destruct Rle_dec, Rcase_abs; lra).
    unfold tends. rewrite <- E. refine (filterlim_ext _ _ E (Sum (eval b) _ J _)).
    refine (Outer (fun x => (x + Rabs x) * / 2) (fun e => eval a e + - eval b e) _ _).
    + apply continuity_pt_filterlim. reg.
    + apply (Sum (eval a)), (Outer Ropp); trivial. apply continuity_pt_filterlim. reg.
  - destruct existsb eqn:E; [intros _ | simpl; lra]. apply existsb_exists in E as (u & I & E).
    unfold tends. rewrite (same_term_ok _ _ _ E). apply (filterlim_ext (eval u)).
    + intros. symmetry. now apply same_term_ok.
    + now apply (proj1 (Forall_forall _ _) K u I).
Qed.

Lemma paste guard M D t :
  Continuous M D guard -> Continuous M ((guard, LE, Nought) :: D) t -> Continuous M ((guard, GE, Nought) :: D) t ->
  Continuous M D t.
Proof.
  intros C A B F e0 Ap P HP. specialize (C F e0 Ap). destruct Ap as (FF & S0 & FS & FA & V).
  assert (Side : forall r, Continuous M ((guard, r, Nought) :: D) t -> open (fun x => holds (negation r) x 0) ->
                           F (fun e => holds r (eval guard e) 0 -> P (eval t e))).
  { intros r H O. destruct (decided r (eval guard e0) 0) as [Y | N].
    - apply (H (within (fun e => holds r (eval guard e) 0) F) e0); trivial.
      split; [now apply within_filter |]. split; [easy |]. split; [revert FS; unfold within; now apply (filter_imp (F := F)) |].
      split; [now apply filter_le_within |]. intros v Q HQ. now apply filter_le_within, V.
    - generalize (C _ (O _ N)). unfold filtermap. apply filter_imp. now intros e ?%negation_ok. }
  generalize (filter_and _ _ (Side LE A (open_gt 0)) (Side GE B (open_lt 0))). unfold filtermap. apply filter_imp.
  intros e [L G]. destruct (Rle_dec (eval guard e) 0); [auto | apply G; simpl; lra].
Qed.

(* What the other files use: continuity along a path, at those of its points that lie in the region. *)
Lemma along_path M D t (path : R -> env) s0 eps :
  Continuous M D t -> (forall s, agree M (path s0) (path s)) -> (forall v, continuous (fun s => path s v) s0) ->
  sat D (path s0) -> 0 < eps ->
  locally s0 (fun s => sat D (path s) -> Rabs (eval t (path s) - eval t (path s0)) < eps).
Proof.
  intros C A V S E.
  apply (C (filtermap path (within (fun s => sat D (path s)) (locally s0))) (path s0))
    with (P := ball (eval t (path s0)) (mkposreal _ E)); [| apply locally_ball].
  split; [apply filtermap_filter, within_filter, locally_filter |]. split; trivial.
  split; [| split]; [now apply (filter_forall (F := locally s0)) .. |].
  intros v Q HQ. apply (filter_le_within (F := locally s0)), (V v Q HQ).
Qed.
Lemma along_variable v D t e x eps :
  Continuous [v] D t -> sat D (set v x e) -> 0 < eps ->
  locally x (fun y => sat D (set v y e) -> Rabs (eval t (set v y e) - eval t (set v x e)) < eps).
Proof.
  intros C. apply (along_path [v] D t (fun y => set v y e)); auto using agree_set.
  intros u. unfold set. destruct Nat.eqb; [apply continuous_id | apply continuous_const].
Qed.
Definition both (x : R) P Q := filter_and (F := locally x) P Q.
Lemma nearby x (P : R -> Prop) : locally x P -> exists d, 0 < d /\ forall y, x - d < y < x + d -> P y.
Proof.
  intros [d H]. exists d. split; [apply cond_pos |]. intros y Y. apply H. change (Rabs (y - x) < d). apply Rabs_def1; lra.
Qed.
