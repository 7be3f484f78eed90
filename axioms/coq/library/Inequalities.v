(* Changes of variables, powers, and the inequalities of Jensen and of the mean value. *)
From Coq Require Import Reals QArith Lra Lia FunctionalExtensionality.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Definitions Intervals Series Terms Signs Derivatives Continuity Order Convexity Quasiconvexity.
Import ListNotations.
Open Scope R_scope.

Lemma instances l D' t r D : evident D (put_all_region l D') = true -> Sign r D' t -> Sign r D (put_all l t).
Proof. intros H G e S%(evident_ok _ _ _ H)%put_all_region_ok. rewrite put_all_ok. now apply G. Qed.

(* Each variable equals its value, which may therefore stand for it. *)
Lemma solved l known r D t :
  evident D (map (fun '(v, u) => (Sub (Var v) u, EQ, Nought)) l) &&& evident D known = true ->
  Sign r (put_all_region l known ++ D) (put_all l t) -> Sign r D t.
Proof.
  intros [H K]%andb_prop G e S. apply (evident_ok _ _ e) in H, K; trivial. assert (E : moved l e = e).
  { extensionality v. unfold moved. clear G. induction l as [| [w u]]; trivial. simpl in *. destruct (Nat.eqb_spec v w) as [-> |]; [lra | tauto]. }
  rewrite <- E, <- put_all_ok. apply G, sat_app. now rewrite put_all_region_ok, E.
Qed.

Lemma equally v u t r D :
  evident D [(Sub (Var v) u, EQ, Nought); (t, r, Nought)] = true -> Sign r D (put v u t).
Proof.
  intros H e (E & T & _)%(evident_ok _ _ _ H). simpl in E. rewrite put_ok. replace (eval u e) with (e v) by lra. now rewrite set_same.
Qed.

Lemma pow_rising n x y : Nat.odd (S n) = true \/ 0 <= x -> x < y -> x ^ S n < y ^ S n.
Proof.
  assert (P : forall x y, 0 <= x < y -> x ^ S n < y ^ S n).
  { clear. intros x y H. induction n; [lra |]. pose proof (pow_le x (S n) (proj1 H)). change (x * x ^ S n < y * y ^ S n). nra. }
  intros [[k E]%Nat.odd_spec |] L; auto. destruct (Rle_dec 0 x); auto.
  assert (O : forall z, (- z) ^ S n = - z ^ S n) by (intros; rewrite E, !pow_add, !pow_mult; replace ((- z) ^ 2) with (z ^ 2); ring).
  generalize (P (- y) (- x)) (P 0 y) (P 0 (- x)). rewrite !O, pow_i by lia. lra.
Qed.
Lemma powers n a b r D :
  Nat.odd (S n) ||| evident D match r with GE | GT => [(a, GE, Nought)] | LE | LT => [(b, GE, Nought)]
                                     | EQ => [(a, GE, Nought); (b, GE, Nought)] | NE => [] end = true ->
  Sign r D (Sub (Un (Pow (S n)) a) (Un (Pow (S n)) b)) -> Sign r D (Sub a b).
Proof.
  intros H G e In. generalize (G e In) (pow_rising n (eval a e) (eval b e)) (pow_rising n (eval b e) (eval a e)).
  cbn [eval apply1 apply2]. apply Bool.orb_prop in H as [H | H]; [| apply (evident_ok _ _ e) in H; trivial];
    (destruct (Rtotal_order (eval a e) (eval b e)) as [| [E |]]; [| rewrite E |]); destruct r; cbn - [pow Nat.odd] in *; intuition lra.
Qed.

Definition weighted (f : term -> term) := fold_right (fun '(w, u) t => Add (Mul w (f u)) t) Nought.
Lemma jensen v h box pairs D :
  let total := weighted (fun _ => Num 1) pairs in
  flat [v] box &&& evident D [(total, GT, Nought)]
  &&& forallb (fun '(w, u) => evident D ((w, GE, Nought) :: put_region v u box)) pairs = true ->
  Convex [v] box h ->
  Sign GE D (Sub (weighted (fun u => put v u h) pairs) (Mul total (put v (Mul (weighted (fun u => u) pairs) (Un Inv total)) h))).
Proof.
  intros total [[F P]%andb_prop H]%andb_prop C e S. apply (evident_ok _ _ e) in P as [P _]; trivial. simpl in P.
  set (sum f l := eval (weighted f l) e). set (g x := eval h (set v x e)).
  assert (G : 0 = sum (fun _ => Num 1) pairs /\ 0 = sum (fun u => u) pairs /\ 0 = sum (fun u => put v u h) pairs \/
              0 < sum (fun _ => Num 1) pairs /\ exists m, sat box (set v m e) /\
              sum (fun u => u) pairs = sum (fun _ => Num 1) pairs * m /\ sum (fun _ => Num 1) pairs * g m <= sum (fun u => put v u h) pairs).
  { clear total P. induction pairs as [| [w u] rest IH]; [now left |]. cbn [forallb] in H. apply andb_prop in H as [H G%IH]. clear IH.
    apply (evident_ok _ _ e) in H as [W U%put_region_ok]; trivial. simpl in W.
    assert (Step : forall f, sum f ((w, u) :: rest) = eval w e * eval (f u) e + sum f rest) by reflexivity.
    rewrite !Step, put_ok. fold (g (eval u e)). change (eval (Num 1) e) with 1. clear Step.
    destruct W as [W | ->]; [right | now rewrite !Rmult_0_l, !Rplus_0_l].
    destruct G as [(<- & <- & <-) | (T & m & In & -> & L)]; (split; [lra |]); [exists (eval u e); split; trivial; lra |].
    set (k := sum _ rest) in *. assert (exists s, 0 <= s <= 1 /\ s * (eval w e + k) = eval w e) as (s & I & E).
    { exists (eval w e / (eval w e + k)). split; [split; [apply Rdiv_le_0_compat | apply Rle_div_l] | field]; lra. }
    assert (Line : forall j, 0 <= j <= 1 -> sat box (mix [v] (set v m e) (set v (eval u e) e) j)).
    { intros. rewrite mix_set. apply (segment v box e m (eval u e)); trivial. destruct (Rle_dec m (eval u e)); [left | right]; nra. }
    specialize (C _ _ s Line I). specialize (Line s I). unfold below_chord in C. rewrite !mix_set in *.
    replace ((1 - 0) * m + 0 * eval u e) with m in C by ring. replace ((1 - 1) * m + 1 * eval u e) with (eval u e) in C by ring.
    exists ((1 - s) * m + s * eval u e). split; trivial. apply (Rmult_le_compat_l (eval w e + k)) in C; [| lra].
    pose proof (f_equal (fun z => z * (eval u e - m)) E). pose proof (f_equal (fun z => z * (g (eval u e) - g m)) E). unfold g in *. lra. }
  unfold sum, g in G. fold total in G. destruct G as [| (_ & m & _ & E & L)]; [lra |].
  cbn [eval apply1 apply2 holds]. rewrite put_ok. cbn [eval apply1 apply2]. rewrite E. replace (_ * m * _) with m by (field; lra). lra.
Qed.

Definition squares (f : nat -> term) := fold_right (fun v t => Add (Un (Pow 2) (f v)) t) Nought.
Lemma lipschitz N other m box f M D :
  apart N M box f &&& forallb (fun '(v, _) => among M v) other &&& fixed M m &&& fixed (directions N M) m
  &&& evident D ((m, GE, Nought) :: box ++ put_all_region other box) = true ->
  ConvexSet M box -> Within box (smooth M f) ->
  Sign GE box (Sub (Mul (Un (Pow 2) m) (squares (fun v => Var (v + N)) M)) (Un (Pow 2) (along N M f))) ->
  Sign GE D (Sub (Mul m (Un (Root 1 2) (squares (fun v => Sub (Var v) (image other v)) M))) (Sub f (put_all other f))).
Proof.
  intros [[[[Apart O]%andb_prop Still]%andb_prop Free]%andb_prop H]%andb_prop C Smooth Room e S.
  apply (evident_ok _ _ e) in H as [P [A B%put_all_region_ok]%sat_app]; trivial. set (p := moved other e) in *.
  assert (E : mix M p e 1 = e).
  { extensionality v. unfold mix. destruct among eqn:V; [ring | symmetry; now apply (agree_moved M)]. }
  destruct (directed N M box f p e Apart) as (path & Same & In & Dir & Der); [intros; apply C; now rewrite ?E, ?mix_0 |].
  destruct (mean_value _ _ 0 1 Rlt_0_1 (Der f Smooth)) as (u & Gap & U). apply andb_prop in Apart as [_ F].
  rewrite <- !(fun u => Same f u F), E, mix_0 in Gap. specialize (Room _ (In u ltac:(lra))).
  assert (Q : forall L, (forall v, List.In v L -> among M v = true) ->
              eval (squares (fun v => Var (v + N)) L) (path u) = eval (squares (fun v => Sub (Var v) (image other v)) L) e /\
              0 <= eval (squares (fun v => Var (v + N)) L) (path u)).
  { induction L as [| v L IH]; simpl; [lra |]. intros V. rewrite Dir by auto. destruct IH; auto.
    pose proof (pow2_ge_0 (e v - p v)). unfold p, moved in *. lra. }
  destruct (Q M (fun v => proj2 (among_in M v))) as [Squares Pos]. cbn [eval apply1 apply2 holds] in *.
  rewrite put_all_ok, <- Squares. fold p. rewrite <- (Same m u Free), (fixed_ok M m _ _ Still (agree_mix M p e u 1)), E in Room.
  rewrite <- (sqrt_sqrt _ Pos) in Room. change (root 1 2 ?x) with (sqrt x). simpl in P.
  pose proof (Rmult_le_pos _ _ (Rge_le _ _ P) (sqrt_pos (eval (squares (fun v => Var (v + N)) M) (path u)))). nra.
Qed.

(* A convex term lies above its tangent at the point l, which also gives the directions from there.
   Where the affine walls are positive, the term is a smooth piece. *)
Lemma tangent N M l walls box bowl piece t D :
  let near := map (fun w => (w, GT, Nought)) walls in
  apart N M box bowl &&& forallb (affine M) walls &&& forallb (fun '(v, _) => among (M ++ directions N M) v) l
  &&& forallb (fun v => same_term (image l (v + N)) (Sub (Var v) (image l v))) M &&& evident D box = true ->
  Within D (put_all_region l (near ++ box ++ smooth M piece)) -> ConvexSet M box -> Convex M box bowl ->
  Equal (near ++ box) bowl piece -> Equal D t (Sub bowl (put_all l (Add piece (along N M piece)))) -> Sign GE D t.
Proof.
  intros near. unfold apart. intros ? W Set_ C Same Gap e S. rewrite (compares _ _ _ _ _ Gap S). conjuncts.
  pose proof (W e S) as P%put_all_region_ok. rewrite !sat_app in P. destruct P as (Near & Box & Smooth). set (p := moved l e) in *.
  assert (End : agree (directions N M) e (mix M p e 1)).
  { intros v V. unfold mix. destruct (among M v) eqn:X; [ring | apply (agree_moved _ _ e H2)].
    unfold among in *. now rewrite existsb_app, X. }
  assert (In : forall u, 0 <= u <= 1 -> sat box (mix M p e u)).
  { intros. apply Set_; rewrite ?mix_0; trivial. apply (fixed_region_ok (directions N M) _ e); trivial. now apply (evident_ok D). }
  assert (Der : is_derive (fun u => eval piece (mix M p e u)) 0 (eval (along N M piece) (mix M p e 0))).
  { apply derivative_ok; [apply agree_mix | | now rewrite mix_0]. intros v V. rewrite mix_0. unfold mix. rewrite V.
    apply among_in, (proj1 (forallb_forall _ _) H1), (same_term_ok e) in V. change (eval (Var (v + N)) p) with (eval (image l (v + N)) e).
    rewrite V. change (eval (Sub (Var v) (image l v)) e) with (e v - p v). auto_derive; trivial; ring. }
  assert (Walls : locally 0 (fun u => sat near (mix M p e u))).
  { clear - H3 Near. subst near. induction walls as [| w rest IH]; [now apply filter_forall |].
    cbn [forallb map sat] in *. apply andb_prop in H3 as [A R]. apply filter_and; [| now apply IH].
    assert (K : continuous (fun u => (1 - u) * eval w (mix M p e 0) + u * eval w (mix M p e 1)) 0)
      by (apply @ex_derive_continuous; now auto_derive).
    eapply filter_imp; [| apply (K (Rlt 0)), open_gt; rewrite mix_0; simpl in Near; lra].
    intros u U. simpl. now rewrite (affine_ok _ _ _ _ _ A). }
  apply holds_gap, Rle_ge, le_epsilon. intros eps Pe. apply is_derive_Reals in Der. destruct (Der eps Pe) as [d Q].
  destruct (nearby _ _ Walls) as (d' & Pd & Inside). pose proof (cond_pos d).
  assert (exists u, 0 < u <= 1 /\ u < d /\ u < d') as (u & U & ? & ?)
    by (exists (Rmin 1 (Rmin d d' / 2)); unfold Rmin; repeat destruct Rle_dec; lra).
  specialize (Q u ltac:(lra) ltac:(rewrite Rabs_pos_eq; lra)). apply Rabs_def2 in Q as [_ Q].
  specialize (C p e u In ltac:(lra)). unfold below_chord in C. rewrite <- (fixed_ok _ bowl _ _ H4 End) in C.
  rewrite !(compares _ _ _ _ (mix M p e _) Same) in C by (apply sat_app; split; [apply Inside | apply In]; lra).
  fold eval. rewrite put_all_ok. fold p. rewrite Rplus_0_l, mix_0 in *. cbn [eval apply2].
  enough ((eval piece (mix M p e u) - eval piece p) / u <= eval bowl e - eval piece p) by lra. apply Rle_div_l; lra.
Qed.
