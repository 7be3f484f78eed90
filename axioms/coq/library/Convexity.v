(* Convexity on each segment of a region along which only the variables in M move. *)
From Coq Require Import Reals QArith Lra Lia Classical FunctionalExtensionality.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Terms Signs Derivatives Continuity Order.
Import ListNotations.
Open Scope R_scope.

(* `shape moved s left middle right` relates the values at 0, s and 1 of a segment. *)
Definition on_segments (shape : Prop -> R -> R -> R -> R -> Prop) (M : list nat) : goal.
Proof.
  refine {| claim S f := forall p q s, (forall u, 0 <= u <= 1 -> S (mix M p q u)) -> 0 <= s <= 1 ->
              shape (exists v, among M v = true /\ p v <> q v) s (f (mix M p q 0)) (f (mix M p q s)) (f (mix M p q 1));
            moving := M |}.
  - intros S S' f g H G p q s I X. rewrite !(fun u U => proj2 (H _ (I u U))) by lra. apply G; trivial. intros. now apply H, I.
  - intros S P f Inv A B p q s I X. destruct (classic (P (mix M p q 0))) as [Y | N]; [apply A | apply B]; trivial;
      intros u U; split; eauto using agree_mix.
  - intros S f H p q s I X. destruct (H _ (I s X)).
Defined.
Definition below_chord (_ : Prop) s l m r := m <= (1 - s) * l + s * r.
Notation Convex M := (Shows (on_segments below_chord M)).

Lemma by_affinity M D t : affine M t = true -> Convex M D t.
Proof. intros H p q s _ _. right. now apply affine_ok. Qed.
Lemma convex_sum M D a b : Convex M D a -> Convex M D b -> Convex M D (Add a b).
Proof. intros A B p q s I S. generalize (A p q s I S) (B p q s I S). unfold below_chord. simpl. lra. Qed.
Lemma convex_max M D a b : Convex M D a -> Convex M D b -> Convex M D (Max a b).
Proof.
  intros A B p q s I S. generalize (A p q s I S) (B p q s I S). unfold below_chord. simpl.
  unfold Rmax. repeat destruct Rle_dec; nra.
Qed.
Lemma convex_multiple M D a b : fixed M a = true -> Sign GE D a -> Convex M D b -> Convex M D (Mul a b).
Proof.
  intros F A B p q s I S. generalize (A _ (I s S)) (B p q s I S). unfold below_chord. simpl.
  rewrite (fixed_ok _ _ _ _ F (agree_mix M p q 0 s)), (fixed_ok _ _ _ _ F (agree_mix M p q 1 s)). nra.
Qed.

(* Variable v + N stands for the direction in which v moves. *)
Definition directions N M := map (fun v => (v + N)%nat) M.
Definition along N M := derivative M (fun v => Var (v + N)).
Definition apart N M D t :=
  forallb (fun v => negb (among M v)) (directions N M) &&& fixed_region (directions N M) D &&& fixed (directions N M) t.
Lemma among_in M v : among M v = true <-> In v M.
Proof.
  unfold among. rewrite existsb_exists. split; [now intros (u & ? & ->%Nat.eqb_eq) | eauto using Nat.eqb_refl].
Qed.

(* A segment, with its direction in the variables for that. *)
Lemma directed N M D t p q :
  apart N M D t = true -> (forall u, 0 <= u <= 1 -> sat D (mix M p q u)) ->
  exists path : R -> env,
    (forall a u, fixed (directions N M) a = true -> eval a (mix M p q u) = eval a (path u)) /\
    (forall u, 0 <= u <= 1 -> sat D (path u)) /\
    (forall u v, among M v = true -> path u (v + N)%nat = q v - p v) /\
    forall a, (forall e, sat D e -> sat (smooth M a) e) -> forall u, 0 <= u <= 1 ->
      is_derive (fun u => eval a (path u)) u (eval (along N M a) (path u)).
Proof.
  unfold apart. intros ? I. conjuncts.
  set (path u v := if among (directions N M) v then q (v - N)%nat - p (v - N)%nat else mix M p q u v).
  assert (A : forall u, agree (directions N M) (mix M p q u) (path u)) by (intros u v E; unfold path; now rewrite E).
  assert (In : forall u, 0 <= u <= 1 -> sat D (path u)) by eauto using fixed_region_ok.
  assert (Dir : forall u v, among M v = true -> path u (v + N)%nat = q v - p v).
  { intros u v V%among_in. unfold path. rewrite (proj2 (among_in _ _)), Nat.add_sub; trivial. now apply (in_map (fun v => v + N)%nat). }
  exists path. repeat (split; [solve [eauto using fixed_ok] |]). intros a E u U. apply derivative_ok; eauto using evident_ok.
  - intros u' v V. unfold path, mix. now rewrite V.
  - intros v V. cbn [eval]. rewrite Dir; trivial. unfold path, mix. rewrite V. destruct (among (directions N M) v) eqn:W.
    + apply among_in, (proj1 (forallb_forall _ _) H) in W. now rewrite V in W.
    + auto_derive; trivial; ring.
Qed.

(* The gap to the chord has the sign of the second derivative somewhere on the segment. *)
Lemma second_order N M D t p q s :
  apart N M D t &&& evident D (smooth M t) &&& evident D (smooth M (along N M t)) = true ->
  (forall u, 0 <= u <= 1 -> sat D (mix M p q u)) -> 0 < s < 1 ->
  exists e k, sat D e /\ (forall v, among M v = true -> e (v + N)%nat = q v - p v) /\ 0 < k /\
    (1 - s) * eval t (mix M p q 0) + s * eval t (mix M p q 1) - eval t (mix M p q s) = k * eval (along N M (along N M t)) e.
Proof.
  intros [[Apart ?]%andb_prop ?]%andb_prop I S. destruct (directed N M D t p q Apart I) as (path & Same & In & Dir & Der).
  apply andb_prop in Apart as [_ Free]. rewrite !(fun u => Same t u Free).
  destruct (mean_value (fun u => eval t (path u)) (fun u => eval (along N M t) (path u)) 0 s) as (c & Ec & C);
    [lra | intros; apply Der; eauto using evident_ok; lra |].
  destruct (mean_value (fun u => eval t (path u)) (fun u => eval (along N M t) (path u)) s 1) as (d & Ed & Dd);
    [lra | intros; apply Der; eauto using evident_ok; lra |].
  destruct (mean_value (fun u => eval (along N M t) (path u)) (fun u => eval (along N M (along N M t)) (path u)) c d)
    as (m & Em & Mm); [lra | intros; apply Der; eauto using evident_ok; lra |].
  exists (path m), (s * (1 - s) * (d - c)). split; [apply In; lra |]. split; [apply Dir |].
  split; [repeat apply Rmult_lt_0_compat; lra |].
  apply (f_equal (Rmult (1 - s))) in Ec. apply (f_equal (Rmult s)) in Ed. apply (f_equal (Rmult (s * (1 - s)))) in Em. lra.
Qed.
Lemma curvature N M D t :
  apart N M D t &&& evident D (smooth M t) &&& evident D (smooth M (along N M t)) = true ->
  Sign GE D (along N M (along N M t)) -> Convex M D t.
Proof.
  intros H P p q s I [[A | <-] [B | E]]; unfold below_chord; try (subst; lra).
  destruct (second_order N M D t p q s) as (e & k & S%P & _ & K & E); auto. simpl in S. nra.
Qed.

(* Walls are inequalities that bound a convex set. By continuity it is enough to look strictly inside
   them, at segments that are shifted toward a centre there. *)
Definition beyond (f : fact) := match f with (a, (GE | GT), b) => Sub b a | (a, _, b) => Sub a b end.
Definition opened (f : fact) : fact := match f with (a, (GE | GT), b) => (a, GT, b) | (a, _, b) => (a, LT, b) end.
Definition is_wall (f : fact) := match f with (_, (EQ | NE), _) => false | _ => true end.
Lemma inside_walls walls centre box M D t :
  flat M box &&& forallb is_wall walls &&& forallb (fun '(v, _) => among M v) centre
  &&& evident D (walls ++ box) &&& evident D (put_all_region centre (map opened walls ++ box)) = true ->
  Forall (fun f => Convex M box (beyond f)) walls -> Continuous M (walls ++ box) t ->
  Convex M (map opened walls ++ box) t -> Convex M D t.
Proof.
  intros ? Bent C G p q s I S. conjuncts. apply polyhedron in H. set (c := moved centre (mix M p q s)).
  assert (Centre : sat (map opened walls ++ box) c) by (apply put_all_region_ok, (evident_ok D); auto).
  set (shift k e := mix M e c k).
  assert (Mix : forall k u, mix M (shift k p) (shift k q) u = shift k (mix M p q u))
    by (intros; extensionality w; unfold shift, mix; destruct among; ring).
  assert (Zero : forall e, shift 0 e = e) by (intros; extensionality w; unfold shift, mix; destruct among; ring).
  assert (One : forall u, shift 1 (mix M p q u) = c).
  { intros. extensionality w. unfold shift, mix at 1. destruct among eqn:W; [ring |].
    rewrite (agree_mix M p q u s w W). now apply (agree_moved M). }
  assert (In : forall k u, 0 < k <= 1 -> 0 <= u <= 1 ->
                 sat (map opened walls ++ box) (shift k (mix M p q u)) /\ sat (walls ++ box) (shift k (mix M p q u))).
  { intros k u K U%I%(evident_ok _ _ _ H1). specialize (One u). specialize (Zero (mix M p q u)). unfold shift in *.
    rewrite !sat_app in *. destruct U as [U B], Centre as [V B'].
    assert (Box : forall j, 0 <= j <= 1 -> sat box (mix M (mix M p q u) c j)) by (intros; apply H; congruence).
    pose proof (Box k ltac:(lra)). clear - Bent U V H3 One Zero Box K H4.
    induction Bent as [| [[a r] b] rest W]; [easy |]. cbn [forallb map sat] in *. conjuncts.
    specialize (W _ _ k Box ltac:(lra)). unfold below_chord in W. rewrite One, Zero in W.
    destruct U as [U ?], V as [V ?], IHBent as [[] []]; trivial.
    enough (meets (mix M (mix M p q u) c k) (opened (a, r, b))) by (destruct r; try easy; simpl in *; repeat split; trivial; lra).
    clear - U V W K H. destruct r; try easy; simpl in *; nra. }
  apply le_epsilon. intros eps P.
  assert (Near : forall u, 0 <= u <= 1 -> locally 0 (fun k => 0 < k <= 1 ->
                   Rabs (eval t (shift k (mix M p q u)) - eval t (mix M p q u)) < eps / 2)).
  { intros u U. eapply filter_imp; [| apply (along_path M _ t (fun k => shift k (mix M p q u)) 0 (eps / 2) C); try lra].
    - intros k N K. rewrite Zero in N. now apply N, In.
    - intros. apply agree_mix.
    - intros w. unfold shift, mix at 1. destruct among; apply @ex_derive_continuous; now auto_derive.
    - rewrite Zero. eauto using evident_ok. }
  assert (0 <= 0 <= 1 /\ 0 <= 1 <= 1) as [Start End] by lra.
  destruct (nearby _ _ (both _ _ _ (Near s S) (both _ _ _ (Near 0 Start) (Near 1 End)))) as (d & Pd & N).
  assert (exists k, 0 < k <= 1 /\ k < d) as (k & K & ?) by (exists (Rmin 1 (d / 2)); unfold Rmin; destruct Rle_dec; lra).
  destruct (N k ltac:(lra)) as (A & B & E). apply Rabs_def2 in A, B, E; trivial.
  specialize (G (shift k p) (shift k q) s ltac:(intros; rewrite Mix; now apply In) S). unfold below_chord in G. rewrite !Mix in G. nra.
Qed.

Lemma jointly more M D t : Convex (more ++ M) D t -> Convex M D t.
Proof.
  intros H p q s. set (q' v := if among M v then q v else p v).
  assert (E : forall u, mix M p q u = mix (more ++ M) p q' u).
  { intros u. extensionality v. unfold mix, q', among. rewrite existsb_app. destruct (existsb _ M), (existsb _ more); simpl; ring. }
  intros I. unfold below_chord. rewrite !E. apply H. intros. rewrite <- E. auto.
Qed.

(* A term that is concave in v keeps a sign between two places at which it has it. *)
Lemma concave_between v a b box strict D t :
  flat [v] box &&& evident D (put_region v a box) &&& evident D (put_region v b box) = true ->
  Sign GE D (Sub (Var v) a) -> Sign GE D (Sub b (Var v)) ->
  Sign (order strict) D (put v a t) -> Sign (order strict) D (put v b t) ->
  Convex [v] box (Un Opp t) -> Sign (order strict) D t.
Proof.
  intros [[F A]%andb_prop B]%andb_prop Low High L R G e S.
  generalize (Low e S) (High e S) (L e S) (R e S). rewrite !put_ok. cbn [eval apply1 apply2 holds].
  apply (evident_ok _ _ e), put_region_ok in A, B; trivial. set (x := eval a e) in *. set (y := eval b e) in *. intros X Y.
  assert (exists s, 0 <= s <= 1 /\ e v = (1 - s) * x + s * y) as (s & U & E).
  { destruct (Req_dec x y); [exists 0; lra | exists ((e v - x) / (y - x))].
    split; [split; [apply Rdiv_le_0_compat | apply Rle_div_l] | field]; lra. }
  specialize (G (set v x e) (set v y e) s). lapply G.
  - intros C. specialize (C U). unfold below_chord in C. rewrite !mix_set, <- E, set_same in C.
    replace ((1 - 0) * x + 0 * y) with x in C by ring. replace ((1 - 1) * x + 1 * y) with y in C by ring.
    simpl in C. clear - C U. destruct strict, U as [[| <-]]; simpl; nra.
  - intros u V. rewrite mix_set. apply (segment v box e x y); trivial. left. nra.
Qed.

Lemma mix_mix M p q a b u : mix M (mix M p q a) (mix M p q b) u = mix M p q ((1 - u) * a + u * b).
Proof. extensionality v. unfold mix. destruct among; ring. Qed.

(* t is convex on either side of a flat branch boundary, and near it lies above a convex term that it touches. *)
Lemma glue guard reach under M D t :
  affine M guard &&& fixed M reach &&& evident D [(reach, GT, Nought)] = true ->
  let strip := (Add guard reach, GE, Nought) :: (Sub guard reach, LE, Nought) :: D in
  Equal ((guard, EQ, Nought) :: D) t under -> Sign GE strip (Sub t under) -> Convex M strip under ->
  Convex M ((guard, LE, Nought) :: D) t -> Convex M ((guard, GE, Nought) :: D) t -> Convex M D t.
Proof.
  intros [[Flat Still]%andb_prop Pos]%andb_prop strip Touch Over Under Left Right p q s I S. unfold below_chord.
  set (f u := eval t (mix M p q u)). fold (f 0) (f s) (f 1).
  pose proof (fun u => affine_ok M p q u guard Flat) as L.
  set (l := eval guard (mix M p q 0)) in *. set (r := eval guard (mix M p q 1)) in *. clearbody l r.
  assert (Part : forall D' g a b u, Convex M D' g -> (forall k, 0 <= k <= 1 -> sat D' (mix M p q ((1 - k) * a + k * b))) -> 0 <= u <= 1 ->
    eval g (mix M p q ((1 - u) * a + u * b)) <= (1 - u) * eval g (mix M p q a) + u * eval g (mix M p q b)).
  { intros D' g a b u G In U. specialize (G (mix M p q a) (mix M p q b) u ltac:(intros; rewrite mix_mix; auto) U).
    unfold below_chord in G. rewrite !mix_mix in G.
    now replace ((1 - 0) * a + 0 * b) with a in G by ring; replace ((1 - 1) * a + 1 * b) with b in G by ring. }
  assert (Side : forall a b u, 0 <= a <= 1 -> 0 <= b <= 1 -> 0 <= u <= 1 ->
    0 <= ((1 - a) * l + a * r) * ((1 - b) * l + b * r) -> f ((1 - u) * a + u * b) <= (1 - u) * f a + u * f b).
  { intros a b u A B U Same.
    assert (E : forall k, eval guard (mix M p q ((1 - k) * a + k * b)) = (1 - k) * ((1 - a) * l + a * r) + k * ((1 - b) * l + b * r))
      by (intros; rewrite L; ring).
    set (x := (1 - a) * l + a * r) in *. set (y := (1 - b) * l + b * r) in *. clearbody x y.
    assert (x <= 0 /\ y <= 0 \/ 0 <= x /\ 0 <= y) as [|] by (clear - Same; nra);
      [apply (Part _ _ _ _ _ Left) | apply (Part _ _ _ _ _ Right)]; trivial; intros k K;
      (split; [simpl; rewrite E | apply I]); clear - A B K H; nra. }
  destruct (Rle_dec 0 (l * r)) as [| Cross].
  { generalize (Side 0 1 s). replace ((1 - s) * 0 + s * 1) with s by ring. lra. }
  assert (exists z, 0 < z < 1 /\ (1 - z) * l + z * r = 0) as (z & Z & Zero).
  { exists (l / (l - r)). assert (E : l / (l - r) * (l - r) = l) by (field; nra). revert E. generalize (l / (l - r)).
    clear - Cross. intros z E.
    assert (l < 0 < r \/ r < 0 < l) as [|] by (destruct (Rtotal_order l 0) as [| [|]]; [left | exfalso | right]; nra);
      repeat split; nra. }
  assert (Middle : f z <= (1 - z) * f 0 + z * f 1).
  { destruct (evident_ok _ _ _ Pos (I s S)) as [W _]. simpl in W.
    pose proof (fun u => fixed_ok M reach _ _ Still (agree_mix M p q u s)) as Reach. set (w := eval reach (mix M p q s)) in *.
    assert (exists k, 0 < k <= 1 /\ - w <= k * l <= w /\ - w <= k * r <= w) as (k & K & Kl & Kr).
    { set (big := w + Rabs l + Rabs r). exists (w / big).
      assert (B : w <= big /\ - big <= l <= big /\ - big <= r <= big) by (unfold big, Rabs; repeat destruct Rcase_abs; lra).
      assert (E : w / big * big = w) by (field; lra). revert E. generalize (w / big). clear - B W. intros k E.
      assert (0 < k) by nra. repeat split; nra. }
    set (a := (1 - k) * z + k * 0). set (b := (1 - k) * z + k * 1).
    assert (In : forall u, 0 <= u <= 1 -> sat strip (mix M p q ((1 - u) * a + u * b))).
    { intros u U. assert (E : eval guard (mix M p q ((1 - u) * a + u * b)) = (1 - k) * ((1 - z) * l + z * r) + (1 - u) * (k * l) + u * (k * r))
        by (rewrite L; unfold a, b; ring).
      assert (0 <= a <= 1 /\ 0 <= b <= 1) as Ab by (unfold a, b; clear - K Z; nra).
      repeat split; [simpl; rewrite E, Zero, Reach .. | apply I]; clear - U Kl Kr Ab; nra. }
    pose proof (Part _ _ a b z Under In ltac:(lra)) as U. replace ((1 - z) * a + z * b) with z in U by (unfold a, b; ring).
    rewrite <- (compares _ _ _ _ (mix M p q z) Touch) in U by (split; [simpl; now rewrite L | apply I; lra]).
    pose proof (compares _ _ _ _ _ Over (In 0 ltac:(lra))) as A. replace ((1 - 0) * a + 0 * b) with a in A by ring.
    pose proof (compares _ _ _ _ _ Over (In 1 ltac:(lra))) as B. replace ((1 - 1) * a + 1 * b) with b in B by ring.
    assert (Fa : f a <= (1 - k) * f z + k * f 0) by (apply Side; rewrite ?Zero; lra).
    assert (Fb : f b <= (1 - k) * f z + k * f 1) by (apply Side; rewrite ?Zero; lra).
    cbn [holds] in A, B. fold (f z) in U. fold (f a) in A. fold (f b) in B.
    assert (N : f z <= (1 - z) * f a + z * f b) by (clear - U A B Z; nra).
    apply (Rmult_le_reg_l k); [lra | clear - N Fa Fb Z; nra]. }
  assert (exists u c, 0 <= u <= 1 /\ (c = 0 \/ c = 1) /\ s = (1 - u) * z + u * c) as (u & c & U & C & ->).
  { destruct (Rle_dec s z); [exists ((z - s) / z), 0 | exists ((s - z) / (1 - z)), 1];
      (split; [split; [apply Rdiv_le_0_compat | apply Rle_div_l]; lra | split; [auto | field; lra]]). }
  eapply Rle_trans; [apply Side; rewrite ?Zero; lra |]. clear - Middle U C. destruct C; subst; nra.
Qed.

Lemma mix_with v M p q a b s : mix (v :: M) (set v a p) (set v b q) s = set v ((1 - s) * a + s * b) (mix M p q s).
Proof. extensionality u. unfold mix, set. simpl. now destruct Nat.eqb. Qed.

(* h (u), where h is convex on `box` in v and M together. The chord of u must stay in the box. *)
Lemma composition v u box h M D p q s :
  flat (v :: M) box &&& evident D (put_region v u box) = true -> Convex (v :: M) box h ->
  (forall k, 0 <= k <= 1 -> sat D (mix M p q k)) -> 0 <= s <= 1 ->
  let chord := set v ((1 - s) * eval u (mix M p q 0) + s * eval u (mix M p q 1)) (mix M p q s) in
  sat box chord /\ eval h chord <= (1 - s) * eval (put v u h) (mix M p q 0) + s * eval (put v u h) (mix M p q 1).
Proof.
  intros ? G I S. conjuncts. apply polyhedron in H. cbv zeta. rewrite !put_ok.
  set (a := eval u (mix M p q 0)). set (b := eval u (mix M p q 1)).
  assert (A : mix (v :: M) (set v a p) (set v b q) 0 = set v a (mix M p q 0)) by (rewrite mix_with; f_equal; ring).
  assert (B : mix (v :: M) (set v a p) (set v b q) 1 = set v b (mix M p q 1)) by (rewrite mix_with; f_equal; ring).
  assert (In : forall k, 0 <= k <= 1 -> sat box (mix (v :: M) (set v a p) (set v b q) k)).
  { intros. apply H; rewrite ?A, ?B; trivial; apply put_region_ok, (evident_ok D), I; trivial; lra. }
  rewrite <- mix_with, <- A, <- B. split; [auto | now apply G].
Qed.
Lemma compose_affine v u box h M D :
  flat (v :: M) box &&& evident D (put_region v u box) = true -> affine M u = true ->
  Convex (v :: M) box h -> Convex M D (put v u h).
Proof.
  intros H A G p q s I S. unfold below_chord. rewrite put_ok, (affine_ok _ _ _ _ _ A).
  now apply (composition v u box h M D).
Qed.
Lemma compose up v u box h M D :
  flat (v :: M) box &&& evident D (put_region v u box) = true -> flat [v] box = true ->
  Convex M D (bent up u) -> Rising v false box (bent up h) -> Convex (v :: M) box h -> Convex M D (put v u h).
Proof.
  intros H F U Up G p q s I S. destruct (composition v u box h M D p q s H G I S) as [In L].
  eapply Rle_trans, L. specialize (U p q s I S). rewrite put_ok. conjuncts.
  pose proof (evident_ok _ _ _ H0 (I s S)) as At%put_region_ok. unfold below_chord in U.
  set (y := _ + _) in In |- *. set (x := eval u (mix M p q s)) in *. destruct (Req_dec x y) as [-> |]; [lra |].
  destruct up; [specialize (Up (mix M p q s) x y) | specialize (Up (mix M p q s) y x)]; simpl in U, Up; fold x in U;
    (lapply Up; [intros Q; lapply Q; [lra |] | unfold y in *; lra]); intros; apply (segment v box _ x y); auto.
Qed.

(* The form in which a theorem uses these goals: q gives the second point's moving coordinates. *)
Definition second M (p q : env) : env := fun v => if among M v then q v else p v.
Lemma mix_0 M p q : mix M p q 0 = p.
Proof. extensionality v. unfold mix. destruct among; ring. Qed.
Lemma mix_1 M p q : mix M p q 1 = second M p q.
Proof. extensionality v. unfold mix, second. destruct among; ring. Qed.
Lemma between M D p q s : ConvexSet M D -> sat D p -> sat D (second M p q) -> 0 <= s <= 1 -> sat D (mix M p q s).
Proof. intros H A B. apply H; now rewrite ?mix_0, ?mix_1. Qed.
Lemma shaped shape M D t p q s :
  ConvexSet M D -> Shows (on_segments shape M) D t -> sat D p -> sat D (second M p q) -> 0 <= s <= 1 ->
  shape (exists v, among M v = true /\ p v <> q v) s (eval t p) (eval t (mix M p q s)) (eval t (second M p q)).
Proof.
  intros C H A B S. specialize (H p q s (fun u => between M D p q u C A B) S). now rewrite mix_0, mix_1 in H.
Qed.
