(* The limit of a term as one variable goes to an end, and the sign that a rising term has from it. *)
From Coq Require Import Reals QArith Lra Lia.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Elementary Terms Signs Derivatives Continuity Order.
Import ListNotations.
Open Scope R_scope.

Definition infinity (up : bool) := if up then p_infty else m_infty.
Lemma opposite_limit (f : R -> R) up l : is_lim f p_infty l -> (forall x, f (- x) = - f x) ->
  is_lim f (infinity up) (if up then l else Rbar_opp l).
Proof.
  intros L%is_lim_opp Odd. destruct up.
  - apply is_lim_opp in L. rewrite Rbar_opp_involutive in L. revert L. apply is_lim_ext. intros. ring.
  - apply (is_lim_ext (fun x => - f (- x))); [intros; rewrite Odd; ring |].
    exact (filterlim_comp _ _ _ Ropp _ _ _ _ (filterlim_Rbar_opp m_infty) L).
Qed.
Lemma atan_limit : is_lim atan p_infty (PI * / 2).
Proof.
  apply (is_lim_ext_loc (fun x => PI * / 2 - atan (/ x))); [exists 0; intros; rewrite atan_inv; lra |].
  replace (PI * / 2) with (PI * / 2 - atan 0) at 1 by (rewrite atan_0; ring).
  apply (is_lim_comp_continuous Rinv (fun y => PI * / 2 - atan y)); [| apply @ex_derive_continuous; now auto_derive].
  now apply (is_lim_inv (fun x => x) p_infty p_infty (is_lim_id _)).
Qed.
Lemma erf_limit : is_lim erf p_infty 1.
Proof.
  apply is_lim_spec. intros [eps P]. exists (Rmax 1 (- ln (eps / 2))). intros x [A B]%Rmax_Rlt. simpl.
  pose proof (erf_bounded x). rewrite Rabs_left by lra.
  assert (0 < erf x) by (generalize (erf_increasing (- x) x); rewrite erf_odd; lra).
  assert (exp (- x ^ 2) < eps / 2) by (rewrite <- (exp_ln (eps / 2)) by lra; apply exp_increasing; nra).
  assert (E : gauss x ^ 2 = PI / 4 * erf x ^ 2).
  { pose proof root_pi. rewrite erf_gauss. rewrite <- (sqrt_sqrt PI) at 1 by (left; apply PI_RGT_0). field. lra. }
  destruct (gauss_bounded x) as [G _]. pose proof PI2_3_2. assert (0 < 1 - erf x ^ 2) by nra.
  assert (1 - erf x ^ 2 < eps) by nra. nra.
Qed.

Inductive extended := At (t : term) | Beyond (up : bool).
Definition located l e := match l with At t => Finite (eval t e) | Beyond up => infinity up end.
Definition limit1 D f l :=
  match l, f with
  | At a, _ => if evident D (domain1 f a) then Some (At (Un f a)) else None
  | Beyond up, Opp => Some (Beyond (negb up))
  | Beyond up, Pow (S n) => Some (Beyond (up || Nat.odd n))
  | Beyond _, Inv | Beyond false, Exp => Some (At Nought)
  | Beyond true, (Exp | Log | Root _ _) => Some l
  | Beyond up, Atan => Some (At (bent up (Mul Pi (Un Inv (Num 2)))))
  | Beyond up, Erf => Some (At (bent up (Num 1)))
  | _, _ => None
  end.
Definition limit2 D o k l :=
  match o, k, l with
  | (Plus | Times), At a, At b => Some (At (Bin o a b))
  | Plus, Beyond up, At _ | Plus, At _, Beyond up => Some (Beyond up)
  | Plus, Beyond up, Beyond up' => if Bool.eqb up up' then Some k else None
  | Times, Beyond up, Beyond up' => Some (Beyond (Bool.eqb up up'))
  | Times, Beyond up, At a | Times, At a, Beyond up =>
      if evident D [(a, GT, Nought)] then Some (Beyond up)
      else if evident D [(a, LT, Nought)] then Some (Beyond (negb up)) else None
  | _, _, _ => None
  end.
Fixpoint limit D v up t :=
  if fixed [v] t then Some (At t) else
  match t with
  | Var _ => Some (Beyond up)
  | Un f a => match limit D v up a with Some l => limit1 D f l | None => None end
  | Bin o a b => match limit D v up a, limit D v up b with Some k, Some l => limit2 D o k l | _, _ => None end
  | _ => None
  end.

Section Soundness.
Variables (D : region) (e : env).
Hypothesis In : sat D e.

Let limit1_ok f k l : limit1 D f k = Some l ->
  filterlim (apply1 f) (Rbar_locally (located k e)) (Rbar_locally (located l e)).
Proof.
  destruct k as [a | up]; cbn [limit1].
  { destruct evident eqn:E; [intros [= <-] | easy]. apply unary_continuous, (evident_ok D); trivial. }
  intros H. enough (L : is_lim (apply1 f) (infinity up) (located l e)) by now destruct up. revert H.
  destruct f as [| | [| n] | n d | | | | | | | | | |]; try (now destruct up); unfold apply1.
  - destruct up; intros [= <-]; [exact (is_lim_opp _ _ _ (is_lim_id p_infty)) | exact (is_lim_opp _ _ _ (is_lim_id m_infty))].
  - destruct up; intros [= <-]; [apply (is_lim_inv _ _ _ (is_lim_id p_infty)) | apply (is_lim_inv _ _ _ (is_lim_id m_infty))]; easy.
  - intros H. replace l with (Beyond (up || Nat.odd n)) by (destruct up; congruence). clear H. induction n.
    + apply (is_lim_ext (fun x => x)); [intros; ring | destruct up; apply is_lim_id].
    + rewrite Nat.odd_succ, <- Nat.negb_odd. destruct up, (Nat.odd n); exact (is_lim_mult _ _ _ _ _ (is_lim_id _) IHn I).
  - destruct up; intros [= <-]. intros P [M H]. exists (exp (ln (Rabs M + 1) / ratio n d)). intros x X. apply H.
    pose proof (exp_pos (ln (Rabs M + 1) / ratio n d)). pose proof (Rle_abs M). pose proof (Rabs_pos M).
    rewrite root_ok, power_positive by lra. apply ln_increasing in X; trivial. rewrite ln_exp in X.
    apply Rlt_div_l, exp_increasing in X; [| apply ratio_positive]. rewrite exp_ln, Rmult_comm in X; lra.
  - destruct up; intros [= <-]; [apply is_lim_exp_p | apply is_lim_exp_m].
  - destruct up; intros [= <-]. apply is_lim_ln_p.
  - pose proof (opposite_limit _ up _ atan_limit atan_opp). destruct up; now intros [= <-].
  - pose proof (opposite_limit _ up _ erf_limit erf_odd). destruct up; now intros [= <-].
Qed.
Let limit2_ok o j k l (f g : R -> R) x : limit2 D o j k = Some l ->
  is_lim f x (located j e) -> is_lim g x (located k e) -> is_lim (fun y => apply2 o (f y) (g y)) x (located l e).
Proof.
  intros H F G. destruct o; [| | now destruct j, k].
  - apply (is_lim_plus _ _ _ _ _ _ F G). destruct j as [| []], k as [| []]; now inversion H.
  - refine (filterlim_comp_2 _ _ _ F G (filterlim_Rbar_mult _ _ _ _)). clear F G limit1_ok.
    destruct j as [a | []], k as [a' | []]; cbn [limit2] in H;
      repeat (destruct evident eqn:E in H; [apply (evident_ok _ _ e) in E as [E _]; trivial; simpl in E | clear E]);
      inversion H; try reflexivity; unfold is_Rbar_mult; simpl;
      destruct Rle_dec; try destruct Rle_lt_or_eq_dec; trivial; lra.
Qed.
Lemma limit_ok v up t : forall l, limit D v up t = Some l -> is_lim (fun x => eval t (set v x e)) (infinity up) (located l e).
Proof.
  assert (Still : forall t, fixed [v] t = true -> is_lim (fun x => eval t (set v x e)) (infinity up) (eval t e)).
  { intros a F. apply (is_lim_ext (fun _ => eval a (set v (e v) e))); [eauto using fixed_ok, agree_set |].
    rewrite set_same. apply is_lim_const. }
  induction t as [| | w | f a IHa | o a IHa b IHb |]; cbn [limit]; intros l;
    (destruct (fixed [v] _) eqn:F; [intros [= <-]; now apply Still |]); try easy.
  - intros [= <-]. simpl in *. unfold set. destruct Nat.eqb; [apply is_lim_id | easy].
  - destruct limit; [| easy]. intros H%limit1_ok. exact (filterlim_comp _ _ _ _ _ _ _ _ (IHa _ eq_refl) H).
  - destruct (limit D v up a), (limit D v up b); try easy. intros H. apply (limit2_ok _ _ _ _ _ _ _ H); auto.
Qed.
End Soundness.

(* Near a guard, t differs from `there` by at most a bound that is 0 on the guard's zeros. *)
Lemma squeeze guard bound there reach M D t :
  let side r := (guard, r, Nought) :: D in
  let near r := (Add guard (Num reach), GE, Nought) :: (Sub guard (Num reach), LE, Nought) :: side r in
  evident D [(Num reach, GT, Nought)] = true ->
  Continuous M D guard -> Continuous M D bound -> Continuous M D there -> Sign EQ (side EQ) bound -> Equal (side EQ) t there ->
  Forall (fun r => Continuous M (side r) t /\ Sign GE (near r) (Add bound (Sub t there)) /\ Sign GE (near r) (Add bound (Sub there t))) [LT; GT] ->
  Continuous M D t.
Proof.
  intros side near Reach Guard Bound There Zero On Sides F e0 Ap. pose proof Ap as (FF & S0 & FS & FA & V).
  pose proof (Forall_inv Sides) as (Left & L1 & L2). pose proof (Forall_inv (Forall_inv_tail Sides)) as (Right & R1 & R2).
  destruct (Rtotal_order (eval guard e0) 0) as [N | [Z | P]];
    [apply Left; repeat (split; trivial); apply filter_and; trivial; apply (Guard F e0 Ap _ (open_lt 0 _ N)) |
    | apply Right; repeat (split; trivial); apply filter_and; trivial; apply (Guard F e0 Ap _ (open_gt 0 _ P))].
  apply filterlim_locally. intros eps. destruct (evident_ok _ _ _ Reach S0) as [W _].
  assert (Close : forall a, Continuous M D a -> forall d : posreal, F (fun e => Rabs (eval a e - eval a e0) < d))
    by (intros a C d; exact (C F e0 Ap _ (locally_ball _ d))).
  generalize (filter_and _ _ (filter_and _ _ FS (Close _ Guard (mkposreal _ W)))
                             (filter_and _ _ (Close _ Bound (pos_div_2 eps)) (Close _ There (pos_div_2 eps)))).
  apply filter_imp. intros e [[S A%Rabs_def2] [B%Rabs_def2 C%Rabs_def2]]. change (Rabs (eval t e - eval t e0) < eps).
  generalize (Zero e0 (conj Z S0)) (On e0 (conj Z S0)) (On e) (L1 e) (L2 e) (R1 e) (R2 e). simpl in *. intros.
  apply Rabs_def1; destruct (Rtotal_order (eval guard e) 0) as [| [|]];
    repeat match goal with H : _ /\ _ -> _ |- _ => first [lapply H; [clear H; intro | now repeat split; trivial; lra] | clear H] end; lra.
Qed.

(* From each point, v can go up, or down, into `tail`, to where `form` is nearly as large as `value`. *)
Definition farther (up : bool) x y := if up then x < y else y < x.
Definition Nears v up D tail form value := forall e eps, sat D e -> 0 < eps ->
  exists x, farther up (e v) x /\ sat tail (set v x e) /\ eval value e - eps < eval form (set v x e).

(* `start` is where the tail begins. The facts of `rest` leave v free. *)
Definition past v (up : bool) start : fact := (Var v, if up then GE else LE, Num start).
Lemma at_infinity v up start rest D form value :
  fixed_region [v] rest &&& evident D rest &&& match limit D v up form with Some (At l) => same_term l value | _ => false end = true ->
  Nears v up D (past v up start :: rest) form value.
Proof.
  intros ? e eps S P. conjuncts. destruct limit as [[l |] |] eqn:L; try easy.
  apply (limit_ok D e S), is_lim_spec in L. rewrite <- (same_term_ok e l value); trivial.
  assert (Rest : forall x, sat rest (set v x e)).
  { intros. apply (fixed_region_ok [v] _ (set v (e v) e)); auto using agree_set. rewrite set_same. eauto using evident_ok. }
  destruct up, (L (mkposreal _ P)) as [M N];
    [exists (Rmax M (Rmax (e v) (number start)) + 1) | exists (Rmin M (Rmin (e v) (number start)) - 1)];
    (match goal with |- farther _ _ ?x /\ _ => lapply (N x); [intros A%Rabs_def2; repeat split; trivial; simpl in *; rewrite ?set_here |] end);
    try lra; unfold Rmax, Rmin; repeat destruct Rle_dec; lra.
Qed.

(* The end c is open. The form is continuous on `closed`, which reaches from `start` to c. *)
Lemma at_end v (up : bool) start c rest D form :
  let before := (Var v, if up then LT else GT, Num c) in
  let closed := past v up start :: past v (negb up) c :: rest in
  fixed_region [v] rest &&& evident D (before :: rest) &&& evident D [(Num start, if up then LT else GT, Num c)] = true ->
  Continuous [v] closed form -> Nears v up D (past v up start :: before :: rest) form (put v (Num c) form).
Proof.
  intros before closed ? C e eps S P. conjuncts. rewrite put_ok.
  destruct (evident_ok _ _ _ H1 S) as [B In], (evident_ok _ _ _ H0 S) as [St _]. cbn [meets before eval] in B, St.
  assert (Rest : forall x, sat rest (set v x e)).
  { intros. apply (fixed_region_ok [v] _ (set v (e v) e)); auto using agree_set. now rewrite set_same. }
  destruct (nearby _ _ (along_variable v closed form e (number c) eps C
    ltac:(repeat split; trivial; destruct up; cbn in *; rewrite set_here; lra) P)) as (d & Pd & N).
  assert (exists x, number c - d < x < number c + d /\ farther up (e v) x /\ farther up (number start) x /\ farther up x (number c))
    as (x & X & Far).
  { destruct up; [exists ((Rmax (number c - d) (Rmax (e v) (number start)) + number c) / 2)
                 | exists ((Rmin (number c + d) (Rmin (e v) (number start)) + number c) / 2)];
      cbn in *; unfold Rmax, Rmin; repeat destruct Rle_dec; lra. }
  exists x. lapply (N x X); [intros A%Rabs_def2 |]; repeat split; trivial; destruct up; cbn in *; rewrite ?set_here; lra.
Qed.

(* t falls as v goes on, and in the tail it is at least the form. *)
Lemma from_limit v up tail form value strict D t :
  flat [v] D &&& evident tail D &&& fixed [v] value = true -> Nears v up D tail form value ->
  Sign GE tail (Sub t form) -> Rising v strict D (bent (negb up) t) -> Sign (order strict) D (Sub t value).
Proof.
  intros ? N Over Up. conjuncts.
  assert (Falls : forall e x, sat D e -> farther up (e v) x -> sat D (set v x e) -> holds (order strict) (eval t e) (eval t (set v x e))).
  { intros e x A F B. rewrite <- (set_same v e) in A. rewrite <- (set_same v e) at 1.
    generalize (ordered _ _ _ _ _ _ _ H Up A B) (ordered _ _ _ _ _ _ _ H Up B A). destruct up, strict; simpl in *; lra. }
  assert (Weak : forall e, sat D e -> eval value e <= eval t e).
  { intros e S. apply le_epsilon. intros eps P. destruct (N e eps S P) as (x & X & T & V).
    generalize (Falls e x S X (evident_ok _ _ _ H1 T)) (Over _ T). destruct strict; simpl in *; lra. }
  intros e S. apply holds_gap. destruct (N e 1 S Rlt_0_1) as (x & X & T%(evident_ok _ _ _ H1) & _).
  generalize (Falls e x S X T) (Weak _ T). rewrite (fixed_ok _ value _ _ H0 (agree_set v x (e v) e)), set_same. fold eval.
  destruct strict; simpl in *; lra.
Qed.
Definition from_infinity v up start rest form strict D t value A B :=
  from_limit v up _ form value strict D t A (at_infinity v up start rest D form value B).
Definition from_end v up start c rest form strict D t A B C :=
  from_limit v up _ form _ strict D t A (at_end v up start c rest D form B C).
