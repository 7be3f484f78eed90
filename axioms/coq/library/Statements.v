(* From goals about terms to a theorem as it is printed. The conclusion of each lemma here unfolds to
   the printed formula, which Coq checks when the lemma is used. *)
From Coq Require Import Reals QArith List Lra FunctionalExtensionality.
From CrowdAxioms Require Import Terms Signs Derivatives Order Convexity Quasiconvexity.
Import ListNotations.
Open Scope R_scope.

Definition values (l : list R) : env := fun v => nth v l 0.

(* A domain is printed as a conjunction of ranges and conditions, each a conjunction of facts. *)
Fixpoint all (l : list Prop) : Prop := match l with [] => True | [P] => P | P :: rest => P /\ all rest end.
Lemma all_cons P l : all (P :: l) <-> P /\ all l.
Proof. destruct l; simpl; tauto. Qed.
Definition printed e (f : fact) : Prop :=
  match f with
  | (Var v, GE, Num q) => number q <= e v
  | (Var v, GT, Num q) => number q < e v
  | (Sub a b, r, Nought) => holds r (eval a e) (eval b e)
  | _ => meets e f
  end.
Lemma printed_ok e f : printed e f <-> meets e f.
Proof.
  unfold printed. repeat match goal with |- context [match ?x with _ => _ end] => destruct x; try reflexivity end;
    try (simpl; lra). symmetry. apply holds_gap.
Qed.
Definition described (groups : list region) e := all (map (fun D => all (map (printed e) D)) groups).
Lemma described_ok groups e : described groups e <-> sat (concat groups) e.
Proof.
  unfold described. induction groups as [| D ? IH]; [easy |]. cbn [map concat]. rewrite all_cons, sat_app, IH.
  apply and_iff_compat_r. induction D as [| ? ? ID]; [easy |]. cbn [map sat]. now rewrite all_cons, printed_ok, ID.
Qed.

Lemma on_domain groups r t e : described groups e -> Sign r (concat groups) t -> holds r (eval t e) 0.
Proof. intros S%described_ok H. now apply H. Qed.
Lemma guarded guards groups r t e :
  described groups e -> Sign r (concat (guards :: groups)) t -> described [guards] e -> holds r (eval t e) 0.
Proof.
  intros S%described_ok H G%described_ok. apply H. cbn [concat] in *. rewrite sat_app in *. tauto.
Qed.
Lemma compared_on groups r a b e : described groups e -> Sign r (concat groups) (Sub a b) -> holds r (eval a e) (eval b e).
Proof. intros S%described_ok H. now apply (compares r (concat groups)). Qed.

Definition at_terms l := mapped (fun t => match t with Var v => Some (nth v l Nought) | _ => None end).
Definition at_region l (D : region) : region := map (fun '(a, r, b) => (at_terms l a, r, at_terms l b)) D.
Definition at_env l e : env := fun v => eval (nth v l Nought) e.
Lemma at_region_ok l D e : sat (at_region l D) e <-> sat D (at_env l e).
Proof.
  assert (E : forall t, eval (at_terms l t) e = eval t (at_env l e)) by (unfold at_terms; induction t; simpl; congruence || trivial).
  induction D as [| [[a r] b]]; simpl; [easy |]. now rewrite IHD, !E.
Qed.
Lemma member l groups' groups e :
  described groups e -> Within (concat groups) (at_region l (concat groups')) -> described groups' (at_env l e).
Proof. intros S%described_ok H. now apply described_ok, at_region_ok, H. Qed.
Lemma contrary groups r a b e :
  described groups e -> Sign (negation r) (concat groups) (Sub a b) -> ~ holds r (eval a e) (eval b e).
Proof. intros. now apply negation_ok, (compared_on groups). Qed.

Section Shapes.
Variables (M : list nat) (groups : list region).
Hypothesis C : ConvexSet M (concat groups).

Lemma domain_convex p q s :
  described groups p -> described groups (second M p q) -> 0 <= s <= 1 -> described groups (mix M p q s).
Proof. rewrite !described_ok. now apply between. Qed.
Lemma on_chord shape t p q s :
  Shows (on_segments shape M) (concat groups) t -> described groups p -> described groups (second M p q) -> 0 <= s <= 1 ->
  shape (exists v, among M v = true /\ p v <> q v) s (eval t p) (eval t (mix M p q s)) (eval t (second M p q)).
Proof. rewrite !described_ok. now apply shaped. Qed.
Lemma increases v t e y :
  among M v = true -> Rising v false (concat groups) t ->
  described groups e -> described groups (set v y e) -> e v <= y -> eval t e <= eval t (set v y e).
Proof.
  rewrite !described_ok. intros V Up A B [L | <-]; [| rewrite set_same; lra].
  rewrite <- (set_same v e) in A. rewrite <- (set_same v e) at 1. apply Rge_le, Up; trivial.
  intros. apply (convex_segment v _ e (e v) y); auto. intros p q s.
  assert (E : forall u, mix [v] p q u = mix M p (second [v] p q) u).
  { intros u. extensionality w. unfold mix, second. simpl. destruct (Nat.eqb_spec w v) as [-> |]; simpl; [now rewrite V |].
    destruct (among M w); ring. }
  rewrite !E. apply C.
Qed.
End Shapes.
