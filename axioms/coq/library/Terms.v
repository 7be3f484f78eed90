(* Formulas as data, regions as lists of facts, and goals about a formula on a region. *)
From Coq Require Import Reals QArith Qreals List Bool Lra FunctionalExtensionality.
From CrowdAxioms Require Import Definitions Intervals Elementary Inverses.
Import ListNotations.
Open Scope R_scope.

(* Coq's machine evaluates both arguments of &&& and ||, but only one branch of an `if`. *)
Notation "a &&& b" := (if a then b else false) (at level 40, left associativity).
Notation "a ||| b" := (if a then true else b) (at level 50, left associativity).

Inductive relation := LT | LE | EQ | NE | GE | GT.
Inductive unary :=
  Opp | Inv | Pow (n : nat) | Root (n d : BinNums.positive)
| Exp | Log | Asin | Lambert | Atan | Sin | Cos | Erf | Abs | Xlogx.
Inductive binary := Plus | Times | Larger.
Inductive term :=
  Num (q : Q) | Pi | Var (v : nat) | Un (f : unary) (a : term) | Bin (o : binary) (a b : term)
| If (r : relation) (a b x y : term).
Notation Add := (Bin Plus).
Notation Mul := (Bin Times).
Notation Max := (Bin Larger).
Notation Sub a b := (Add a (Un Opp b)).
Notation Nought := (Num 0).

(* `eval` unfolds to just what one would write by hand, so a theorem's formula needs no rewriting. *)
Definition number (q : Q) := match Qden q with 1%positive => IZR (Qnum q) | d => IZR (Qnum q) / IZR (Zpos d) end.
Definition root n d x := match n, d with 1%positive, 2%positive => sqrt x | _, _ => power x (ratio n d) end.
Definition holds r (a b : R) : Prop :=
  match r with LT => a < b | LE => a <= b | EQ => a = b | NE => a <> b | GE => a >= b | GT => a > b end.
Definition choose r (a b x y : R) : R :=
  match r with
  | LT => if Rlt_dec a b then x else y | LE => if Rle_dec a b then x else y
  | EQ => if Req_EM_T a b then x else y | NE => if Req_EM_T a b then y else x
  | GE => if Rge_dec a b then x else y | GT => if Rgt_dec a b then x else y
  end.
Definition apply1 f x :=
  match f with
  | Opp => - x | Inv => / x | Pow n => x ^ n | Root n d => root n d x | Exp => exp x | Log => ln x
  | Asin => asin x | Lambert => lambertw x
  | Atan => atan x | Sin => sin x | Cos => cos x | Erf => erf x | Abs => Rabs x | Xlogx => xlogx x
  end.
Definition apply2 o x y := match o with Plus => x + y | Times => x * y | Larger => Rmax x y end.
Definition env := nat -> R.
Fixpoint eval t (e : env) : R :=
  match t with
  | Num q => number q | Pi => PI | Var v => e v
  | Un f a => apply1 f (eval a e)
  | Bin o a b => apply2 o (eval a e) (eval b e)
  | If r a b x y => choose r (eval a e) (eval b e) (eval x e) (eval y e)
  end.

Lemma number_ok q : number q = Q2R q.
Proof. destruct q as [n []]; trivial. symmetry. apply Q2R_whole. Qed.
Lemma root_ok n d x : root n d x = power x (ratio n d).
Proof. destruct n, d as [| [] |]; trivial. apply sqrt_power. Qed.
Arguments number !q /.
Arguments root : simpl never.

Definition negation r := match r with LT => GE | LE => GT | EQ => NE | NE => EQ | GE => LT | GT => LE end.
Lemma decided r a b : holds r a b \/ holds (negation r) a b.
Proof. destruct r; simpl; lra. Qed.
Lemma negation_ok r a b : holds (negation r) a b <-> ~ holds r a b.
Proof. destruct r; simpl; lra. Qed.
Lemma holds_gap r a b : holds r (a + - b) 0 <-> holds r a b.
Proof. destruct r; simpl; lra. Qed.
Lemma choose_ok r a b x y :
  (holds r a b -> choose r a b x y = x) /\ (holds (negation r) a b -> choose r a b x y = y).
Proof. destruct r; simpl; match goal with |- context [if ?c then _ else _] => destruct c end; lra. Qed.

Scheme Equality for relation.
Scheme Equality for binary.
Definition same_unary (f g : unary) : {f = g} + {f <> g}.
Proof. repeat decide equality. Defined.
Fixpoint same_term s t : bool :=
  match s, t with
  | Num p, Num q => Qeq_bool p q
  | Pi, Pi => true
  | Var u, Var v => u =? v
  | Un f a, Un g b => if same_unary f g then same_term a b else false
  | Bin o a b, Bin o' a' b' => binary_beq o o' &&& same_term a a' &&& same_term b b'
  | If r a b x y, If r' a' b' x' y' =>
      relation_beq r r' &&& same_term a a' &&& same_term b b' &&& same_term x x' &&& same_term y y'
  | _, _ => false
  end.

Ltac conjuncts := unfold andb in *; repeat match goal with H : _ &&& _ = true |- _ => apply andb_prop in H as [] end.
Lemma same_term_ok e s : forall t, same_term s t = true -> eval s e = eval t e.
Proof.
  induction s; intros []; simpl; try easy; intros H; conjuncts.
  - rewrite !number_ok. now apply Qeq_eqR, Qeq_bool_eq.
  - now apply Nat.eqb_eq in H as ->.
  - destruct same_unary as [-> |]; [f_equal; auto | easy].
  - f_equal; auto using internal_binary_dec_bl.
  - f_equal; auto using internal_relation_dec_bl.
Qed.

(* Each outermost subterm for which `change` has a replacement is replaced. *)
Fixpoint mapped (change : term -> option term) t :=
  match change t with
  | Some u => u
  | None => match t with
            | Un f a => Un f (mapped change a)
            | Bin o a b => Bin o (mapped change a) (mapped change b)
            | If r a b x y => If r (mapped change a) (mapped change b) (mapped change x) (mapped change y)
            | _ => t
            end
  end.
Definition replaced old new := mapped (fun t => if same_term old t then Some new else None).
Lemma replaced_ok old new t e : eval old e = eval new e -> eval (replaced old new t) e = eval t e.
Proof.
  intros E. unfold replaced. induction t; cbn [mapped];
    (destruct same_term eqn:S; [rewrite <- E; now apply same_term_ok | simpl; congruence]).
Qed.

Definition set v x (e : env) : env := fun u => if u =? v then x else e u.
Definition put v u := mapped (fun t => match t with Var w => if w =? v then Some u else None | _ => None end).
Lemma put_ok v u t e : eval (put v u t) e = eval t (set v (eval u e) e).
Proof. unfold put. induction t; simpl; try congruence. unfold set. now destruct Nat.eqb. Qed.
Lemma set_same v e : set v (e v) e = e.
Proof. extensionality u. unfold set. destruct (Nat.eqb_spec u v); congruence. Qed.
Lemma set_here v x e : set v x e v = x.
Proof. unfold set. now rewrite Nat.eqb_refl. Qed.

(* M lists the variables that move. A fixed term has none of them. *)
Definition among (M : list nat) v := existsb (Nat.eqb v) M.
Definition agree M (e e' : env) := forall v, among M v = false -> e v = e' v.
Fixpoint fixed M t : bool :=
  match t with
  | Var v => negb (among M v)
  | Un _ a => fixed M a
  | Bin _ a b => fixed M a &&& fixed M b
  | If _ a b x y => fixed M a &&& fixed M b &&& fixed M x &&& fixed M y
  | _ => true
  end.
Lemma fixed_ok M t e e' : fixed M t = true -> agree M e e' -> eval t e = eval t e'.
Proof.
  intros H A. induction t; simpl in *; conjuncts; try now (f_equal; auto). now apply A, negb_true_iff.
Qed.
Lemma agree_set v x y e : agree [v] (set v x e) (set v y e).
Proof. intros u. unfold set. simpl. now destruct Nat.eqb. Qed.

Definition fact := (term * relation * term)%type.
Definition region := list fact.
Definition meets e (f : fact) := let '(a, r, b) := f in holds r (eval a e) (eval b e).
Fixpoint sat (D : region) e : Prop := match D with [] => True | f :: rest => meets e f /\ sat rest e end.
Lemma sat_all D e : sat D e <-> forall f, In f D -> meets e f.
Proof. induction D; simpl; [easy |]. rewrite IHD. intuition (subst; auto). Qed.

Definition put_region v u (D : region) : region := map (fun '(a, r, b) => (put v u a, r, put v u b)) D.
Lemma put_region_ok v u D e : sat (put_region v u D) e <-> sat D (set v (eval u e) e).
Proof. induction D as [| [[a r] b]]; simpl; [easy |]. now rewrite IHD, !put_ok. Qed.

(* Several variables at once. *)
Definition moves := list (nat * term).
Fixpoint image (l : moves) v := match l with [] => Var v | (w, u) :: rest => if v =? w then u else image rest v end.
Definition moved l (e : env) : env := fun v => eval (image l v) e.
Definition put_all l := mapped (fun t => match t with Var v => Some (image l v) | _ => None end).
Lemma put_all_ok l t e : eval (put_all l t) e = eval t (moved l e).
Proof. unfold put_all. induction t; simpl; congruence || trivial. Qed.
Definition put_all_region l (D : region) : region := map (fun '(a, r, b) => (put_all l a, r, put_all l b)) D.
Lemma put_all_region_ok l D e : sat (put_all_region l D) e <-> sat D (moved l e).
Proof. induction D as [| [[a r] b]]; simpl; [easy |]. now rewrite IHD, !put_all_ok. Qed.
Lemma agree_moved M l e : forallb (fun '(v, _) => among M v) l = true -> agree M e (moved l e).
Proof.
  intros H v V. unfold moved. induction l as [| [w u]]; trivial. simpl in *. conjuncts.
  destruct (Nat.eqb_spec v w); [congruence | auto].
Qed.

Definition fixed_region M (D : region) := forallb (fun '(a, _, b) => fixed M a &&& fixed M b) D.
Lemma fixed_region_ok M D e e' : fixed_region M D = true -> agree M e e' -> sat D e -> sat D e'.
Proof.
  intros H A. induction D as [| [[a r] b]]; simpl in *; [easy |]. conjuncts.
  rewrite (fixed_ok M a e e'), (fixed_ok M b e e'); tauto.
Qed.

(* A kind of goal. It depends only on the values on the region, passes to smaller regions, and may
   be split by a condition on what does not move. It holds on an empty region. *)
Record goal := {
  claim : (env -> Prop) -> (env -> R) -> Prop;
  moving : list nat;
  local : forall (S S' : env -> Prop) f g,
    (forall e, S e -> S' e /\ f e = g e) -> claim S' g -> claim S f;
  splits : forall (S P : env -> Prop) f,
    (forall e e', agree moving e e' -> P e -> P e') ->
    claim (fun e => P e /\ S e) f -> claim (fun e => ~ P e /\ S e) f -> claim S f;
  infeasible : forall (S : env -> Prop) f, (forall e, ~ S e) -> claim S f;
}.
Definition Shows g D t := claim g (sat D) (eval t).

Definition sign (r : relation) : goal.
Proof.
  refine {| claim S f := forall e, S e -> holds r (f e) 0; moving := [] |}.
  - intros S S' f g H G e [? ->]%H. auto.
  - intros S P f _ A B e E. destruct (Classical_Prop.classic (P e)); auto.
  - now intros S f H e []%H.
Defined.
Notation Sign r := (Shows (sign r)).
Notation Equal D a b := (Sign EQ D (Sub a b)).
Lemma signed r D t e : Sign r D t -> sat D e -> holds r (eval t e) 0.
Proof. intros H. apply H. Qed.
Lemma compares r D a b e : Sign r D (Sub a b) -> sat D e -> holds r (eval a e) (eval b e).
Proof. intros H S. now apply holds_gap, H. Qed.
Lemma equal D a b : (forall e, sat D e -> eval a e = eval b e) -> Equal D a b.
Proof. intros H e S. now apply (holds_gap EQ), H. Qed.

(* In each rule the arguments that an export supplies come first, then the premises to compute. *)
Lemma have a r b g D t : Sign r D (Sub a b) -> Shows g ((a, r, b) :: D) t -> Shows g D t.
Proof. intros H. apply local. intros e S. repeat split; trivial. now apply (compares r D). Qed.
Lemma have_sign a r g D t : Sign r D a -> Shows g ((a, r, Nought) :: D) t -> Shows g D t.
Proof. intros H. apply local. intros e S. repeat split; trivial. now apply H. Qed.
Lemma same u g D t : Equal D t u -> Shows g D u -> Shows g D t.
Proof. intros H. apply local. intros e S. split; trivial. now apply (compares EQ D). Qed.
Lemma replace old new g D t : Equal D old new -> Shows g D (replaced old new t) -> Shows g D t.
Proof.
  intros H. apply local. intros e S. split; trivial. symmetry. now apply replaced_ok, (compares EQ D).
Qed.
Lemma either a r q g D t :
  fixed (moving g) a = true ->
  Shows g ((a, r, Num q) :: D) t -> Shows g ((a, negation r, Num q) :: D) t -> Shows g D t.
Proof.
  intros F A B. apply (splits g _ (fun e => holds r (eval a e) (number q))); trivial.
  - intros e e' G. now rewrite (fixed_ok _ _ _ _ F G).
  - revert B. apply local. intros e [N%negation_ok S]. now repeat split.
Qed.
Lemma vacuous g D t : Sign GT D Nought -> Shows g D t.
Proof. intros H. apply infeasible. intros e S%H. simpl in S. lra. Qed.

(* Which side of a branch is taken, and on what condition. *)
Definition side (first : bool) t : term * relation * term :=
  match t, first with
  | If r a b x y, true => (Sub a b, r, x)
  | If r a b x y, false => (Sub a b, negation r, y)
  | Max a b, true => (Sub a b, GE, a)
  | Max a b, false => (Sub a b, LE, b)
  | Un Abs a, true => (a, GE, a)
  | Un Abs a, false => (a, LE, Un Opp a)
  | _, _ => (Nought, EQ, t)
  end.
Lemma branch first D t u :
  same_term (snd (side first t)) u = true ->
  Sign (snd (fst (side first t))) D (fst (fst (side first t))) -> Equal D t u.
Proof.
  intros E H. apply equal. intros e S%H. rewrite <- (same_term_ok e _ _ E). clear E H.
  destruct t as [| | | [] a | [] a b |], first; simpl in *; trivial;
    try (unfold Rabs; destruct Rcase_abs; lra); try (unfold Rmax; destruct Rle_dec; lra);
    now apply choose_ok, holds_gap.
Qed.
