(* Strict convexity: a convex term that is affine on no segment. *)
From Coq Require Import Reals QArith Lra Classical FunctionalExtensionality.
From Coquelicot Require Import Coquelicot.
From Coq Require Import List.
From CrowdAxioms Require Import Terms Signs Derivatives Continuity Order Convexity.
Import ListNotations.
Open Scope R_scope.

Definition strictly_below (moved : Prop) s l m r := moved -> 0 < s < 1 -> m < (1 - s) * l + s * r.

Lemma definite N M D t :
  apart N M D t &&& evident D (smooth M t) &&& evident D (smooth M (along N M t)) = true ->
  Forall (fun v => Sign GT ((Var (v + N), NE, Nought) :: D) (along N M (along N M t))) M ->
  Shows (on_segments strictly_below M) D t.
Proof.
  intros H P p q s I _ (v & V & Moved) S. destruct (second_order N M D t p q s) as (e & k & In & Dir & K & E); auto.
  rewrite Forall_forall in P. specialize (P v (proj1 (among_in _ _) V) e). lapply P; [simpl; nra |].
  split; trivial. simpl. rewrite Dir; trivial. lra.
Qed.

Definition curved (M : list nat) : goal.
Proof.
  refine {| claim S f := forall p q a b k c, (exists v, among M v = true /\ p v <> q v) -> a < b ->
              ~ (forall u, a < u < b -> S (mix M p q u) /\ f (mix M p q u) = k * u + c);
            moving := M |}.
  - intros S S' f g H G p q a b k c V L A. apply (G p q a b k c V L). now intros u [[? <-]%H <-]%A.
  - intros S P f Inv A B p q a b k c V L Flat.
    destruct (classic (P (mix M p q 0))) as [Y | N]; [apply (A p q a b k c V L) | apply (B p q a b k c V L)];
      intros u []%Flat; repeat split; eauto using agree_mix.
  - intros S f H p q a b k c _ L A. apply (H (mix M p q ((a + b) / 2))), A. lra.
Defined.
Notation Curved M := (Shows (curved M)).
Notation Strict M := (Shows (on_segments strictly_below M)).

Lemma strictly M D t : Convex M D t -> Curved M D t -> Strict M D t.
Proof.
  intros C N p q s I _ V S. set (f u := eval t (mix M p q u)). fold (f 0) (f s) (f 1).
  assert (Part : forall a w, 0 <= a <= 1 -> 0 <= w <= 1 -> f ((1 - w) * a + w * 1) <= (1 - w) * f a + w * f 1).
  { intros a w A W. specialize (C (mix M p q a) (mix M p q 1) w ltac:(intros; rewrite mix_mix; apply I; nra) W).
    unfold below_chord in C. rewrite !mix_mix in C.
    now replace ((1 - 0) * a + 0 * 1) with a in C by ring; replace ((1 - 1) * a + 1 * 1) with 1 in C by ring. }
  apply Rnot_le_lt. intros On. apply (N p q 0 s (f 1 - f 0) (f 0) V (proj1 S)). intros u U. split; [apply I; lra |].
  pose proof (C p q u I ltac:(lra)) as A. unfold below_chord in A. fold (f 0) (f u) (f 1) in A |- *.
  assert (exists w, 0 <= w < 1 /\ s = (1 - w) * u + w * 1) as (w & W & E).
  { exists ((s - u) / (1 - u)). split; [split; [apply Rdiv_le_0_compat | apply Rlt_div_l] | field]; lra. }
  specialize (Part u w ltac:(lra) ltac:(lra)). rewrite <- E in Part. revert Part On A. generalize (f s). rewrite E.
  intros. apply Rle_antisym; [lra |]. apply (Rmult_le_reg_l (1 - w)); lra.
Qed.
Lemma from_strict M D t : Strict M D t -> Curved M D t.
Proof.
  intros H p q a b k c (v & V & N) L A. set (x := (2 * a + b) / 3). set (y := (a + 2 * b) / 3).
  assert (In : forall u, 0 <= u <= 1 -> a < (1 - u) * x + u * y < b) by (intros; unfold x, y; nra).
  specialize (H (mix M p q x) (mix M p q y) (/ 2) ltac:(intros; rewrite mix_mix; now apply A, In) ltac:(lra)).
  unfold strictly_below in H. rewrite !mix_mix, !(fun u U => proj2 (A _ (In u U))) in H by lra. lapply H; [lra |].
  exists v. split; trivial. unfold mix, x, y. rewrite V. contradict N. apply (Rmult_eq_reg_l (b - a)); lra.
Qed.

Lemma pieces guard M D t :
  Continuous M D guard -> Curved M ((guard, LT, Nought) :: D) t -> Curved M ((guard, EQ, Nought) :: D) t ->
  Curved M ((guard, GT, Nought) :: D) t -> Curved M D t.
Proof.
  intros C Below On Above p q a b k c V L A. apply (On p q a b k c V L). intros u U. destruct (A u U) as [In ?].
  repeat split; trivial. apply NNPP. simpl. intros N.
  assert (Path : forall w, continuous (fun s => mix M p q s w) u)
    by (intros; unfold mix; destruct among; apply @ex_derive_continuous; now auto_derive).
  destruct (nearby _ _ (both _ _ _ (both _ _ _ (open_gt _ _ (proj1 U)) (open_lt _ _ (proj2 U)))
    (along_path M D guard (mix M p q) u _ C (agree_mix M p q u) Path In (Rabs_pos_lt _ N)))) as (d & P & Near).
  destruct (Rlt_dec (eval guard (mix M p q u)) 0); [apply (Below p q (u - d) (u + d) k c V) | apply (Above p q (u - d) (u + d) k c V)];
    try lra; intros w [[W ?]%A Close]%Near; specialize (Close W); repeat split; trivial; simpl;
    revert Close; unfold Rabs; repeat destruct Rcase_abs; lra.
Qed.

Lemma mix_one v p q u : mix [v] p q u = set v ((1 - u) * p v + u * q v) p.
Proof. extensionality w. unfold mix, set. simpl. now destruct (Nat.eqb_spec w v) as [-> |]. Qed.
Lemma one_moves v (p q : env) : (exists w, among [v] w = true /\ p w <> q w) -> p v <> q v.
Proof. intros (w & [<- | []]%among_in & N). exact N. Qed.
Lemma off_value z v D t : Curved [v] ((Var v, NE, Num z) :: D) t -> Curved [v] D t.
Proof.
  intros H p q a b k c V L A. pose proof (one_moves _ _ _ V) as N.
  assert (exists w, forall u, (1 - u) * p v + u * q v = number z -> u = w) as [w W]
    by (exists ((number z - p v) / (q v - p v)); intros u <-; field; lra).
  destruct (Rlt_dec w ((a + b) / 2)); [apply (H p q ((a + b) / 2) b k c V) | apply (H p q a ((a + b) / 2) k c V)];
    try lra; intros u U; destruct (A u ltac:(lra)); repeat split; trivial; simpl; rewrite mix_one, set_here; intros E%W; lra.
Qed.
Lemma rising_slope v D t : evident D (smooth [v] t) = true -> Rising v true D (partial v t) -> Curved [v] D t.
Proof.
  intros H Up p q a b k c N%one_moves L A. set (x u := (1 - u) * p v + u * q v).
  assert (In : forall u, a < u < b -> sat D (set v (x u) p)) by (intros; unfold x; rewrite <- mix_one; now apply A).
  assert (Same : forall u, a < u < b -> (q v - p v) * eval (partial v t) (set v (x u) p) = k).
  { intros u U. transitivity (Derive (fun u => eval t (set v (x u) p)) u); [symmetry |]; apply is_derive_unique.
    - apply (is_derive_comp (fun y => eval t (set v y p)) x); [eauto using partial_ok, evident_ok |].
      unfold x. auto_derive; trivial; ring.
    - apply (is_derive_ext_loc (fun u => k * u + c)); [| auto_derive; trivial; ring].
      generalize (both _ _ _ (open_gt _ _ (proj1 U)) (open_lt _ _ (proj2 U))). apply filter_imp.
      intros w [_ <-]%A. now rewrite mix_one. }
  assert (Apart : forall u w, a < u < b -> a < w < b -> x u < x w -> False).
  { intros u w U W Less. generalize (Same u U) (Same w W) (Up p _ _ Less). simpl. intros E F G. lapply G; [nra |].
    intros y Y. set (j := (y - p v) / (q v - p v)). assert (J : y = x j) by (unfold x, j; field; lra). clearbody j. subst y.
    apply In. unfold x in *. clear - Y U W N. destruct (Rlt_dec (p v) (q v)); [assert (u <= j <= w) | assert (w <= j <= u)]; nra. }
  generalize (Apart ((2 * a + b) / 3) ((a + 2 * b) / 3)) (Apart ((a + 2 * b) / 3) ((2 * a + b) / 3)). unfold x.
  destruct (Rlt_dec (p v) (q v)); [intros K _ | intros _ K]; apply K; nra.
Qed.

(* What has none of the other variables of M sees only those of N move. *)
Definition others (N M : list nat) := filter (fun v => negb (among N v)) M.
Definition only N M D t := forallb (among M) N &&& fixed_region (others N M) D &&& fixed (others N M) t.
Lemma only_ok N M D t p q u : only N M D t = true ->
  (sat D (mix M p q u) -> sat D (mix N p q u)) /\ eval t (mix M p q u) = eval t (mix N p q u).
Proof.
  unfold only. intros. conjuncts. enough (A : agree (others N M) (mix M p q u) (mix N p q u)) by eauto using fixed_ok, fixed_region_ok.
  intros v V. unfold mix. destruct (among N v) eqn:W; [now rewrite (proj1 (forallb_forall _ _) H v (proj1 (among_in _ _) W)) |].
  destruct (among M v) eqn:X; trivial. rewrite (proj2 (among_in _ _)) in V; [easy |].
  apply filter_In. rewrite W. split; trivial. now apply among_in.
Qed.

(* v follows from the other variables, so it cannot move alone. *)
Lemma eliminated v u D' M D t :
  only (others [v] M) M D' t &&& fixed [v] u &&& evident D ((Sub (Var v) u, EQ, Nought) :: D') = true ->
  Curved (others [v] M) D' t -> Curved M D t.
Proof.
  intros [[O F]%andb_prop E]%andb_prop H p q a b k c (w & W & N) L A. apply (H p q a b k c); trivial.
  - apply NNPP. intros Still. assert (Same : forall j, among [v] j = false -> among M j = true -> p j = q j).
    { intros j J K%among_in. apply NNPP. contradict Still. exists j. split; trivial. apply among_in, filter_In. now rewrite J. }
    destruct (among [v] w) eqn:V; [apply among_in in V as [<- | []] | auto].
    destruct (A ((2 * a + b) / 3) ltac:(lra)) as [[X _]%(evident_ok _ _ _ E) _].
    destruct (A ((a + 2 * b) / 3) ltac:(lra)) as [[Y _]%(evident_ok _ _ _ E) _]. simpl in X, Y.
    rewrite (fixed_ok [v] u _ (mix M p q ((a + 2 * b) / 3)) F) in X.
    + unfold mix at 1 in X. unfold mix at 1 in Y. rewrite W in X, Y. apply N, (Rmult_eq_reg_l (b - a)); lra.
    + intros j J. unfold mix. destruct (among M j) eqn:K; trivial. rewrite (Same j J K). ring.
  - intros j [[_ In]%(evident_ok _ _ _ E) <-]%A. destruct (only_ok _ _ _ _ p q j O). auto.
Qed.
Lemma motionless D t : Curved [] D t.
Proof. now intros p q a b k c (v & V & _). Qed.

(* Each addend has its own variables and box, and each variable of M is some addend's. *)
Definition addend := (list nat * region * term)%type.
Definition total rest (parts : list addend) := fold_right (fun '(_, _, a) t => Add a t) rest parts.
Lemma strict_sum parts rest M D :
  forallb (fun '(N, box, a) => only N M box a &&& evident D box) parts
  &&& forallb (fun v => existsb (fun '(N, _, _) => among N v) parts) M = true ->
  Forall (fun '(N, box, a) => Strict N box a) parts -> Convex M D rest -> Strict M D (total rest parts).
Proof.
  intros [H Cover]%andb_prop Each C p q s I S (v & V%among_in & N) Open. apply (proj1 (forallb_forall _ _) Cover) in V. clear Cover.
  set (gap t := (1 - s) * eval t (mix M p q 0) + s * eval t (mix M p q 1) - eval t (mix M p q s)).
  enough (G : 0 <= gap (total rest parts) /\ (existsb (fun '(N, _, _) => among N v) parts = true -> 0 < gap (total rest parts)))
    by (apply G in V; unfold gap in V; lra).
  clear V. induction Each as [| [[own box] a] more A].
  { split; [| easy]. specialize (C p q s I S). unfold below_chord, gap in *. simpl. lra. }
  cbn [forallb] in H. apply andb_prop in H as [[O B]%andb_prop [Weak Strong]%IHEach].
  replace (gap (total _ _)) with (gap a + gap (total rest more)) by (unfold gap; simpl; ring).
  assert (Moved : (exists w, among own w = true /\ p w <> q w) -> 0 < gap a).
  { intros W. unfold gap. rewrite !(fun u => proj2 (only_ok _ _ _ _ p q u O)). apply Rlt_Rminus, A; trivial.
    intros. apply (only_ok _ _ _ _ p q u O). eauto using evident_ok. }
  assert (0 <= gap a).
  { destruct (classic (exists w, among own w = true /\ p w <> q w)) as [W%Moved | Still]; [lra |].
    assert (E : forall u, mix own p q u = p).
    { intros. extensionality w. unfold mix. destruct among eqn:W; trivial. replace (q w) with (p w); [ring |]. apply NNPP. eauto. }
    unfold gap. rewrite !(fun u => proj2 (only_ok _ _ _ _ p q u O)), !E. lra. }
  split; [lra |]. intros [W | W%Strong]%Bool.orb_prop; [lapply Moved; eauto |]; lra.
Qed.
