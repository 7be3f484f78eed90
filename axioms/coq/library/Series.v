(* Alternating series that envelop exp, atan and the Gaussian integral, and their enclosures. *)
From Coq Require Import Reals QArith Qreals Lra Lia.
From Coquelicot Require Import Coquelicot.
From CrowdAxioms Require Import Intervals.
Open Scope R_scope.

Lemma derive_eq (f : R -> R) (x l m : R) : is_derive f x l -> l = m -> is_derive f x m.
Proof. congruence. Qed.

Lemma mean_value (f f' : R -> R) a b :
  a < b -> (forall x, a <= x <= b -> is_derive f x (f' x)) ->
  exists c, f b - f a = f' c * (b - a) /\ a < c < b.
Proof. intros L H. apply MVT_cor2; trivial. intros. now apply is_derive_Reals, H. Qed.

Lemma from_slope (f f' : R -> R) x :
  (forall y, is_derive f y (f' y)) -> (forall y, 0 <= y -> 0 <= f' y) -> 0 <= f 0 -> 0 <= x -> 0 <= f x.
Proof.
  intros D P Z [X | <-]; trivial. destruct (mean_value f f' 0 x) as (c & E & C); auto.
  specialize (P c). nra.
Qed.

Fixpoint series (c : nat -> Q) (y : R) n :=
  match n with O => 0 | S k => series c y k + Q2R (c k) * (- y) ^ k end.
Definition envelops (partial : nat -> R) v := forall n, 0 <= (-1) ^ n * (v - partial n).

(* The sum of n terms, and (-y)^n. *)
Fixpoint summed p c Y n : interval * interval :=
  match n with
  | O => (point 0, point 1)
  | S k => let (total, last) := summed p c Y k in
           (rounded p (plus total (times (point (c k)) last)), rounded p (times (minus Y) last))
  end.
Definition enveloped p c A Y n :=
  let (total, last) := summed p c Y n in
  hull (times A total) (times A (plus total (times (point (c n)) last))).
Lemma enveloped_ok p c A Y n a y v :
  envelops (fun n => a * series c y n) v -> inside A a -> inside Y y -> inside (enveloped p c A Y n) v.
Proof.
  intros E Ha Hy. unfold enveloped.
  assert (H : inside (fst (summed p c Y n)) (series c y n) /\ inside (snd (summed p c Y n)) ((- y) ^ n)).
  { induction n; simpl; [| destruct summed, IHn; simpl in *]; split; enclosed. }
  destruct summed, H. apply (hull_between _ _ (a * series c y n) (a * series c y (S n)));
    [enclosed | simpl; enclosed |].
  pose proof (E n) as E0. pose proof (E (S n)) as E1. cbn [pow] in E1.
  destruct (Rtotal_order ((-1) ^ n) 0) as [| [Z |]]; [right | now apply pow_nonzero in Z; lra | left]; nra.
Qed.

Fixpoint over_factorial k : Q :=
  match k with O => 1 | S j => (1 # Pos.of_succ_nat j) * over_factorial j end.
Definition over_odd (c : nat -> Q) k : Q := (1 # Pos.of_succ_nat (2 * k)) * c k.
Lemma Q2R_over k : Q2R (1 # Pos.of_succ_nat k) = / INR (S k).
Proof. rewrite INR_IZR_INZ. apply Rmult_1_l. Qed.

Lemma exp_enveloped y : 0 <= y -> envelops (series over_factorial y) (exp (- y)).
Proof.
  intros Y n. revert y Y. induction n; intros y Y.
  { simpl. pose proof (exp_pos (- y)). lra. }
  assert (D : forall n u, is_derive (fun u => series over_factorial u (S n)) u (- series over_factorial u n)).
  { clear. induction n; intros u; [simpl; auto_derive; trivial; ring |].
    eapply derive_eq; [apply (is_derive_plus _ (fun u => Q2R _ * (- u) ^ S n)); [apply IHn |] |].
    - apply is_derive_scal, (is_derive_pow Ropp). auto_derive; trivial.
    - cbn [series over_factorial pred]. rewrite Q2R_mult, Q2R_over.
      change (Hierarchy.plus ?a ?b) with (a + b). field. now apply not_0_INR. }
  apply (from_slope (fun y => (-1) ^ S n * (exp (- y) - series over_factorial y (S n)))
                    (fun y => (-1) ^ n * (exp (- y) - series over_factorial y n))); trivial.
  - intros u. eapply derive_eq.
    + apply is_derive_scal, @is_derive_minus; [auto_derive; trivial | apply D].
    + unfold Hierarchy.minus, Hierarchy.plus, opp; simpl. ring.
  - replace (series over_factorial 0 (S n)) with 1; [rewrite Ropp_0, exp_0; lra |].
    clear. induction n; [simpl; rational; lra |]. rewrite IHn. simpl. ring.
Qed.

(* If a series in x^2 envelops f', its integral envelops f. *)
Lemma integrated c (f f' : R -> R) x :
  (forall u, is_derive f u (f' u)) -> f 0 = 0 -> (forall u, envelops (series c (u ^ 2)) (f' u)) ->
  0 <= x -> envelops (fun n => x * series (over_odd c) (x ^ 2) n) (f x).
Proof.
  intros D Z E X n.
  apply (from_slope (fun x => (-1) ^ n * (f x - x * series (over_odd c) (x ^ 2) n))
                    (fun x => (-1) ^ n * (f' x - series c (x ^ 2) n))); trivial;
    [| intros; apply E | rewrite Z; lra].
  intros u. apply is_derive_scal, @is_derive_minus; trivial. clear.
  induction n; [simpl; auto_derive; trivial; ring |].
  assert (P : forall t, (- t ^ 2) ^ n = (-1) ^ n * t ^ (2 * n)).
  { intros. rewrite pow_mult, <- Rpow_mult_distr. f_equal. ring. }
  apply (is_derive_ext (fun t => t * series (over_odd c) (t ^ 2) n + Q2R (over_odd c n) * (-1) ^ n * t ^ S (2 * n))).
  { intros t. cbn [series]. rewrite P. simpl. ring. }
  apply @is_derive_plus; trivial. eapply derive_eq; [apply is_derive_scal, is_derive_pow, is_derive_id |].
  unfold over_odd. rewrite Q2R_mult, Q2R_over, P. cbn [pred]. change (@one _) with 1.
  field. now apply not_0_INR.
Qed.

Lemma atan_enveloped x : 0 <= x -> envelops (fun n => x * series (over_odd (fun _ => 1%Q)) (x ^ 2) n) (atan x).
Proof.
  apply (integrated _ _ (fun u => / (1 + u²))); [apply is_derive_atan | apply atan_0 |].
  intros u n. rewrite Rsqr_pow2. pose proof (pow2_ge_0 u) as Y. revert Y. generalize (u ^ 2). intros y Y.
  replace (series _ y n) with ((1 - (- y) ^ n) / (1 + y))
    by (induction n; simpl; rewrite <- ?IHn; rational; field; lra).
  replace (_ * _) with ((-1) ^ n * (- y) ^ n / (1 + y)) by (field; lra).
  rewrite <- Rpow_mult_distr. apply Rdiv_le_0_compat; [apply pow_le |]; lra.
Qed.

Definition gauss x := RInt (fun t => exp (- t ^ 2)) 0 x.
Lemma gauss_derive x : is_derive gauss x (exp (- x ^ 2)).
Proof.
  assert (C : forall u, continuous (fun t => exp (- t ^ 2)) u)
    by (intros; apply @ex_derive_continuous; now auto_derive).
  apply (is_derive_RInt (fun t => exp (- t ^ 2)) _ 0); trivial.
  apply filter_forall. intros. now apply @RInt_correct, @ex_RInt_continuous.
Qed.
Lemma gauss_0 : gauss 0 = 0.
Proof. apply @RInt_point. Qed.
Lemma gauss_enveloped x : 0 <= x -> envelops (fun n => x * series (over_odd over_factorial) (x ^ 2) n) (gauss x).
Proof. apply (integrated _ _ _ _ gauss_derive gauss_0). intros. apply exp_enveloped, pow2_ge_0. Qed.

Lemma constant (f : R -> R) x : (forall u, is_derive f u 0) -> f x = f 0.
Proof.
  intros D. destruct (MVT_gen f 0 x (fun _ => 0)) as (c & _ & E); auto; [| lra].
  intros. apply continuity_pt_filterlim, @ex_derive_continuous. eexists. apply D.
Qed.
Lemma gauss_odd x : gauss (- x) = - gauss x.
Proof.
  enough (H : gauss (- x) + gauss x = gauss (- 0) + gauss 0) by (rewrite Ropp_0, gauss_0 in H; lra).
  apply (constant (fun x => gauss (- x) + gauss x)). intros u. eapply derive_eq.
  - apply @is_derive_plus; [apply (is_derive_comp gauss Ropp); [apply gauss_derive |] | apply gauss_derive].
    auto_derive; trivial.
  - replace ((- u) ^ 2) with (u ^ 2) by ring. unfold Hierarchy.plus, scal; simpl. unfold mult; simpl. ring.
Qed.

(* The square of the integral and the integral below have opposite slopes, and sum to PI / 4 at 0. *)
Lemma gauss_bounded x : PI / 4 - exp (- x ^ 2) <= gauss x ^ 2 < PI / 4.
Proof.
  set (h x t := exp (- x ^ 2 * (1 + t ^ 2)) / (1 + t ^ 2)).
  set (h' x t := - 2 * exp (- x ^ 2) * (x * exp (- (x * t) ^ 2))).
  assert (P : forall t, 0 < 1 + t * (t * 1)) by (intros; nra).
  assert (N : forall t, 1 + t * (t * 1) <> 0) by (intros; nra).
  assert (C : forall u t, continuous (h u) t) by (intros; apply @ex_derive_continuous; unfold h; now auto_derive).
  assert (D : forall u t, is_derive (fun u => h u t) u (h' u t)).
  { intros. unfold h, h'. auto_derive; trivial.
    replace (- (u * (u * 1)) * _) with (- u ^ 2 + - (u * t) ^ 2) by ring. rewrite exp_plus. field. nra. }
  assert (K : gauss x ^ 2 + RInt (h x) 0 1 = gauss 0 ^ 2 + RInt (h 0) 0 1).
  { apply (constant (fun x => gauss x ^ 2 + RInt (h x) 0 1)). intros u. eapply derive_eq.
    - apply @is_derive_plus; [apply is_derive_pow, gauss_derive | apply (is_derive_RInt_param h)].
      + apply filter_forall. intros. eexists. apply D.
      + intros t _. apply (continuity_2d_pt_ext h'); [intros; symmetry; apply is_derive_unique, D |].
        assert (E : forall f, continuity_2d_pt f u t -> continuity_2d_pt (fun a b => exp (- f a b ^ 2)) u t).
        { intros f. apply (continuity_1d_2d_pt_comp (fun v => exp (- v ^ 2))). reg. }
        repeat first [apply (E (fun a _ => a)) | apply (E Rmult) | apply continuity_2d_pt_id1
                     | apply continuity_2d_pt_id2 | apply continuity_2d_pt_const | apply continuity_2d_pt_mult].
      + apply filter_forall. intros. now apply @ex_RInt_continuous.
    - rewrite (RInt_ext _ (h' u)) by (intros; apply is_derive_unique, D).
      erewrite is_RInt_unique; [| apply (is_RInt_derive (fun t => - 2 * exp (- u ^ 2) * gauss (u * t)))].
      + rewrite Rmult_0_r, Rmult_1_r, gauss_0. unfold Hierarchy.minus, Hierarchy.plus, opp; simpl. ring.
      + intros. apply is_derive_scal, (is_derive_comp gauss (Rmult u)); [apply gauss_derive | auto_derive; trivial; ring].
      + intros. apply @ex_derive_continuous. unfold h'. now auto_derive. }
  rewrite (is_RInt_unique (h 0) 0 1 (atan 1 - atan 0)), atan_1, atan_0, gauss_0 in K.
  - enough (0 < RInt (h x) 0 1 <= (1 - 0) * exp (- x ^ 2)) by lra. split.
    + apply RInt_gt_0; auto; [lra |]. intros. apply Rdiv_lt_0_compat; [apply exp_pos | apply P].
    + eapply Rle_trans; [apply Rle_abs | apply abs_RInt_le_const; [lra | now apply @ex_RInt_continuous |]].
      intros t _. rewrite Rabs_pos_eq by (left; apply Rdiv_lt_0_compat; [apply exp_pos | apply P]).
      apply Rle_div_l; [apply P |]. pose proof (exp_pos (- x ^ 2)). pose proof (pow2_ge_0 t).
      apply Rle_trans with (exp (- x ^ 2)); [| nra]. apply Rnot_lt_le. intros L%exp_lt_inv. pose proof (pow2_ge_0 x). nra.
  - apply (is_RInt_derive atan); auto. intros t _. eapply derive_eq; [apply is_derive_atan |].
    unfold h, Rsqr. replace (- 0 ^ 2 * _) with 0 by ring. rewrite exp_0. field. nra.
Qed.
