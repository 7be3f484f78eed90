(* The enclosure of a term on a region, and the rules for signs that rest on it. *)
From Coq Require Import Reals QArith Qreals List Bool Lra.
From CrowdAxioms Require Import Definitions Intervals Elementary Inverses Terms.
Import ListNotations.
Open Scope R_scope.

(* What is left of I once x is known to stand in this relation to q. *)
Definition clipped r q I :=
  let off q b := if entails b (Near q false) then low (meet (from q true) (Between b Far)) else b in
  match r with
  | GT => meet I (from q true) | GE => meet I (from q false) | EQ => meet I (point q)
  | LT => meet I (minus (from (- q) true)) | LE => meet I (minus (from (- q) false))
  | NE => Between (off q (low I)) (off (- q)%Q (high I))
  end.
Lemma clipped_ok r q I x : holds r x (Q2R q) -> inside I x -> inside (clipped r q I) x.
Proof.
  intros H X. destruct r; try (apply meet_ok; trivial; split; simpl in *; rational; lra).
  destruct X as [A B]. split; cbn [clipped low high meet from];
    (destruct (entails _ (Near _ false)) eqn:E; trivial);
    [pose proof (entails_ok _ _ _ E A) | pose proof (entails_ok _ _ _ E B)];
    (destruct (entails (Near _ true)); trivial); simpl in *; rational; lra.
Qed.

Definition settles r I :=
  match r with
  | GT => positive I | GE => nonnegative I | EQ => nonnegative I && nonnegative (minus I)
  | LT => positive (minus I) | LE => nonnegative (minus I) | NE => positive I || positive (minus I)
  end || empty I.
Lemma settles_ok r I x : settles r I = true -> inside I x -> holds r x 0.
Proof.
  intros [H | H]%orb_prop X; [| now apply empty_ok in X]. pose proof (minus_ok _ _ X) as Y.
  pose proof (fun E => positive_ok I x E X). pose proof (fun E => positive_ok _ _ E Y).
  pose proof (fun E => nonnegative_ok I x E X). pose proof (fun E => nonnegative_ok _ _ E Y).
  destruct r; simpl; rewrite ?andb_true_iff, ?orb_true_iff in H; intuition lra.
Qed.

Definition enclose1 p f I :=
  match f with
  | Opp => minus I | Inv => inverse I | Pow n => raised p I n | Root n d => root_on p n d I
  | Exp => exp_on p I | Log => ln_on p I | Atan => atan_on p I | Sin => sin_on p I
  | Asin => asin_on p I | Lambert => lambertw_on p I
  | Cos => cos_on p I | Erf => erf_on p I | Abs => magnitude I | Xlogx => times I (ln_on p I)
  end.
Definition enclose2 o := match o with Plus => plus | Times => times | Larger => larger end.
Definition clipped_by (D : region) t I :=
  fold_right (fun f I => match f with (a, r, Num q) => if same_term a t then clipped r q I else I | _ => I end) I D.
Lemma clipped_by_ok D t I e : sat D e -> inside I (eval t e) -> inside (clipped_by D t I) (eval t e).
Proof.
  intros S X. induction D as [| [[a r] b]]; simpl in *; trivial. destruct S as [F S], b; auto.
  destruct same_term eqn:E; auto. apply clipped_ok; auto. now rewrite <- (same_term_ok e _ _ E), <- number_ok.
Qed.
(* A fact with <> can only open an end, so those facts are used again after all the others. *)
Definition informed (D : region) t I := clipped_by (filter (fun '(_, r, _) => relation_beq r NE) D) t (clipped_by D t I).
Lemma informed_ok D t I e : sat D e -> inside I (eval t e) -> inside (informed D t I) (eval t e).
Proof.
  intros S X. apply clipped_by_ok, clipped_by_ok; trivial. rewrite sat_all in *. now intros f [?%S _]%filter_In.
Qed.
Fixpoint enclose p D t : interval :=
  informed D t match t with
  | Num q => point q | Pi => pi_on p | Var _ => whole
  | Un f a => enclose1 p f (enclose p D a)
  | Bin o a b => shortened p (enclose2 o (enclose p D a) (enclose p D b))
  | If r a b x y =>
      let I := informed D (Sub a b) (plus (enclose p D a) (minus (enclose p D b))) in
      if settles r I then enclose p D x else if settles (negation r) I then enclose p D y
      else hull (enclose p D x) (enclose p D y)
  end.
Lemma enclose_ok p D t e : sat D e -> inside (enclose p D t) (eval t e).
Proof.
  intros S. induction t; cbn [enclose]; apply informed_ok; trivial; cbn [eval].
  - rewrite number_ok. enclosed.
  - enclosed.
  - enclosed.
  - destruct f; cbn [enclose1 apply1]; rewrite ?root_ok; unfold xlogx; enclosed.
  - destruct o; cbn [enclose2 apply2]; enclosed.
  - set (I := informed _ _ _).
    assert (X : inside I (eval (Sub t1 t2) e)) by (apply informed_ok; trivial; cbn; enclosed).
    destruct (choose_ok r (eval t1 e) (eval t2 e) (eval t3 e) (eval t4 e)) as [A B].
    destruct (settles r I) eqn:E; [rewrite A; trivial; now apply holds_gap, (settles_ok _ I) |].
    destruct (settles (negation r) I) eqn:F; [rewrite B; trivial; now apply holds_gap, (settles_ok _ I) |].
    apply hull_ok. destruct (decided r (eval t1 e) (eval t2 e)); [rewrite A | rewrite B]; auto.
Qed.

Definition implies r s := relation_beq r s ||| settles s (clipped r 0 whole).
Lemma implies_ok r s x y : implies r s = true -> holds r x y -> holds s x y.
Proof. destruct r, s; vm_compute implies; simpl; easy || lra. Qed.
Definition listed (D : region) (f : fact) :=
  let '(a, r, b) := f in
  existsb (fun '(a', r', b') =>
    (same_term a' a &&& same_term b' b ||| same_term (Sub a' b') a &&& same_term Nought b) &&& implies r' r) D.
Lemma listed_ok D f e : listed D f = true -> sat D e -> meets e f.
Proof.
  destruct f as [[a r] b]. intros ([[a' r'] b'] & I & [H R]%andb_prop)%existsb_exists S.
  apply (proj1 (sat_all _ _) S), (implies_ok _ _ _ _ R) in I. unfold meets.
  apply orb_prop in H as [[A B]%andb_prop | [A B]%andb_prop];
    rewrite <- (same_term_ok e _ _ A), <- (same_term_ok e _ _ B); [| apply holds_gap]; trivial.
Qed.

(* Few bits settle most signs, and cost much less. *)
Fixpoint with_some (bits : list Z) (test : Z -> bool) :=
  match bits with [] => false | p :: more => test p ||| with_some more test end.
Definition evident_with bits D (f : fact) :=
  let '(a, r, b) := f in
  listed D f |||
  with_some bits (fun p => settles r (enclose p D (Sub a b)) ||| existsb (fun '(c, _, _) => empty (enclose p D c)) D).
Lemma evident_with_ok bits D f e : evident_with bits D f = true -> sat D e -> meets e f.
Proof.
  destruct f as [[a r] b]. unfold evident_with. intros [H | H]%orb_prop S; [eauto using listed_ok |].
  induction bits; [easy |]. apply orb_prop in H as [[H | H]%orb_prop | H]; auto.
  - apply holds_gap, (settles_ok _ _ _ H), (enclose_ok _ _ (Sub a b)), S.
  - apply existsb_exists in H as ([[c ?] ?] & _ & H). destruct (empty_ok _ _ H (enclose_ok _ _ c _ S)).
Qed.
Definition usual := [16; 48; 96]%Z.
Definition evident D := forallb (evident_with usual D).
Lemma evident_ok D facts e : evident D facts = true -> sat D e -> sat facts e.
Proof. intros H S. apply sat_all. intros f I. eapply evident_with_ok, S. eapply forallb_forall; eauto. Qed.

Lemma enclosure bits r D t : evident_with (usual ++ bits) D (t, r, Nought) = true -> Sign r D t.
Proof. intros H e. apply (evident_with_ok _ _ _ _ H). Qed.
Lemma know facts g D t : evident D facts = true -> Shows g (facts ++ D) t -> Shows g D t.
Proof.
  intros H. apply local. intros e S. split; trivial. pose proof (evident_ok _ _ _ H S) as F.
  rewrite sat_all in *. intros f []%in_app_or; auto.
Qed.
Lemma widen D' g D t : evident D D' = true -> Shows g D' t -> Shows g D t.
Proof. intros H. apply local. eauto using evident_ok. Qed.

(* What holds for every v in D' holds for u in its place. *)
Lemma instance v u D' t r D :
  evident D (put_region v u D') = true -> Sign r D' t -> Sign r D (put v u t).
Proof. intros H G e S%(evident_ok _ _ _ H)%put_region_ok. rewrite put_ok. now apply G. Qed.

(* The sign of t from those of t - u and u. *)
Lemma by_sum u r1 r2 r D t :
  settles r (plus (clipped r1 0 whole) (clipped r2 0 whole)) = true ->
  Sign r1 D (Sub t u) -> Sign r2 D u -> Sign r D t.
Proof.
  intros H A B e S. apply (settles_ok _ _ _ H).
  apply (inside_eq _ (eval (Sub t u) e + eval u e)); [| simpl; ring].
  apply plus_ok; apply clipped_ok; rational; auto using whole_ok.
Qed.

Definition mirror r := match r with LT => GT | LE => GE | GE => LE | GT => LT | _ => r end.
Lemma flipped r D t : Sign (mirror r) D (Un Opp t) -> Sign r D t.
Proof. intros H e S%H. destruct r; simpl in *; lra. Qed.

Lemma multiple c u s r D t :
  listed D (u, s, Nought) &&& match (c ?= 0)%Q with Gt => implies s r | Lt => implies (mirror s) r | Eq => false end = true ->
  Equal D t (Mul (Num c) u) -> Sign r D t.
Proof.
  intros [L H]%andb_prop E e S. rewrite (compares _ _ _ _ _ E S). apply (listed_ok _ _ e) in L; trivial.
  cbn [meets eval apply2] in *. rewrite !number_ok in *.
  destruct (compared c 0); [easy | |]; apply (implies_ok _ _ _ _ H); rational; destruct s; simpl in *; nra.
Qed.

Lemma quadratic a b c x y D :
  Sign GE D a -> Sign GE D c -> Sign GE D (Sub (Mul a c) (Mul b b)) ->
  Sign GE D (Add (Add (Mul a (Mul x x)) (Mul (Mul (Num 2) b) (Mul x y))) (Mul c (Mul y y))).
Proof.
  intros A C E e S. generalize (A e S) (C e S) (E e S). simpl.
  generalize (eval a e) (eval b e) (eval c e) (eval x e) (eval y e). clear. intros a b c x y [A | ->] C E.
  - apply Rle_ge, (Rmult_le_reg_l a); trivial. pose proof (pow2_ge_0 (a * x + b * y)). pose proof (pow2_ge_0 y). nra.
  - replace b with 0 by nra. nra.
Qed.
