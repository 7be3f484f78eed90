(* Propositions with quantifiers, as goals about one point of a region. Each lemma takes one
   connective apart, so the proposition itself stays as it is printed. *)
From Coq Require Import Reals QArith Lra Classical.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Terms Signs Derivatives Continuity Order Limits
  Quasiconvexity Statements.
Import ListNotations.
Open Scope R_scope.

Definition at_point (e : env) (P : Prop) : goal.
Proof.
  refine {| claim S _ := S e -> P; moving := [] |}.
  - now intros S S' f g H G [?%G _]%H.
  - intros S Q _ _ A B. destruct (classic (Q e)); auto.
  - now intros S _ H []%H.
Defined.
Notation Claim e D P := (Shows (at_point e P) D Nought).

Lemma outright (P : Prop) : Claim (values []) [] P -> P.
Proof. intros H. now apply H. Qed.
Lemma scoped groups e (P : Prop) : described groups e -> Claim e (concat groups) P -> P.
Proof. intros S%described_ok H. now apply H. Qed.
Lemma unscoped e D (P : Prop) : (let e' := e in let groups := [D] in described groups e' -> P) -> Claim e D P.
Proof. intros H S. apply H, described_ok. simpl. now rewrite app_nil_r. Qed.

Section Connectives.
Variables (e : env) (D : region).
Lemma truth : Claim e D True.
Proof. easy. Qed.
Lemma comparison r a b : Sign r D (Sub a b) -> Claim e D (holds r (eval a e) (eval b e)).
Proof. intros H S. now apply (compares r D). Qed.
Lemma conjunction (P Q : Prop) : Claim e D P -> Claim e D Q -> Claim e D (P /\ Q).
Proof. intros A B S. exact (conj (A S) (B S)). Qed.
Lemma first_option (P Q : Prop) : Claim e D P -> Claim e D (P \/ Q).
Proof. intros A S. exact (or_introl (A S)). Qed.
Lemma later_option (P Q : Prop) : Claim e D Q -> Claim e D (P \/ Q).
Proof. intros A S. exact (or_intror (A S)). Qed.
Lemma supposing f (P : Prop) : Claim e (f :: D) P -> Claim e D (printed e f -> P).
Proof. intros A S F%printed_ok. now apply A. Qed.
Lemma for_example u (P : R -> Prop) : Claim e D (P (eval u e)) -> Claim e D (exists x, P x).
Proof. intros A S. exists (eval u e). now apply A. Qed.

(* That the point with the coordinates l is in a domain. *)
Lemma in_domain l groups :
  Within D (at_region l (concat groups)) -> Claim e D (described groups (at_env l e)).
Proof. intros A S. now apply described_ok, at_region_ok, A. Qed.
Lemma on_the_domain l groups (P : Prop) :
  Claim e (at_region l (concat groups) ++ D) P -> Claim e D (described groups (at_env l e) -> P).
Proof. intros A S F%described_ok%at_region_ok. now apply A, sat_app. Qed.

Lemma unmoved v x : fixed_region [v] D = true -> sat D e -> sat D (set v x e).
Proof. eauto using fixed_region_ok, outside. Qed.
Lemma for_all v (P : R -> Prop) :
  fixed_region [v] D = true -> (forall x, Claim (set v x e) D (P x)) -> Claim e D (forall x, P x).
Proof. intros F A S x. now apply A, unmoved. Qed.
End Connectives.

(* A term with a positive limit is positive for some v > 1. *)
Lemma far_out v form value e D (P : Prop) :
  fixed_region [v] D &&& match limit D v true form with Some (At l) => same_term l value | _ => false end = true ->
  Sign GT D value -> (forall x, Claim (set v x e) ((form, GT, Nought) :: (Var v, GT, Num 1) :: D) P) -> Claim e D P.
Proof.
  intros [F H]%andb_prop V A S. destruct limit as [[l |] |] eqn:L; try easy.
  apply (limit_ok D e S) in L. cbn [located] in L. rewrite (same_term_ok e _ _ H) in L.
  destruct (L _ (open_gt 0 _ (V e S))) as [M N]. apply (A (Rmax M 1 + 1)). pose proof (Rmax_l M 1). pose proof (Rmax_r M 1).
  repeat split; [apply N | simpl; rewrite set_here | now apply unmoved]; lra.
Qed.

Lemma smooth_nearby v e x t : sat (smooth [v] t) (set v x e) -> locally x (fun y => sat (smooth [v] t) (set v y e)).
Proof.
  induction t as [| | | f a IHa | o a IHa b IHb |]; cbn [smooth]; destruct (fixed [v] _);
    try (intros Same; apply filter_forall; intros; exact Same).
  2: { destruct o; [| | simpl; lra]; intros [A%IHa B%IHb]%sat_app; generalize (both _ _ _ A B);
       apply filter_imp; intros; now apply sat_app. }
  intros [O A]%sat_app. pose proof (ex_derive_continuous _ _ (ex_intro _ _ (partial_ok _ _ _ _ A))) as C.
  assert (Open : open (fun z => sat (smooth1 f (Var 0)) (fun _ => z))).
  { assert (Above : forall g, (forall z, ex_derive g z) -> open (fun z : R => g z > 0 /\ True)).
    { intros g G z [Z _]. generalize (ex_derive_continuous _ _ (G z) _ (open_gt 0 _ Z)). unfold filtermap. now apply filter_imp. }
    destruct f; simpl; try apply open_true; try (apply Above; intros; now auto_derive). apply open_and; [apply open_neq | apply open_true]. }
  pose proof (C _ (Open (eval a (set v x e)) ltac:(now destruct f))) as N.
  generalize (both _ _ _ N (IHa A)). apply filter_imp. intros y []. apply sat_app. now destruct f.
Qed.

(* The term is positive for all small v > 0. *)
Definition Soon v D t := forall e, sat D e -> locally 0 (fun x => 0 < x -> 0 < eval t (set v x e)).
Notation Smooth_at_0 v D t := (Within D (put_region v Nought (smooth [v] t))).
Lemma soon_value v D t : Smooth_at_0 v D t -> Sign GT D (put v Nought t) -> Soon v D t.
Proof.
  intros H P e S. specialize (P e S). apply H, put_region_ok, partial_ok in S. rewrite put_ok in P.
  generalize (ex_derive_continuous _ _ (ex_intro _ _ S) _ (open_gt 0 _ P)). unfold filtermap. now apply filter_imp.
Qed.
Lemma soon_slope v D t : Smooth_at_0 v D t -> Sign GE D (put v Nought t) -> Soon v D (partial v t) -> Soon v D t.
Proof.
  intros H Z P e S. specialize (Z e S). rewrite put_ok in Z. simpl in Z.
  destruct (both _ _ _ (P e S) (smooth_nearby v e 0 t (proj1 (put_region_ok _ _ _ _) (H e S)))) as [d N]. exists d.
  intros x B X. change (Rabs (x - 0) < d) in B. apply Rabs_def2 in B.
  assert (In : forall y, 0 <= y <= x -> ball 0 d y) by (intros; change (Rabs (y - 0) < d); apply Rabs_def1; lra).
  destruct (mean_value _ _ 0 x X (fun y Y => partial_ok v t e y (proj2 (N y (In y Y))))) as (c & E & C).
  destruct (N c) as [Up _]; [apply In; lra |]. specialize (Up (proj1 C)). nra.
Qed.
Lemma near_zero v forms e D (P : Prop) :
  fixed_region [v] D = true -> Forall (Soon v D) forms ->
  (forall x, Claim (set v x e) (map (fun t => (t, GT, Nought)) forms ++ (Var v, GT, Nought) :: (Var v, LE, Num 1) :: D) P) ->
  Claim e D P.
Proof.
  intros F Each A S. assert (N : locally 0 (fun x => 0 < x -> sat (map (fun t => (t, GT, Nought)) forms) (set v x e))).
  { clear A. induction Each as [| t rest T _ IH]; [now apply filter_forall |].
    generalize (both _ _ _ (T e S) IH). apply filter_imp. simpl. tauto. }
  destruct (nearby _ _ N) as (d & Pd & Near). assert (exists x, 0 < x <= 1 /\ x < d) as (x & X & ?)
    by (exists (Rmin 1 (d / 2)); unfold Rmin; destruct Rle_dec; lra).
  apply (A x), sat_app. split; [apply Near; lra |]. simpl. rewrite set_here. repeat split; try lra. now apply unmoved.
Qed.

(* A modulus may be raised for smoothness, and lowered for strong convexity. *)
Lemma whole_range m : 0 < m -> exists k, 1 <= k /\ 0 <= k - m /\ 0 <= m - / k.
Proof.
  intros P. pose proof (Rinv_0_lt_compat _ P). exists (1 + m + / m). repeat split; try lra.
  enough (/ (1 + m + / m) <= / / m) by (rewrite Rinv_inv in *; lra). apply Rinv_le_contravar; lra.
Qed.
Lemma spare a s d : 0 <= a -> 0 <= s <= 1 -> 0 <= a * (s * (1 - s)) * d ^ 2.
Proof. intros. apply Rmult_le_pos; [apply Rmult_le_pos; nra | apply pow2_ge_0]. Qed.
