(* Rising along one variable, and slopes.

   A set of reals is crowded if each of its points is approached within it from the right. If a
   crowded set is cut in two, one part holds a crowded set; and a continuous function that falls
   somewhere falls all over some crowded set. So "falls on no crowded set" can be shown piece by
   piece, with nothing asked at the branch boundaries, and it makes a continuous function rise. *)
From Coq Require Import Reals QArith Lra Classical.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Terms Signs Derivatives Continuity.
Import ListNotations.
Open Scope R_scope.

Definition crowded (X : R -> Prop) :=
  (exists x, X x) /\ forall x d, X x -> 0 < d -> exists y, X y /\ x < y < x + d.
Lemma crowded_part X P :
  crowded X -> crowded (fun x => X x /\ P x) \/ exists Y, crowded Y /\ forall x, Y x -> X x /\ ~ P x.
Proof.
  intros [[x0 X0] C]. destruct (classic (forall x d, X x -> 0 < d -> exists y, (X y /\ P y) /\ x < y < x + d)) as [H | H].
  - left. split; [destruct (H x0 1) as (y & ? & _); eauto; lra | intros x d []; auto].
  - right. apply not_all_ex_not in H as [x H]. apply not_all_ex_not in H as [d H].
    assert (X x /\ 0 < d) as [Xx Pd] by tauto. exists (fun y => X y /\ x < y < x + d). repeat split; [auto | | tauto |].
    + intros y e [Xy I] Pe. destruct (C y (Rmin e (x + d - y))) as (z & Xz & Z); trivial; [apply Rmin_pos; lra |].
      exists z. pose proof (Rmin_l e (x + d - y)). pose proof (Rmin_r e (x + d - y)). repeat split; trivial; lra.
    + intros Y. apply H. intros. exists x1. tauto.
Qed.

Definition order (strict : bool) := if strict then GT else GE.

Definition slopes (v : nat) (strict : bool) : goal.
Proof.
  refine {| claim S f := forall e X rate, holds (order (negb strict)) rate 0 -> crowded X ->
              (forall x, X x -> S (set v x e)) ->
              ~ (forall x y, X x -> X y -> x < y -> f (set v y e) - f (set v x e) <= - rate * (y - x));
            moving := [] |}.
  - intros S S' f g H G e X rate Rt C I Falls. apply (G e X rate); trivial; [intros; now apply H, I |].
    intros x y Xx Xy. rewrite <- (proj2 (H _ (I _ Xx))), <- (proj2 (H _ (I _ Xy))). auto.
  - intros S P f _ A B e X rate Rt C I Falls.
    destruct (crowded_part X (fun x => P (set v x e)) C) as [H | (Y & H & J)].
    + apply (A e _ rate Rt H); [intros x []; auto | intros x y [] []; auto].
    + apply (B e _ rate Rt H); [intros x []%J; auto | intros x y []%J []%J; auto].
  - intros S f H e X rate _ [[x Xx] _] I _. apply (H _ (I x Xx)).
Defined.
Notation Slope v strict := (Shows (slopes v strict)).

Definition rises (v : nat) (strict : bool) : goal.
Proof.
  refine {| claim S f := forall e a b, a < b -> (forall x, a <= x <= b -> S (set v x e)) ->
              holds (order strict) (f (set v b e)) (f (set v a e));
            moving := [v] |}.
  - intros S S' f g H G e a b L I. rewrite (proj2 (H _ (I a ltac:(lra)))), (proj2 (H _ (I b ltac:(lra)))).
    apply G; trivial. intros. now apply H, I.
  - intros S P f Inv A B e a b L I. destruct (classic (P (set v a e))) as [Y | N]; [apply A | apply B]; trivial;
      intros x X; split; eauto using agree_set.
  - intros S f H e a b L I. destruct (H _ (I a ltac:(lra))).
Defined.
Notation Rising v strict := (Shows (rises v strict)).

Definition partial v := derivative [v] (fun _ => Num 1).
Lemma partial_ok v t e x :
  sat (smooth [v] t) (set v x e) -> is_derive (fun y => eval t (set v y e)) x (eval (partial v t) (set v x e)).
Proof.
  apply (derivative_ok [v] _ (fun y => set v y e)); auto using agree_set.
  intros u. unfold set. simpl. destruct Nat.eqb; [intros _; apply @is_derive_id | easy].
Qed.
Lemma differentiate v strict D t :
  evident D (smooth [v] t) = true -> Sign (order strict) D (partial v t) -> Slope v strict D t.
Proof.
  intros N H e X rate Rt [[x Xx] C] I Falls. specialize (H _ (I _ Xx)).
  pose proof (partial_ok _ _ _ _ (evident_ok _ _ _ N (I _ Xx))) as E%is_derive_Reals.
  destruct (E (eval (partial v t) (set v x e) + rate)) as [d Q]; [destruct strict; simpl in *; lra |].
  destruct (C x d Xx (cond_pos d)) as (y & Xy & Y). specialize (Falls x y Xx Xy (proj1 Y)).
  specialize (Q (y - x) ltac:(lra) ltac:(rewrite Rabs_pos_eq; lra)). replace (x + (y - x)) with y in Q by ring.
  apply Rabs_def2 in Q. apply Rle_div_l in Falls; lra.
Qed.

Lemma countable_level level box v strict D t :
  flat [v] box &&& evident D box = true -> Rising v true box level -> Sign EQ D level -> Slope v strict D t.
Proof.
  intros ? Up Z e X rate _ [[x Xx] C] I _. conjuncts. destruct (C x 1 Xx Rlt_0_1) as (y & Xy & L & _).
  generalize (Z _ (I _ Xx)) (Z _ (I _ Xy)) (Up e x y L). simpl. intros -> -> G.
  apply (Rgt_irrefl 0), G. intros. apply (segment v box e x y); eauto using evident_ok.
Qed.
Lemma off_point c v strict D t : Slope v strict ((Var v, NE, Num c) :: D) t -> Slope v strict D t.
Proof.
  intros H. apply (splits _ _ (fun e => e v <> number c)); [now intros e e' <-%(fun A : agree [] e e' => A v eq_refl) | exact H |].
  intros e X rate _ [[x Xx] C] I _. destruct (C x 1 Xx Rlt_0_1) as (y & Xy & L).
  destruct (I x Xx) as [A%NNPP _], (I y Xy) as [B%NNPP _]. rewrite set_here in *. lra.
Qed.

Section Falling.
Variables (g : R -> R) (a b : R).
Hypothesis C : forall x eps, a <= x <= b -> 0 < eps ->
  locally x (fun y => a <= y <= b -> Rabs (g y - g x) < eps).
Let record x := a <= x < b /\ forall y, x < y <= b -> g y < g x.

Let last_at c level : a <= c < b -> g b < level < g c ->
  exists z, c < z /\ record z /\ g z = level.
Proof.
  intros I L. set (E x := c <= x <= b /\ level <= g x).
  destruct (completeness E) as (z & Up & Least); [exists b; now intros x [] | exists c; unfold E; lra |].
  assert (c <= z) by (apply Up; unfold E; lra). assert (z <= b) by (apply Least; now intros x []).
  assert (After : forall y, z < y <= b -> g y < level).
  { intros y Y. apply Rnot_le_lt. intros G. assert (y <= z) by (apply Up; unfold E; lra). lra. }
  assert (G : level <= g z).
  { apply Rnot_lt_le. intros G. destruct (nearby _ _ (C z (level - g z) ltac:(lra) ltac:(lra))) as (d & P & N).
    enough (z <= z - d) by lra. apply Least. intros x Ex. pose proof (Up x Ex). destruct Ex. apply Rnot_lt_le. intros X.
    specialize (N x ltac:(lra) ltac:(lra)). apply Rabs_def2 in N. lra. }
  assert (z < b) by (destruct (Req_dec z b) as [-> |]; lra).
  assert (Z : g z = level).
  { apply Rle_antisym; trivial. apply Rnot_lt_le. intros M.
    destruct (nearby _ _ (C z (g z - level) ltac:(lra) ltac:(lra))) as (d & P & N). set (y := Rmin b (z + d / 2)).
    assert (z < y <= b /\ y < z + d) by (unfold y, Rmin; destruct Rle_dec; lra).
    specialize (N y ltac:(lra) ltac:(lra)). apply Rabs_def2 in N. specialize (After y). lra. }
  exists z. split; [destruct (Req_dec z c) as [-> |]; lra |]. unfold record. rewrite Z. repeat split; trivial. lra.
Qed.

Lemma falls_somewhere : a < b -> g b < g a -> exists X, crowded X /\ forall x, X x -> record x.
Proof.
  intros L F. exists record. split; trivial. split.
  { destruct (last_at a ((g a + g b) / 2)) as (z & _ & Z & _); eauto; lra. }
  (* The records to the right of x take every level just below g x, so the first of them is x. *)
  intros x d [I Rx] P. set (E u := x < u /\ forall z, record z -> x < z -> u <= z).
  apply NNPP. intros None. set (c := Rmin (x + d) b).
  assert (Ic : x < c <= b /\ c <= x + d) by (unfold c, Rmin; destruct Rle_dec; lra).
  set (clamp y := Rmax c (Rmin y b)).
  assert (K : forall y, c <= clamp y <= b /\ (c <= y <= b -> clamp y = y) /\ forall u, Rabs (clamp u - clamp y) <= Rabs (u - y)).
  { intros y. unfold clamp, Rmax, Rmin, Rabs. repeat split; intros; repeat destruct Rle_dec; repeat destruct Rcase_abs; lra. }
  destruct (continuity_ab_maj (fun y => g (clamp y)) c b) as (m & Top & Im); [lra | |].
  { intros y _. apply continuity_pt_locally. intros eps. destruct (K y) as (J & _ & Short).
    destruct (C (clamp y) eps ltac:(lra) (cond_pos eps)) as [r N]. exists r. intros u U.
    apply N; [exact (Rle_lt_trans _ _ _ (Short u) U) | destruct (K u); lra]. }
  assert (Tops : forall y, c <= y <= b -> g y <= g m).
  { intros y Y. specialize (Top y Y). now rewrite (proj1 (proj2 (K y))), (proj1 (proj2 (K m))) in Top. }
  pose proof (Rx m ltac:(lra)). pose proof (Tops b ltac:(lra)).
  destruct (last_at x ((g m + g x) / 2)) as (z & Z & Rz & G); [lra .. |].
  apply None. exists z. split; trivial. specialize (Tops z). destruct Rz. lra.
Qed.
End Falling.

Lemma slope v strict D t : Continuous [v] D t -> Slope v strict D t -> Rising v strict D t.
Proof.
  intros C S e. set (f x := eval t (set v x e)).
  assert (Weak : forall a b, a < b -> (forall x, a <= x <= b -> sat D (set v x e)) -> f a <= f b).
  { intros a b L I. apply Rnot_lt_le. intros F. set (rate := (f a - f b) / (b - a) / 2).
    assert (E : rate * (b - a) = (f a - f b) / 2) by (unfold rate; field; lra). assert (P : 0 < rate) by nra. clearbody rate.
    destruct (falls_somewhere (fun x => f x + rate * x) a b) as (X & Cr & H); [| lra .. |].
    - intros x eps X Pe. assert (Half : 0 < eps / 2) by lra.
      generalize (filter_and _ _ (along_variable v D t e x _ C (I x X) Half)
                                 (locally_ball x (mkposreal _ (Rdiv_lt_0_compat _ _ Half P)))). apply filter_imp.
      intros y [A B] Y%I%A%Rabs_def2. change (Rabs (y - x) < eps / 2 / rate) in B. apply Rlt_div_r in B; trivial.
      pose proof (Rle_abs (y - x)). pose proof (Rabs_maj2 (y - x)). fold (f x) (f y) in Y. apply Rabs_def1; nra.
    - apply (S e X rate); trivial; [destruct strict; simpl; lra | intros x []%H; apply I; lra |].
      intros x y [_ Rx]%H [Y _]%H ?. specialize (Rx y). fold (f x) (f y). lra. }
  intros a b L I. fold (f a) (f b). destruct strict; [| now apply Rle_ge, Weak]. apply Rnot_le_lt. intros F.
  assert (W : forall x y, a <= x -> x < y -> y <= b -> f x <= f y) by (intros; apply Weak; trivial; intros; apply I; lra).
  apply (S e (fun x => a < x < b) 0); [simpl; lra | split | intros; apply I; lra |].
  - exists ((a + b) / 2). lra.
  - intros x d X P. exists (Rmin ((x + b) / 2) (x + d / 2)). unfold Rmin. destruct Rle_dec; lra.
  - intros x y X Y _. fold (f x) (f y). pose proof (W a x). pose proof (W y b). lra.
Qed.

Lemma ordered v strict box t e a b :
  flat [v] box = true -> Rising v strict box t -> sat box (set v a e) -> sat box (set v b e) ->
  a < b -> holds (order strict) (eval t (set v b e)) (eval t (set v a e)).
Proof. intros F Up A B L. apply Up; trivial. intros. apply (segment v box e a b); auto. Qed.

Definition bent (up : bool) t := if up then t else Un Opp t.
Lemma bent_ok up t e : eval (bent up t) e = if up then eval t e else - eval t e.
Proof. now destruct up. Qed.

(* t is at least its value at v = c, if it grows as v leaves c, to the right or to the left. *)
Lemma face (right : bool) v c box strict away D t :
  flat [v] box &&& evident D box &&& evident D (put_region v c box) &&& implies (order strict) (order away) = true ->
  Sign (order away) D (bent right (Sub (Var v) c)) -> Rising v strict box (bent right t) ->
  Sign (order away) D (Sub t (put v c t)).
Proof.
  intros ? L Up e S. conjuncts. apply holds_gap. rewrite put_ok. specialize (L e S). rewrite bent_ok in L. simpl in L.
  pose proof (evident_ok _ _ _ H2 S) as A. pose proof (evident_ok _ _ _ H1 S) as B%put_region_ok.
  rewrite <- (set_same v e) in A. rewrite <- (set_same v e) at 1.
  generalize (ordered _ _ _ _ _ _ _ H Up A B) (ordered _ _ _ _ _ _ _ H Up B A). rewrite !bent_ok.
  fold eval.
  destruct (Req_dec (e v) (eval c e)) as [E |]; [rewrite E in * |]; destruct right, away, strict; try discriminate; simpl in *; lra.
Qed.
