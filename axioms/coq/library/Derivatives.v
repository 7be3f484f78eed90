(* The derivative of a term along a path on which only the variables in M move. *)
From Coq Require Import Reals QArith Qreals Lra.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Elementary Inverses Terms.
Import ListNotations.
Open Scope R_scope.

Notation Unit a := (Sub (Num 1) (Un (Pow 2) a)).
Notation Branch a := (Add a (Un Exp (Num (-1)))).
Definition outer f a :=
  match f with
  | Opp => Num (-1)
  | Inv => Un Opp (Un (Pow 2) (Un Inv a))
  | Pow n => Mul (Num (Z.of_nat n # 1)) (Un (Pow (pred n)) a)
  | Root n d => Mul (Num (Zpos n # d)) (Mul (Un f a) (Un Inv a))
  | Exp => Un Exp a
  | Log => Un Inv a
  | Asin => Un Inv (Un (Root 1 2) (Unit a))
  | Lambert => Mul (Un Exp (Un Opp (Un f a))) (Un Inv (Add (Un f a) (Num 1)))
  | Atan => Un Inv (Add (Un (Pow 2) a) (Num 1))
  | Sin => Un Cos a
  | Cos => Un Opp (Un Sin a)
  | Erf => Mul (Mul (Num 2) (Un Inv (Un (Root 1 2) Pi))) (Un Exp (Un Opp (Un (Pow 2) a)))
  | Xlogx => Add (Un Log a) (Num 1)
  | Abs => Nought
  end.
Definition never : region := [(Nought, GT, Nought)].
Definition smooth1 f a : region :=
  match f with
  | Inv => [(a, NE, Nought)] | Root _ _ | Log | Xlogx => [(a, GT, Nought)] | Abs => never
  | Asin => [(Unit a, GT, Nought)] | Lambert => [(Branch a, GT, Nought)] | _ => []
  end.

Lemma outer_ok f a e : sat (smooth1 f a) e -> is_derive (apply1 f) (eval a e) (eval (outer f a) e).
Proof.
  destruct f; cbn [smooth1 never sat meets holds outer eval apply1 apply2]; unfold apply1;
    rewrite ?number_ok, ?root_ok; rational; generalize (eval a e); intros x H.
  - auto_derive; trivial; ring.
  - auto_derive; [| field]; lra.
  - rewrite <- INR_IZR_INZ. auto_derive; trivial; ring.
  - apply (is_derive_ext_loc (fun x => exp (ratio n d * ln x))).
    + apply (filter_imp (Rlt 0)); [intros; now rewrite root_ok, power_positive | now apply open_gt].
    + rewrite power_positive by easy. change (Q2R _) with (ratio n d). auto_derive; [| field]; lra.
  - apply is_derive_exp.
  - now apply is_derive_ln.
  - rewrite <- sqrt_power. apply asin_derive. nra.
  - apply lambertw_derive. lra.
  - eapply derive_eq; [apply is_derive_atan | unfold Rsqr; f_equal; ring].
  - apply is_derive_sin.
  - apply is_derive_cos.
  - rewrite <- sqrt_power. apply (is_derive_scal gauss), gauss_derive.
  - lra.
  - unfold xlogx. auto_derive; [| field]; lra.
Qed.

(* `speed v` is the derivative of the variable v. *)
Fixpoint derivative M (speed : nat -> term) t :=
  if fixed M t then Nought else
  match t with
  | Var v => speed v
  | Un f a => Mul (outer f a) (derivative M speed a)
  | Add a b => Add (derivative M speed a) (derivative M speed b)
  | Mul a b => if fixed M a then Mul a (derivative M speed b)
               else if fixed M b then Mul (derivative M speed a) b
               else Add (Mul (derivative M speed a) b) (Mul a (derivative M speed b))
  | _ => Nought
  end.
Fixpoint smooth M t : region :=
  if fixed M t then [] else
  match t with
  | Var _ => []
  | Un f a => smooth1 f a ++ smooth M a
  | Add a b | Mul a b => smooth M a ++ smooth M b
  | _ => never
  end.
Lemma sat_app A B e : sat (A ++ B) e <-> sat A e /\ sat B e.
Proof. induction A; simpl; tauto. Qed.

Lemma derivative_ok M speed (path : R -> env) s t :
  (forall u, agree M (path s) (path u)) ->
  (forall v, among M v = true -> is_derive (fun u => path u v) s (eval (speed v) (path s))) ->
  sat (smooth M t) (path s) -> is_derive (fun u => eval t (path u)) s (eval (derivative M speed t) (path s)).
Proof.
  intros A V.
  assert (Still : forall t, fixed M t = true -> is_derive (fun u => eval t (path u)) s 0).
  { intros a F. apply (is_derive_ext (fun _ => eval a (path s))); [eauto using fixed_ok | apply @is_derive_const]. }
  assert (Zero : forall t, fixed M t = true -> eval (derivative M speed t) (path s) = 0).
  { intros a F. destruct a; cbn [derivative]; now rewrite F. }
  induction t as [| | | f a IHa | o a IHa b IHb |]; cbn [derivative smooth];
    (destruct (fixed M _) eqn:F; [intros _; now apply Still |]); try easy.
  - intros _. now apply V, Bool.negb_false_iff.
  - intros [O%outer_ok I%IHa]%sat_app.
    eapply derive_eq; [apply (is_derive_comp (apply1 f) (fun u => eval a (path u))); [exact O | exact I] | apply Rmult_comm].
  - destruct o; [| | simpl; lra]; intros [I%IHa J%IHb]%sat_app; [exact (is_derive_plus _ _ _ _ _ I J) |].
    eapply derive_eq; [exact (Derive.is_derive_mult _ _ _ _ _ I J) |].
    destruct (fixed M a) eqn:Fa; [rewrite (Zero a Fa) | destruct (fixed M b) eqn:Fb; [rewrite (Zero b Fb) |]];
      simpl; ring.
  - simpl. lra.
Qed.

(* Terms that are affine as written, and regions that only such terms cut. *)
Fixpoint affine M t : bool :=
  fixed M t |||
  match t with
  | Var _ => true
  | Un Opp a => affine M a
  | Add a b => affine M a &&& affine M b
  | Mul a b => fixed M a &&& affine M b ||| fixed M b &&& affine M a
  | _ => false
  end.
Definition mix M (p q : env) s : env := fun v => if among M v then (1 - s) * p v + s * q v else p v.
Lemma agree_mix M p q s u : agree M (mix M p q s) (mix M p q u).
Proof. intros v H. unfold mix. now rewrite H. Qed.
Lemma affine_ok M p q s t :
  affine M t = true -> eval t (mix M p q s) = (1 - s) * eval t (mix M p q 0) + s * eval t (mix M p q 1).
Proof.
  assert (Still : forall t, fixed M t = true -> forall u, eval t (mix M p q u) = eval t (mix M p q 0))
    by eauto using fixed_ok, agree_mix.
  induction t as [| | | f a IHa | o a IHa b IHb |]; cbn [affine];
    (intros [F | H]%Bool.orb_prop; [rewrite (Still _ F s), (Still _ F 1); ring |]); try easy.
  - simpl. unfold mix. destruct among; ring.
  - destruct f; try easy. simpl. rewrite IHa; trivial. ring.
  - destruct o; [| apply Bool.orb_prop in H as [H | H] | easy]; conjuncts; simpl.
    + rewrite IHa, IHb; trivial. ring.
    + rewrite IHb, (Still a H s), (Still a H 1); trivial. ring.
    + rewrite IHa, (Still b H s), (Still b H 1); trivial. ring.
Qed.

Definition ConvexSet M D :=
  forall p q s, sat D (mix M p q 0) -> sat D (mix M p q 1) -> 0 <= s <= 1 -> sat D (mix M p q s).
Definition flat M (D : region) :=
  forallb (fun '(a, r, b) => if relation_beq r NE then fixed M (Sub a b) else affine M (Sub a b)) D.
Lemma polyhedron M D : flat M D = true -> ConvexSet M D.
Proof.
  intros H p q s. rewrite !sat_all. intros A B S [[a r] b] I. specialize (A _ I). specialize (B _ I).
  apply (proj1 (forallb_forall _ _) H) in I. apply holds_gap in A, B. apply holds_gap.
  change (holds r (eval (Sub a b) (mix M p q s)) 0).
  change (holds r (eval (Sub a b) (mix M p q 0)) 0) in A. change (holds r (eval (Sub a b) (mix M p q 1)) 0) in B.
  destruct r; cbn [relation_beq holds] in *; [| | | now rewrite (fixed_ok _ _ _ _ I (agree_mix M p q s 0)) | |];
    rewrite (affine_ok _ _ _ _ _ I); destruct S as [[| <-]]; nra.
Qed.

Lemma mix_set v a b e s : mix [v] (set v a e) (set v b e) s = set v ((1 - s) * a + s * b) e.
Proof. apply FunctionalExtensionality.functional_extensionality. intros u. unfold mix, set. simpl. now destruct Nat.eqb. Qed.
Lemma convex_segment v D e a b x :
  ConvexSet [v] D -> sat D (set v a e) -> sat D (set v b e) -> a <= x <= b \/ b <= x <= a -> sat D (set v x e).
Proof.
  intros F A B X. destruct (Req_dec a b); [now replace x with a by lra |].
  set (s := (x - a) / (b - a)). assert (E : x = (1 - s) * a + s * b) by (unfold s; field; lra).
  rewrite E, <- mix_set. apply F; rewrite ?mix_set;
    [now replace (_ + _) with a by ring | now replace (_ + _) with b by ring | clearbody s; subst x].
  destruct (Rlt_dec a b), X; split; nra.
Qed.
Definition segment v D e a b x (F : flat [v] D = true) := convex_segment v D e a b x (polyhedron _ _ F).
