(* Enclosures of the elementary functions, to about p bits. *)
From Coq Require Import Reals QArith Qabs Qreals Machin Lra Lia.
From Coquelicot Require Import Coquelicot.
From CrowdAxioms Require Import Definitions Intervals Series.
Open Scope R_scope.

Definition size (q : Q) : Z := Z.log2 (Z.abs (Qnum q)) - Z.log2 (Zpos (Qden q)).
Definition half := point (1 # 2).
Lemma half_ok : inside half (/ 2).
Proof. eapply inside_eq; [apply point_ok | apply Rmult_1_l]. Qed.
#[export] Hint Resolve half_ok : inside.

Lemma everywhere_rising F f I x :
  (forall u v, u < v -> f u < f v) -> (forall q, inside (F q) (f (Q2R q))) ->
  inside I x -> inside (rising F I) (f x).
Proof. intros. apply (rising_ok (fun _ => True)); auto. Qed.

(* exp (- y) for y >= 0, by halving y and squaring k times. *)
Fixpoint decay p (y : Q) k :=
  match k with
  | O => enveloped p over_factorial (point 1) (rounded p (point y)) (Z.to_nat (p / 5 + 1))
  | S j => let E := decay p (y * (1 # 2)) j in rounded p (times E E)
  end.
Lemma decay_ok p k : forall y, 0 <= Q2R y -> inside (decay p y k) (exp (- Q2R y)).
Proof.
  induction k; intros y Y; cbn [decay].
  - apply (enveloped_ok _ _ _ _ _ 1 (Q2R y)); [| enclosed ..].
    intros n. rewrite Rmult_1_l. now apply exp_enveloped.
  - assert (E : Q2R (y * (1 # 2)) = Q2R y / 2) by (rational; unfold Q2R at 2; simpl; lra).
    eapply inside_eq; [apply rounded_ok, times_ok; apply IHk; lra |]. rewrite <- exp_plus. f_equal. lra.
Qed.

(* Past 2000 the ends would have thousands of digits, so only a one-sided bound is kept. *)
Definition decay_at p (y : Q) :=
  let near y := let k := (size y + 4)%Z in decay (p + Z.max k 0) y (Z.to_nat k) in
  meet (from 0 true) match (y ?= 2000)%Q with Gt => hull (point 0) (near 2000%Q) | _ => near y end.
Lemma decay_at_ok p y : 0 <= Q2R y -> inside (decay_at p y) (exp (- Q2R y)).
Proof.
  intros Y. pose proof (exp_pos (- Q2R y)). apply meet_ok; [now apply past_zero |].
  destruct (compared y 2000); try now apply decay_ok.
  eapply hull_between; [apply integer_ok | apply decay_ok; rational; lra |].
  left. split; [| left; apply exp_increasing]; lra.
Qed.
Definition exp_at p q :=
  match (q ?= 0)%Q with Eq => point 1 | Lt => decay_at p (- q) | Gt => inverse (decay_at p q) end.
Lemma exp_at_ok p q : inside (exp_at p q) (exp (Q2R q)).
Proof.
  unfold exp_at. destruct (compared q 0) as [E | |]; rational.
  - rewrite E, exp_0. enclosed.
  - eapply inside_eq; [apply decay_at_ok | f_equal]; rational; lra.
  - eapply inside_eq; [apply inverse_ok, decay_at_ok; lra | now rewrite exp_Ropp, Rinv_inv].
Qed.
Definition exp_on p I := meet (from 0 true) (rising (exp_at p) I).
Lemma exp_on_ok p I x : inside I x -> inside (exp_on p I) (exp x).
Proof.
  intros. apply meet_ok; [apply past_zero, exp_pos |].
  apply everywhere_rising; auto using exp_increasing, exp_at_ok.
Qed.

(* For any guess y, ln q = y + ln z with z = q exp (- y), and 1 - 1 / z <= ln z <= z - 1.
   The guess comes from Halley's iteration, which needs no proof. *)
Definition ln_guess p (q : Q) : Q :=
  let improve y := match low (exp_at p y) with
                   | Near e _ => rounded_down (p + 8) (y + 2 * (q - e) / (q + e))
                   | Far => y
                   end in
  Nat.iter (Z.to_nat (Z.log2 p - 2)) improve ((size q # 1) * (693 # 1000))%Q.
Definition ln_near p (q y : Q) :=
  let Z := times (point q) (exp_at p (- y)) in
  rounded p (plus (point y) (hull (plus (point 1) (minus (inverse Z))) (plus Z (minus (point 1))))).
Lemma ln_near_ok p q y : 0 < Q2R q -> inside (ln_near p q y) (ln (Q2R q)).
Proof.
  intros P. pose proof (exp_at_ok p (- y)) as E. set (d := ln (Q2R q) - Q2R y).
  assert (Z : inside (times (point q) (exp_at p (- y))) (exp d)).
  { unfold d, Rminus. rewrite exp_plus, exp_ln; trivial. rational. enclosed. }
  replace (ln (Q2R q)) with (Q2R y + d) by (unfold d; ring). apply rounded_ok, plus_ok; [enclosed |].
  apply (hull_between _ _ (1 + - / exp d) (exp d + - (1))); [enclosed .. |].
  rewrite <- exp_Ropp. pose proof (exp_ineq1_le d). pose proof (exp_ineq1_le (- d)). lra.
Qed.
Definition ln_at p q := match (q ?= 0)%Q with Gt => ln_near p q (ln_guess p q) | _ => whole end.
Definition ln_on p I := if positive I then rising (ln_at p) I else whole.
Lemma ln_on_ok p I x : inside I x -> inside (ln_on p I) (ln x).
Proof.
  intros X. unfold ln_on. destruct (positive I) eqn:P; [| easy].
  apply (rising_ok (Rlt 0)); eauto using ln_increasing, positive_ok.
  intros q. unfold ln_at. destruct (compared q 0); rational; auto using ln_near_ok.
Qed.
#[export] Hint Resolve exp_on_ok ln_on_ok : inside.

(* x to the power n / d. *)
Definition ratio (n d : BinNums.positive) := IZR (Zpos n) / IZR (Zpos d).
Lemma ratio_positive n d : 0 < ratio n d.
Proof. apply Rdiv_lt_0_compat; now apply IZR_lt. Qed.
Lemma power_positive x y : 0 < x -> power x y = exp (y * ln x).
Proof. unfold power. now destruct Rlt_dec. Qed.
Lemma power_0 x y : x <= 0 -> power x y = 0.
Proof. unfold power. destruct Rlt_dec; lra. Qed.
Lemma power_nonnegative x y : 0 <= power x y.
Proof. unfold power. destruct Rlt_dec; [left; apply exp_pos | lra]. Qed.
Lemma power_unique n d x r :
  0 <= x -> 0 <= r -> r ^ Pos.to_nat d = x ^ Pos.to_nat n -> power x (ratio n d) = r.
Proof.
  intros [X | <-] [H | <-] E; rewrite ?(pow_i _ (Pos2Nat.is_pos _)) in E.
  - rewrite power_positive, <- (exp_ln r); trivial. f_equal. apply (f_equal ln) in E.
    rewrite !ln_pow, !INR_IZR_INZ, !positive_nat_Z in E; trivial.
    assert (0 < IZR (Zpos d)) by now apply IZR_lt.
    apply (Rmult_eq_reg_l (IZR (Zpos d))); [rewrite E; unfold ratio; field |]; lra.
  - pose proof (pow_lt _ (Pos.to_nat n) X). lra.
  - pose proof (pow_lt _ (Pos.to_nat d) H). lra.
  - apply power_0. lra.
Qed.

Definition whole_root (d : BinNums.positive) (z : Z) : Z :=
  let fix digits k r := match k with
                        | O => r
                        | S j => let s := (r + 2 ^ Z.of_nat j)%Z in
                                 digits j (if (s ^ Zpos d <=? z)%Z then s else r)
                        end in
  digits (S (Z.to_nat (Z.log2 z / Zpos d))) 0%Z.
Fixpoint multiplied (q : Q) n : Q := match n with O => 1 | S k => q * multiplied q k end.
Lemma multiplied_ok q n : Q2R (multiplied q n) = Q2R q ^ n.
Proof. induction n; simpl; rational; congruence. Qed.
(* A square root is much quicker from that of a whole number, which is checked and not proved. *)
Definition sqrt_at p (q : Q) :=
  let unit := Z.to_pos (Z.shiftl 1 (p - size q / 2)) in
  let z := Z.sqrt (floor ((Zpos (unit * unit) # 1) * q)) in
  let a := Qabs (z # unit) in let b := Qabs (z + 1 # unit) in
  if (Qle_bool (a * a) q && Qle_bool q (b * b))%bool then hull (point a) (point b) else whole.
Lemma sqrt_at_ok p q : inside (sqrt_at p q) (sqrt (Q2R q)).
Proof.
  assert (P : forall r, 0 <= Q2R (Qabs r)) by (intros; rewrite <- (Q2R_whole 0); apply Qle_Rle, Qabs_nonneg).
  unfold sqrt_at. destruct andb eqn:E; [| easy].
  apply andb_prop in E as [A%Qle_bool_imp_le%Qle_Rle%sqrt_le_1_alt B%Qle_bool_imp_le%Qle_Rle%sqrt_le_1_alt].
  rewrite Q2R_mult, sqrt_square in A, B by apply P. eapply hull_between; [apply point_ok .. | now left].
Qed.
Lemma sqrt_power x : sqrt x = power x (ratio 1 2).
Proof.
  destruct (Rle_dec x 0); [now rewrite power_0, sqrt_neg_0 |]. symmetry.
  apply power_unique; [lra | apply sqrt_pos |]. change (sqrt x ^ 2 = x ^ 1). rewrite pow2_sqrt; lra.
Qed.
Definition inexact_root p n d q :=
  match n, d with
  | 1%positive, 2%positive => sqrt_at p q
  | _, _ => exp_on p (times (point (Zpos n # d)) (ln_on p (point q)))
  end.
Lemma inexact_root_ok p n d q : 0 < Q2R q -> inside (inexact_root p n d q) (power (Q2R q) (ratio n d)).
Proof.
  intros P. assert (G : inside (exp_on p (times (point (Zpos n # d)) (ln_on p (point q)))) (power (Q2R q) (ratio n d))).
  { rewrite power_positive; trivial. change (ratio n d) with (Q2R (Zpos n # d)). enclosed. }
  destruct n; [exact G .. |]. destruct d as [| [] |]; [exact G .. | | exact G]. rewrite <- sqrt_power. apply sqrt_at_ok.
Qed.
Definition root_at p n d (q : Q) :=
  let r := Qabs (whole_root d (Qnum (Qred q)) # Z.to_pos (whole_root d (Zpos (Qden (Qred q))))) in
  match (q ?= 0)%Q, (multiplied r (Pos.to_nat d) ?= q)%Q with
  | Lt, _ => whole
  | Eq, _ => point 0
  | Gt, Eq => raised p (point r) (Pos.to_nat n)
  | Gt, _ => inexact_root p n d q
  end.
Definition root_on p n d I :=
  meet (from 0 false) (if nonnegative I then rising (root_at p n d) I else whole).
Lemma root_on_ok p n d I x : inside I x -> inside (root_on p n d I) (power x (ratio n d)).
Proof.
  intros X. apply meet_ok; [apply from_zero, power_nonnegative |].
  destruct (nonnegative I) eqn:N; [| easy].
  apply (rising_ok (Rle 0) _ (fun x => power x (ratio n d))); eauto using nonnegative_ok.
  - intros u v [U | <-] _ L; rewrite (power_positive v) by lra.
    + rewrite power_positive; trivial.
      apply exp_increasing, Rmult_lt_compat_l, ln_increasing; auto using ratio_positive.
    + rewrite power_0 by lra. apply exp_pos.
  - intros q. unfold root_at. set (r := Qabs _).
    assert (0 <= Q2R r) by (rewrite <- (Q2R_whole 0); apply Qle_Rle, Qabs_nonneg). clearbody r.
    destruct (compared q 0); auto; right; rational; (split; [lra |]); [rewrite power_0 by lra; enclosed |].
    destruct (compared (multiplied r (Pos.to_nat d)) q) as [E | |].
    + rewrite multiplied_ok in E.
      rewrite (power_unique n d _ (Q2R r ^ Pos.to_nat n)); [enclosed | lra | now apply pow_le |].
      now rewrite <- E, <- !pow_mult, Nat.mul_comm.
    + now apply inexact_root_ok.
    + now apply inexact_root_ok.
Qed.

(* atan x = atan (1 / 2) + atan ((2 x - 1) / (2 + x)) brings any x >= 0 below 1 / 2 in three steps. *)
Definition atan_small p (q : Q) :=
  let X := rounded p (point q) in
  enveloped p (over_odd (fun _ => 1%Q)) X (raised p X 2) (Z.to_nat (p / (2 * Z.max 1 (- size q - 1)))).
Lemma atan_small_ok p q : 0 <= Q2R q -> inside (atan_small p q) (atan (Q2R q)).
Proof. intros. eapply enveloped_ok; [now apply atan_enveloped | enclosed ..]. Qed.
Fixpoint atan_at p k (q : Q) :=
  match k, (q ?= 1 # 2)%Q with
  | S j, Gt => plus (atan_small p (1 # 2)) (atan_at p j ((q - (1 # 2)) * / (1 + q * (1 # 2))))
  | _, _ => atan_small p q
  end.
Lemma atan_at_ok p k : forall q, 0 <= Q2R q -> inside (atan_at p k q) (atan (Q2R q)).
Proof.
  induction k; intros q P; cbn [atan_at]; [now apply atan_small_ok |].
  destruct (compared q (1 # 2)) as [| | L]; try now apply atan_small_ok.
  assert (H : 0 < Q2R (1 # 2)) by (unfold Q2R; simpl; lra).
  pose proof (atan_increasing _ _ L). pose proof (atan_increasing _ _ H) as Z. rewrite atan_0 in Z.
  pose proof (atan_bound (Q2R q)).
  eapply inside_eq; [apply plus_ok; [apply atan_small_ok; lra | apply IHk] |]; rational.
  - apply Rdiv_le_0_compat; nra.
  - symmetry. apply atan_sub_correct; [nra | lra | apply atan_bound].
Qed.
Definition pi_by_series p :=
  rounded p (times (point 4) (plus (times (point 4) (atan_small (p + 4) (1 # 5))) (minus (atan_small p (1 # 239))))).
Lemma pi_by_series_ok p : inside (pi_by_series p) PI.
Proof.
  assert (A : forall p d, inside (atan_small p (1 # d)) (atan (/ IZR (Zpos d)))).
  { intros. rewrite <- (Rmult_1_l (/ _)). apply (atan_small_ok _ (1 # d)). left. apply (ratio_positive 1). }
  apply (inside_eq _ (4 * (4 * atan (/ 5) + - atan (/ 239)))); [unfold pi_by_series; enclosed |].
  pose proof Machin_4_5_239. lra.
Qed.
Definition pi_stored := Eval vm_compute in pi_by_series 100.
Definition pi_on p := if (p <=? 100)%Z then rounded p pi_stored else pi_by_series p.
Lemma pi_on_ok p : inside (pi_on p) PI.
Proof.
  unfold pi_on. destruct Z.leb; [| apply pi_by_series_ok].
  replace pi_stored with (pi_by_series 100) by vm_cast_no_check (eq_refl pi_stored). apply rounded_ok, pi_by_series_ok.
Qed.
#[export] Hint Resolve root_on_ok pi_on_ok : inside.

Definition below I := Between Far match high I with Far => Far | Near q _ => Near q true end.
Lemma below_ok I x y : inside I y -> x < y -> inside (below I) x.
Proof. intros [_ H] L. split; simpl; [easy |]. destruct (high I) as [| q []]; simpl in *; lra. Qed.

(* An odd, strictly rising function that stays below a constant in `Top`. *)
Definition saturating (F : Q -> interval) Top :=
  odd (fun J => let K := rising (fun q => match (q ?= 0)%Q with Lt => whole | _ => F q end) J in
                meet K (below Top)).
Lemma saturating_ok F Top f top I x :
  (forall u, f (- u) = - f u) -> (forall u v, u < v -> f u < f v) -> (forall u, f u < top) ->
  inside Top top -> (forall q, 0 <= Q2R q -> inside (F q) (f (Q2R q))) ->
  inside I x -> inside (saturating F Top I) (f x).
Proof.
  intros O U B T H. apply odd_ok; trivial. intros J y _ Y. apply meet_ok; [| eauto using below_ok].
  apply (rising_ok (fun _ => True)); auto. intros q.
  destruct (compared q 0); rational; auto; right; split; trivial; apply H; lra.
Qed.

Definition atan_on p := saturating (atan_at p 4) (times (pi_on p) half).
Lemma atan_on_ok p I x : inside I x -> inside (atan_on p I) (atan x).
Proof.
  apply (saturating_ok _ _ _ (PI * / 2)); auto using atan_opp, atan_increasing, atan_at_ok; [| enclosed].
  intros. apply atan_bound.
Qed.

Lemma erf_gauss x : erf x = 2 * / sqrt PI * gauss x.
Proof. reflexivity. Qed.
Lemma root_pi : 0 < sqrt PI.
Proof. apply sqrt_lt_R0, PI_RGT_0. Qed.
Lemma erf_odd x : erf (- x) = - erf x.
Proof. rewrite !erf_gauss, gauss_odd. ring. Qed.
Lemma erf_increasing u v : u < v -> erf u < erf v.
Proof.
  intros L. apply Rmult_lt_compat_l; [apply Rdiv_lt_0_compat; [lra | apply root_pi] |].
  destruct (mean_value gauss _ u v L (fun x _ => gauss_derive x)) as (c & E & _).
  pose proof (exp_pos (- c ^ 2)). fold (gauss u) (gauss v). nra.
Qed.
Lemma erf_bounded x : erf x < 1.
Proof.
  pose proof root_pi. pose proof (gauss_bounded x) as [_ B].
  rewrite <- (sqrt_sqrt PI) in B by (left; apply PI_RGT_0).
  rewrite erf_gauss. apply (Rmult_lt_reg_r (sqrt PI)); trivial. field_simplify; nra.
Qed.

(* The series loses about 1.5 x^2 bits to cancellation, so past 8 only a one-sided bound is kept. *)
Definition erf_small p (q : Q) :=
  let square := (Qnum (q * q) / Zpos (Qden (q * q)) + 1)%Z in
  let X := rounded (p + 3 * square) (point q) in
  let G := enveloped (p + 3 * square) (over_odd over_factorial) X (raised (p + 3 * square) X 2) (Z.to_nat (p / 4 + 4 * square)) in
  times (times (point 2) (inverse (root_on p 1 2 (pi_on p)))) G.
Lemma erf_small_ok p q : 0 <= Q2R q -> inside (erf_small p q) (erf (Q2R q)).
Proof.
  intros. rewrite erf_gauss, sqrt_power. apply times_ok; [enclosed |].
  eapply enveloped_ok; [now apply gauss_enveloped | enclosed ..].
Qed.
Definition erf_on p := saturating
  (fun q => match (q ?= 8)%Q with Gt => hull (erf_small p 8) (point 1) | _ => erf_small p q end)
  (point 1).
Lemma erf_on_ok p I x : inside I x -> inside (erf_on p I) (erf x).
Proof.
  apply (saturating_ok _ _ _ 1); auto using erf_odd, erf_increasing, erf_bounded, integer_ok.
  intros q P. destruct (compared q 8); [now apply erf_small_ok .. |].
  eapply hull_between; [apply erf_small_ok; rational; lra | apply integer_ok |].
  left. split; left; auto using erf_increasing, erf_bounded.
Qed.

(* sin (3 y) = s (3 - 4 s^2) with s = sin y. Near 0, sin y lies between y and y - y^3 / 2. *)
Definition unit_range := hull (point (-1)) (point 1).
Lemma unit_range_ok x : inside unit_range (sin x).
Proof. apply (hull_between _ _ (-1) 1); [enclosed .. | left; apply SIN_bound]. Qed.
Definition tripled p (F : interval -> interval) I :=
  let S := F (shortened p (times I (inverse (point 3)))) in
  meet unit_range (rounded p (times S (plus (point 3) (minus (times (point 4) (raised p S 2)))))).
Lemma tripled_ok p F I x :
  (forall J y, inside J y -> inside (F J) (sin y)) -> inside I x -> inside (tripled p F I) (sin x).
Proof.
  intros H X. apply meet_ok; [apply unit_range_ok |].
  assert (S : inside (F (shortened p (times I (inverse (point 3))))) (sin (x * / 3))) by (apply H; enclosed).
  apply (inside_eq _ (sin (x * / 3) * (3 + - (4 * sin (x * / 3) ^ 2)))); [enclosed |].
  replace x with (2 * (x * / 3) + x * / 3) at 3 by lra. generalize (x * / 3). intros y.
  rewrite sin_plus, sin_2a, cos_2a_sin. pose proof (sin2_cos2 y) as E. unfold Rsqr in E.
  apply (f_equal (Rmult (sin y))) in E. lra.
Qed.
Definition sin_small p := odd (fun J => hull (plus J (minus (times (raised p J 3) half))) J).
Lemma sin_small_ok p I x : inside I x -> inside (sin_small p I) (sin x).
Proof.
  apply odd_ok; [apply sin_neg |]. intros J y P Y.
  apply (hull_between _ _ (y + - (y ^ 3 * / 2)) y); [enclosed .. | left].
  assert (A : forall u, 0 <= u -> 0 <= u - sin u).
  { intros u. apply (from_slope (fun u => u - sin u) (fun u => 1 - cos u));
      [intros; auto_derive; trivial; ring | intros v _; pose proof (COS_bound v) | rewrite sin_0]; lra. }
  assert (B : forall u, 0 <= u -> 0 <= cos u - 1 + u ^ 2 / 2).
  { intros u. apply (from_slope (fun u => cos u - 1 + u ^ 2 / 2) (fun u => u - sin u));
      [intros; auto_derive; trivial; field | trivial | rewrite cos_0; lra]. }
  assert (C : 0 <= sin y - y + y ^ 3 / 6).
  { apply (from_slope (fun u => sin u - u + u ^ 3 / 6) (fun u => cos u - 1 + u ^ 2 / 2));
      [intros; auto_derive; trivial; field | trivial | rewrite sin_0; lra | trivial]. }
  pose proof (A y P). pose proof (pow_le y 3 P). lra.
Qed.
Definition central I := (entails (low I) (Near (-3 # 2) false) && entails (high I) (Near (-3 # 2) false))%bool.
Lemma central_ok I x : central I = true -> inside I x -> - (PI / 2) <= x <= PI / 2.
Proof.
  intros [A B]%andb_prop [C%(entails_ok _ _ _ A) D%(entails_ok _ _ _ B)].
  unfold above, Q2R in *; simpl in *. pose proof PI2_3_2. lra.
Qed.
Definition sin_at p q :=
  if central (point q) then Nat.iter (Z.to_nat (p / 3)) (tripled (p + 8)) (sin_small (p + 8)) (point q) else whole.
Fixpoint sin_by p k I :=
  if central I then rising (sin_at p) I
  else match k with O => unit_range | S j => tripled p (sin_by p j) I end.
Lemma sin_by_ok p k : forall I x, inside I x -> inside (sin_by p k I) (sin x).
Proof.
  assert (Central : forall I x, central I = true -> inside I x -> inside (rising (sin_at p) I) (sin x)).
  { clear. intros I x C X. apply (rising_ok (fun x => - (PI / 2) <= x <= PI / 2)); eauto using central_ok.
    - intros. apply sin_increasing_1; lra.
    - intros q. unfold sin_at. destruct (central (point q)) eqn:E; auto. right.
      split; [eauto using central_ok, point_ok |]. generalize (point q) (Q2R q) (point_ok q).
      induction (Z.to_nat (p / 3)); intros; [now apply sin_small_ok | now apply tripled_ok]. }
  induction k; intros I x X; cbn [sin_by]; destruct (central I) eqn:C;
    auto using unit_range_ok, tripled_ok.
Qed.

(* About its nearest crest, the sine is a formula in which x occurs once, and that encloses tightly. *)
Definition crest p I :=
  let k := match low I with Near q _ => floor (q * (113 # 710) + (1 # 4)) | Far => 0%Z end in
  let Y := plus (times I half) (minus (times (point ((k # 1) + (1 # 4))) (pi_on p))) in
  plus (point 1) (minus (times (point 2) (raised p (sin_by p 0 (shortened p Y)) 2))).
Lemma crest_ok p I x : inside I x -> inside (crest p I) (sin x).
Proof.
  intros X. unfold crest. set (k := match low I with Near _ _ => _ | Far => _ end). clearbody k. pose proof (sin_by_ok p 0).
  set (y := x * / 2 + - (Q2R ((k # 1) + (1 # 4)) * PI)). apply (inside_eq _ (1 + - (2 * sin y ^ 2))); [unfold y; enclosed |].
  replace x with (PI / 2 + 2 * (y + IZR k * PI)) by (unfold y; rational; unfold Q2R; simpl; field).
  rewrite <- cos_sin, cos_2a_sin, sin_plus. pose proof (sin2_cos2 (IZR k * PI)) as E. unfold Rsqr in E.
  rewrite (sin_eq_0_1 (IZR k * PI)) in * by now exists k. apply (f_equal (Rmult (sin y ^ 2))) in E. lra.
Qed.
Definition sin_on p I :=
  if central I then sin_by p 0 I else meet (sin_by p 12 I) (meet (crest p I) (minus (crest p (minus I)))).
Lemma sin_on_ok p I x : inside I x -> inside (sin_on p I) (sin x).
Proof.
  intros X. unfold sin_on. destruct (central I); [now apply sin_by_ok |].
  apply meet_ok; [now apply sin_by_ok | apply meet_ok; [now apply crest_ok |]].
  rewrite <- (Ropp_involutive (sin x)), <- sin_neg. now apply minus_ok, crest_ok, minus_ok.
Qed.
#[export] Hint Resolve atan_on_ok erf_on_ok sin_on_ok : inside.
Definition cos_on p I := plus (point 1) (minus (times (point 2) (raised p (sin_on p (times I half)) 2))).
Lemma cos_on_ok p I x : inside I x -> inside (cos_on p I) (cos x).
Proof.
  intros. apply (inside_eq _ (1 + - (2 * sin (x * / 2) ^ 2))); [unfold cos_on; enclosed |].
  replace x with (2 * (x * / 2)) at 2 by lra. rewrite cos_2a_sin. ring.
Qed.
#[export] Hint Resolve cos_on_ok : inside.
