(* The laws by which one function value is written in terms of others. *)
From Coq Require Import Reals QArith Qreals List Bool Lra.
From CrowdAxioms Require Import Definitions Intervals Elementary Inverses Terms Signs.
Import ListNotations.
Open Scope R_scope.

Lemma congruent f D a b : Equal D a b -> Equal D (Un f a) (Un f b).
Proof. intros H. apply equal. intros e S. simpl. now rewrite (compares EQ _ _ _ _ H S). Qed.

Lemma congruent_max D a b a' b' : Equal D a a' -> Equal D b b' -> Equal D (Max a b) (Max a' b').
Proof.
  intros A B. apply equal. intros e S. simpl. now rewrite (compares EQ _ _ _ _ A S), (compares EQ _ _ _ _ B S).
Qed.

Definition unfolded t :=
  match t with
  | Max a b => Mul (Num (1 # 2)) (Add (Add a b) (Un Abs (Sub a b)))
  | Un Abs a => Un (Root 1 2) (Un (Pow 2) a)
  | Un Xlogx a => Mul a (Un Log a)
  | Un ((Sin | Asin | Atan | Erf) as f) (Un Opp a) => Un Opp (Un f a)
  | Un Cos (Un Opp a) => Un Cos a
  | Un Sin (Add a b) => Add (Mul (Un Sin a) (Un Cos b)) (Mul (Un Cos a) (Un Sin b))
  | Un Cos (Add a b) => Sub (Mul (Un Cos a) (Un Cos b)) (Mul (Un Sin a) (Un Sin b))
  | Un Sin (Mul Pi (Un Inv (Num 2))) => Num 1
  | Un Cos (Mul Pi (Un Inv (Num 2))) => Nought
  | Un Asin (Num 1) => Mul Pi (Un Inv (Num 2))
  | Un Asin (Num (1 # 2)) => Mul Pi (Un Inv (Num 6))
  | Un Atan (Num 1) => Mul Pi (Un Inv (Num 4))
  | Un (Pow 2) (Un Cos a) => Sub (Num 1) (Un (Pow 2) (Un Sin a))
  | _ => t
  end.
Lemma unfolding D t u : same_term (unfolded t) u = true -> Equal D t u.
Proof.
  intros H. apply equal. intros e _. rewrite <- (same_term_ok e _ _ H). clear. unfold unfolded.
  repeat match goal with |- context [match ?x with _ => _ end] => destruct x; try reflexivity end;
    cbn [eval apply1 apply2 number Qnum Qden];
    auto using sin_neg, cos_neg, atan_opp, erf_odd, sin_plus, sin_PI2, cos_PI2, asin_opp, asin_1, asin_half, atan_1.
  - rewrite <- !Rsqr_pow2. apply cos2.
  - apply cos_plus.
  - rewrite <- Rsqr_pow2. symmetry. apply sqrt_Rsqr_abs.
  - unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra.
Qed.

Lemma lambert D a :
  evident D [(Add a (Un Exp (Num (-1))), GE, Nought)] = true ->
  Equal D (Un (Pow 1) (Mul (Un Lambert a) (Un Exp (Un Lambert a)))) a.
Proof.
  intros H. apply equal. intros e [A _]%(evident_ok _ _ _ H). simpl in *. rewrite Rmult_1_r. apply lambertw_solves. lra.
Qed.

(* The logarithm of a product of powers, and the factors that must be positive for it. *)
Fixpoint logarithm t : term * region :=
  let scaled q '(l, needs) := (Mul (Num q) l, needs) in
  match t with
  | Mul a b => let (k, some) := logarithm a in let (l, more) := logarithm b in (Add k l, some ++ more)
  | Un Inv a => scaled (-1)%Q (logarithm a)
  | Un (Pow n) a => scaled (Z.of_nat n # 1) (logarithm a)
  | Un (Root n d) a => (Mul (Num (Zpos n # d)) (Un Log a), [(a, GT, Nought)])
  | Un Exp a => (a, [])
  | _ => (Un Log t, [(t, GT, Nought)])
  end.
Lemma logarithm_ok t e : sat (snd (logarithm t)) e -> eval t e = exp (eval (fst (logarithm t)) e).
Proof.
  induction t as [| | | [] a IHa | [] a IHa b IHb |]; try (intros [H _]; symmetry; now apply exp_ln); trivial; cbn [logarithm].
  - destruct logarithm. intros H%IHa. simpl in *. rewrite H, <- exp_Ropp. f_equal. ring.
  - destruct logarithm. intros H%IHa. simpl in *. rewrite H, <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos.
    unfold Rpower. now rewrite ln_exp.
  - intros [H _]. cbn [eval fst apply1 apply2]. now rewrite root_ok, number_ok, power_positive.
  - destruct (logarithm a), (logarithm b). simpl in *. rewrite !sat_all in *. intros H.
    rewrite exp_plus, IHa, IHb; auto using in_or_app.
Qed.

Lemma by_logarithms D a b :
  evident D (snd (logarithm a)) &&& evident D (snd (logarithm b)) = true ->
  Equal D (fst (logarithm a)) (fst (logarithm b)) -> Equal D a b.
Proof.
  intros ? H. conjuncts. apply equal. intros e S.
  rewrite (logarithm_ok a), (logarithm_ok b), (compares EQ _ _ _ _ H S); eauto using evident_ok.
Qed.
Lemma log_of p D a b :
  evident D (snd (logarithm p)) = true -> Equal D a p -> Equal D (fst (logarithm p)) b -> Equal D (Un Log a) b.
Proof.
  intros N A B. apply equal. intros e S. simpl.
  rewrite (compares EQ _ _ _ _ A S), (logarithm_ok p), ln_exp; eauto using evident_ok.
  apply (compares EQ _ _ _ _ B S).
Qed.

Lemma by_powers n d D a b :
  evident D [(a, GE, Nought); (b, GE, Nought)] = true -> Equal D (Un (Pow (Pos.to_nat d)) b) (Un (Pow (Pos.to_nat n)) a) ->
  Equal D (Un (Root n d) a) b.
Proof.
  intros N H. apply equal. intros e S. simpl. rewrite root_ok. destruct (evident_ok _ _ _ N S) as (A & B & _).
  apply power_unique; [apply Rge_le, A | apply Rge_le, B | apply (compares EQ _ _ _ _ H S)].
Qed.
Lemma root_raised d k D a : (k =? Pos.to_nat d) &&& evident D [(a, GE, Nought)] = true -> Equal D (Un (Pow k) (Un (Root 1 d) a)) a.
Proof.
  intros [->%Nat.eqb_eq A]%andb_prop. apply equal. intros e [[P | Z] _]%(evident_ok _ _ _ A); simpl in *; rewrite root_ok.
  - rewrite power_positive, <- Rpower_pow by (trivial; apply exp_pos). unfold Rpower, ratio.
    rewrite ln_exp, INR_IZR_INZ, positive_nat_Z, <- (exp_ln (eval a e)) at 1; trivial.
    rewrite ln_exp. rewrite <- (exp_ln (eval a e)) at 2; trivial. f_equal. field. now apply not_0_IZR.
  - rewrite power_0, pow_i by (lra || apply Pos2Nat.is_pos). auto.
Qed.
