(* The arcsine and Lambert's W: their continuity, derivatives and enclosures. *)
From Coq Require Import Reals QArith Qreals Lra Classical.
From Coquelicot Require Import Coquelicot.
From CrowdAxioms Require Import Definitions Intervals Series Elementary.
Open Scope R_scope.

(* A function that never falls and leaves out no value cannot jump. *)
Lemma gapless_continuous (f : R -> R) x :
  (forall u v, u <= v -> f u <= f v) -> (forall u v z, f u < z < f v -> exists w, f w = z) -> continuous f x.
Proof.
  intros Up Onto. apply filterlim_locally. intros [eps P].
  assert (Less : forall u v, f u < f v -> u < v) by (intros u v L; apply Rnot_le_lt; intros ?%Up; lra).
  assert (A : locally x (fun y => f y < f x + eps)).
  { destruct (classic (exists v, f x + eps <= f v)) as [[v V] | N]; [| apply filter_forall; intros; apply Rnot_le_lt; eauto].
    destruct (Onto x v (f x + eps / 2)) as [w W]; [lra |].
    apply (filter_imp (fun y => y < w)); [intros y Y%Rlt_le%Up | apply open_lt, Less]; lra. }
  assert (B : locally x (fun y => f x - eps < f y)).
  { destruct (classic (exists v, f v <= f x - eps)) as [[v V] | N]; [| apply filter_forall; intros; apply Rnot_le_lt; eauto].
    destruct (Onto v x (f x - eps / 2)) as [w W]; [lra |].
    apply (filter_imp (fun y => w < y)); [intros y Y%Rlt_le%Up | apply open_gt, Less]; lra. }
  generalize (filter_and _ _ A B). apply filter_imp. intros y Y. change (Rabs (f y - f x) < eps). apply Rabs_def1; lra.
Qed.

Lemma inverse_derive (f g : R -> R) x l :
  continuous f x -> locally x (fun y => g (f y) = y) -> is_derive g (f x) l -> l <> 0 -> is_derive f x (/ l).
Proof.
  intros C I G%is_derive_Reals N. apply is_derive_Reals. intros eps P.
  destruct (proj1 (filterlim_locally _ _) (continuous_Rinv l N) (mkposreal _ P)) as [a A].
  destruct (G a (cond_pos a)) as [b B].
  destruct (filter_and _ _ I (proj1 (filterlim_locally _ _) C b)) as [d D]. exists d. intros h H Small.
  destruct (D (x + h)) as [E Near]; [change (Rabs (x + h - x) < d); now replace (x + h - x) with h by ring |].
  destruct (D x (ball_center _ _)) as [F _].
  assert (K : f (x + h) - f x <> 0) by (intros Z%Rminus_diag_uniq; rewrite Z in E; lra).
  specialize (B _ K Near). rewrite Rplus_minus, E, F in B.
  replace ((f (x + h) - f x) / h) with (/ ((x + h - x) / (f (x + h) - f x))) by (field; split; lra). now apply A.
Qed.

Lemma asin_increasing u v : -1 <= u <= 1 -> -1 <= v <= 1 -> u < v -> asin u < asin v.
Proof. intros U V L. apply sin_increasing_0; try apply asin_bound. now rewrite !sin_asin. Qed.
Lemma asin_beyond x : (x <= -1 -> asin x = - (PI / 2)) /\ (1 <= x -> asin x = PI / 2).
Proof. unfold asin. repeat destruct Rle_dec; lra. Qed.
Lemma asin_continuous x : continuous asin x.
Proof.
  apply gapless_continuous; intros u v; pose proof (asin_bound u); pose proof (asin_bound v).
  - intros [L | ->]; [| lra]. generalize (asin_beyond u) (asin_beyond v) (asin_increasing u v). lra.
  - intros z Z. exists (sin z). apply asin_sin. lra.
Qed.
Lemma asin_derive x : -1 < x < 1 -> is_derive asin x (/ sqrt (1 + - x ^ 2)).
Proof.
  intros X. apply is_derive_Reals, (derive_pt_eq_1 _ _ _ (derivable_pt_asin x X)).
  rewrite derive_pt_asin, Rsqr_pow2. apply Rmult_1_l.
Qed.
Lemma asin_half : asin (1 / 2) = PI * / 6.
Proof. rewrite <- sin_PI6. pose proof PI_RGT_0. apply asin_sin. lra. Qed.

Definition asin_at p (q : Q) :=
  match (q ?= -1)%Q, (q ?= 1)%Q with
  | Gt, Lt => atan_on p (times (point q) (inverse (root_on p 1 2 (point (1 - q * q)))))
  | Eq, _ => minus (times (pi_on p) half)
  | _, Eq => times (pi_on p) half
  | _, _ => whole
  end.
Definition asin_on p I :=
  meet (hull (minus (times (pi_on p) half)) (times (pi_on p) half))
       (if (entails (low I) (Near (-1) false) && entails (high I) (Near (-1) false))%bool then rising (asin_at p) I else whole).
Lemma asin_on_ok p I x : inside I x -> inside (asin_on p I) (asin x).
Proof.
  intros X. apply meet_ok.
  { apply (hull_between _ _ (- (PI * / 2)) (PI * / 2)); [enclosed .. | left; apply asin_bound]. }
  destruct andb eqn:E; [| easy]. apply andb_prop in E as [A B].
  apply (rising_ok (fun x => -1 <= x <= 1)); auto using asin_increasing.
  - intros q. unfold asin_at. destruct (asin_beyond (Q2R q)) as [Low High].
    destruct (compared q (-1)), (compared q 1); auto; right; rational; (split; [lra |]); try lra;
      [rewrite Low by lra | rewrite High by lra | rewrite asin_atan, sqrt_power by lra]; unfold Rdiv; try enclosed.
    replace (1 - (Q2R q)²) with (Q2R (1 - q * q)) by now rational. enclosed.
  - destruct X as [C%(entails_ok _ _ _ A) D%(entails_ok _ _ _ B)]. simpl in *. rational. lra.
Qed.

Lemma product_increasing u v : -1 <= u -> u < v -> u * exp u < v * exp v.
Proof.
  intros U L. destruct (mean_value (fun w => w * exp w) (fun w => (w + 1) * exp w) u v L) as (c & E & C).
  - intros. auto_derive; trivial; ring.
  - assert (0 < (c + 1) * exp c) by (pose proof (exp_pos c); nra). nra.
Qed.
Lemma lambertw_at x w : -1 <= w -> w * exp w = Rmax x (- exp (-1)) -> lambertw x = w.
Proof.
  intros W E. unfold lambertw. rewrite (is_lub_Rbar_unique _ w); trivial. unfold Rmax in E. split.
  - intros v V. apply Rnot_lt_le. intros L. pose proof (product_increasing w v W L). destruct Rle_dec; lra.
  - intros b H. apply H. pose proof (product_increasing (-1) w). destruct Rle_dec; lra.
Qed.
Lemma lambertw_spec x : -1 <= lambertw x /\ lambertw x * exp (lambertw x) = Rmax x (- exp (-1)).
Proof.
  set (y := Rmax x (- exp (-1))). pose proof (Rmax_r x (- exp (-1))) as Y. fold y in Y.
  pose proof (Rle_abs y). pose proof (Rabs_pos y). pose proof (exp_ineq1_le (Rabs y)).
  destruct (IVT_gen (fun w => w * exp w) (-1) (Rabs y) y) as (w & [W _] & E); [reg | |].
  - split; [eapply Rle_trans; [apply Rmin_l | lra] | eapply Rle_trans; [| apply Rmax_r]; nra].
  - rewrite Rmin_left in W by lra. now rewrite (lambertw_at x w).
Qed.
Lemma lambertw_solves x : - exp (-1) <= x -> lambertw x * exp (lambertw x) = x.
Proof. intros X. now rewrite (proj2 (lambertw_spec x)), Rmax_left. Qed.
Lemma lambertw_increasing u v : - exp (-1) <= u -> u < v -> lambertw u < lambertw v.
Proof.
  intros U L. generalize (lambertw_solves u U) (lambertw_solves v ltac:(lra)). intros A B.
  apply Rnot_le_lt. intros [M%product_increasing | M]; [| apply lambertw_spec | rewrite M in B]; lra.
Qed.
Lemma lambertw_rising u v : u <= v -> lambertw u <= lambertw v.
Proof.
  intros L%(Rle_max_compat_r _ _ (- exp (-1))). destruct (lambertw_spec u), (lambertw_spec v).
  apply Rnot_lt_le. intros M%product_increasing; lra.
Qed.
Lemma lambertw_inverts w : -1 <= w -> lambertw (w * exp w) = w.
Proof.
  intros W. apply lambertw_at; trivial. rewrite Rmax_left; trivial.
  destruct W as [W%product_increasing | <-]; lra.
Qed.
Lemma lambertw_continuous x : continuous lambertw x.
Proof.
  apply gapless_continuous; [apply lambertw_rising |]. intros u v z Z. exists (z * exp z).
  apply lambertw_inverts. destruct (lambertw_spec u). lra.
Qed.
Lemma lambertw_derive x : - exp (-1) < x -> is_derive lambertw x (exp (- lambertw x) * / (lambertw x + 1)).
Proof.
  intros X. rewrite exp_Ropp, <- Rinv_mult. apply (inverse_derive _ (fun w => w * exp w)).
  - apply lambertw_continuous.
  - generalize (open_gt _ _ X). apply filter_imp. intros. now apply lambertw_solves, Rlt_le.
  - auto_derive; trivial; ring.
  - pose proof (lambertw_increasing _ _ (Rle_refl _) X). destruct (lambertw_spec (- exp (-1))).
    pose proof (exp_pos (lambertw x)). nra.
Qed.

(* Bisection: a step that the enclosure of w exp w cannot decide is not taken. *)
Definition narrowed p q I (w : Q) :=
  let gap := plus (times (point w) (exp_at p w)) (minus (point q)) in
  if Qle_bool (-1) w then
    if nonnegative gap then meet I (minus (from (- w) false))
    else if nonnegative (minus gap) then meet I (from w false) else I
  else I.
Lemma narrowed_ok p q I w : inside I (lambertw (Q2R q)) -> inside (narrowed p q I w) (lambertw (Q2R q)).
Proof.
  intros X. unfold narrowed. set (gap := plus _ _).
  assert (G : inside gap (Q2R w * exp (Q2R w) + - Q2R q)) by (pose proof (exp_at_ok p w); unfold gap; enclosed).
  destruct Qle_bool eqn:W; trivial. apply Qle_bool_imp_le, Qle_Rle in W. rational. apply lambertw_inverts in W.
  destruct (nonnegative gap) eqn:A; [| destruct (nonnegative (minus gap)) eqn:B; trivial]; apply meet_ok; trivial.
  - pose proof (nonnegative_ok _ _ A G). pose proof (lambertw_rising (Q2R q) (Q2R w * exp (Q2R w))).
    split; simpl; rational; lra.
  - pose proof (nonnegative_ok _ _ B (minus_ok _ _ G)). pose proof (lambertw_rising (Q2R w * exp (Q2R w)) (Q2R q)).
    split; simpl; rational; lra.
Qed.
Definition middle I : Q :=
  match low I, high I with Near a _, Near b _ => Qred ((a - b) / 2) | Near a _, Far => 2 * a + 3 | _, _ => 0 end.
Definition lambertw_near p (q : Q) :=
  if Qeq_bool q 0 then point 0 else Nat.iter (Z.to_nat p) (fun I => narrowed p q I (middle I)) (from (-1) false).
Lemma from_minus_one x : inside (from (-1) false) (lambertw x).
Proof. split; simpl; rational; trivial. apply lambertw_spec. Qed.
Lemma lambertw_near_ok p q : inside (lambertw_near p q) (lambertw (Q2R q)).
Proof.
  unfold lambertw_near. destruct Qeq_bool eqn:E.
  - apply Qeq_bool_eq, Qeq_eqR in E. rewrite E, Q2R_whole, <- (Rmult_0_l (exp 0)), lambertw_inverts by lra. enclosed.
  - induction (Z.to_nat p); [apply from_minus_one | now apply narrowed_ok].
Qed.
Definition lambertw_on p I :=
  let past J := nonnegative (plus J (exp_at p (-1))) in
  meet (from (-1) false) (if past I then rising (fun q => if past (point q) then lambertw_near p q else whole) I else whole).
Lemma lambertw_on_ok p I x : inside I x -> inside (lambertw_on p I) (lambertw x).
Proof.
  assert (Past : forall J y, nonnegative (plus J (exp_at p (-1))) = true -> inside J y -> - exp (-1) <= y).
  { intros J y N Y. pose proof (nonnegative_ok _ _ N (plus_ok _ _ _ _ Y (exp_at_ok p (-1)))). rational. lra. }
  intros X. apply meet_ok; [apply from_minus_one |]. destruct nonnegative eqn:N; [| easy].
  apply (rising_ok (Rle (- exp (-1)))); eauto using lambertw_increasing.
  intros q. destruct (nonnegative (plus (point q) _)) eqn:Q; eauto using lambertw_near_ok, point_ok.
Qed.
#[export] Hint Resolve asin_on_ok lambertw_on_ok : inside.
