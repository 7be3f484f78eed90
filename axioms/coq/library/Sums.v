(* The rules for sums, products and maxima of any length.

   Terms with arrays are not data: they are Coq's own formulas. A shape is a relation between the
   values at three points of a segment, so a term that moves is a function of the point. The rest of
   the library proves the scalar goals, and the first lemmas here put sums and entries in those. *)
From Coq Require Import Reals QArith List Bool Lra Lia FunctionalExtensionality.
From CrowdAxioms Require Import Terms Signs Derivatives Order Convexity Quasiconvexity Strictness Statements Arrays.
Import ListNotations.
Open Scope R_scope.

(* A proof imports this after its scalar lemmas, so no name here hides one that they use. *)
Module OfArrays.
Export Lia Arrays.

Inductive point := First | Middle | Last.
Record weight := { share :> R; is_share : 0 <= share <= 1 }.
Definition halfway : weight := {| share := 1 / 2; is_share := ltac:(lra) |}.
Definition line (w : weight) a b p := match p with First => a | Middle => (1 - w) * a + w * b | Last => b end.

Definition shape := R -> R -> R -> Prop.
Definition On (s : shape) (f : point -> R) := s (f First) (f Middle) (f Last).
Definition straight (w : weight) : shape := fun l m r => m = (1 - w) * l + w * r.
Definition chord (w : weight) : shape := fun l m r => m <= (1 - w) * l + w * r.
Definition ends : shape := fun l m r => m <= Rmax l r.
Definition rising : shape := fun l _ r => l <= r.
Ltac shapes := unfold On, straight, chord, ends, rising in *.
Ltac maxima := unfold Rmax in *; repeat destruct Rle_dec.

(* A range, as it is printed. *)
Definition bound z '((r, q) : relation * Q) :=
  match r with GE => number q <= z | GT => number q < z | NE => False | _ => holds r z (number q) end.
Definition ranged l z := all (map (bound z) l).
Lemma ranged_cons b l z : ranged (b :: l) z <-> bound z b /\ ranged l z.
Proof. apply all_cons. Qed.
Lemma ranged_nth l k z : ranged l z -> match nth_error l k with Some (r, q) => holds r z (number q) | None => True end.
Proof.
  revert k. induction l as [| [r q] l IH]; intros [| k]; try easy; intros [B H]%ranged_cons; [| now apply IH].
  destruct r; simpl in *; lra.
Qed.
Lemma by_bounds l z : fold_right (fun '(r, q) P => r <> NE /\ holds r (z - number q) 0 /\ P) True l -> ranged l z.
Proof.
  induction l as [| [r q] l IH]; trivial. rewrite ranged_cons. intros (N & B & H). split; auto. destruct r; simpl in *; easy || lra.
Qed.
Lemma ranged_line w l a b : ranged l a -> ranged l b -> forall p, ranged l (line w a b p).
Proof.
  intros A B []; trivial. induction l as [| [r q] l IH]; trivial. rewrite ranged_cons in *. split; [| tauto].
  destruct A as [A _], B as [B _]. pose proof (is_share w). destruct r; simpl in *; try nra; destruct (Rle_dec a b); nra.
Qed.

(* Comparisons between polynomials in sizes and indices, as reals and as integers. *)
Ltac integers := cbn [holds]; rewrite ?INR_IZR_INZ;
  repeat (rewrite <- opp_IZR || rewrite <- minus_IZR || rewrite <- plus_IZR || rewrite <- mult_IZR).
Ltac whole := integers; first [apply (f_equal IZR) | apply IZR_ge | apply IZR_le]; lia.
Ltac counting := cbv [ranged all map bound number Qnum Qden]; repeat apply conj; whole.
Ltac in_integers H := generalize H; integers; intros ?%Rge_le%le_IZR.

(* Scalar goals, with any values for their variables. *)
Lemma sign_at {r D t} (L : Sign r D t) l : sat D (values l) -> holds r (eval t (values l)) 0.
Proof. apply L. Qed.
Lemma compared_at {r D a b} (L : Sign r D (Sub a b)) l : sat D (values l) -> holds r (eval a (values l)) (eval b (values l)).
Proof. now apply compares. Qed.
Definition values_at (movers : list (point -> R)) rest p := values (map (fun f => f p) movers ++ rest).
Lemma values_mixed w movers rest :
  Forall (On (straight w)) movers ->
  let M := seq 0 (length movers) in let e := values_at movers rest in
  second M (e First) (e Last) = e Last /\ mix M (e First) (e Last) w = e Middle.
Proof.
  intros F M e. assert (E : forall v, if among M v then e Middle v = (1 - w) * e First v + w * e Last v
                                      else e Middle v = e First v /\ e Last v = e First v).
  { intros v. generalize (among_in M v). unfold M at 2. rewrite in_seq. unfold e, values_at, values. destruct among; intros I.
    - assert (V : (v < length movers)%nat) by (intuition lia). rewrite !app_nth1 by now rewrite map_length.
      rewrite !(fun p => map_nth (fun f => f p) movers (fun _ => 0) v). now apply (proj1 (Forall_nth _ _) F).
    - assert (~ (0 <= v < 0 + length movers)%nat) by intuition easy. rewrite !app_nth2, !map_length; auto; rewrite map_length; lia. }
  split; extensionality v; specialize (E v); unfold second, mix; destruct among; intuition.
Qed.
Lemma shape_at {s M D t} (L : ConvexSet M D /\ Shows (on_segments s M) D t) w movers rest :
  M = seq 0 (length movers) -> Forall (On (straight w)) movers -> (forall p, sat D (values_at movers rest p)) ->
  On (s (exists v, among M v = true /\ values_at movers rest First v <> values_at movers rest Last v) w)
     (fun p => eval t (values_at movers rest p)).
Proof.
  intros -> F S. destruct L as [C L], (values_mixed w movers rest F) as [A B]. unfold On.
  pose proof (shaped _ _ _ _ _ (values_at movers rest Last) w C L (S First)) as H. rewrite A, B in H. auto using is_share.
Qed.
Lemma rising_at {D t} (L : ConvexSet [0%nat] D /\ Rising 0 false D t) z rest :
  On rising z -> (forall p, sat D (values_at [z] rest p)) -> On rising (fun p => eval t (values_at [z] rest p)).
Proof.
  intros Z S. assert (E : values_at [z] rest Last = set 0 (z Last) (values_at [z] rest First)) by now extensionality v; destruct v.
  unfold On, rising. rewrite E. rewrite <- (app_nil_r D) in L, S.
  apply (increases [0%nat] [D]); rewrite ?described_ok, <- ?E; easy.
Qed.

(* Equal terms. *)
Lemma sign_as r a b : a = b -> holds r b 0 -> holds r a 0.
Proof. now intros ->. Qed.
Lemma sign_opposite r a : holds (Signs.mirror r) (- a) 0 -> holds r a 0.
Proof. destruct r; simpl; lra. Qed.
Lemma taken r a b x y (first : bool) : holds (if first then r else negation r) (a - b) 0 -> choose r a b x y = if first then x else y.
Proof. intros H%(proj1 (holds_gap _ a b)). destruct first; now apply choose_ok. Qed.
Lemma shape_as s f g : (forall p, f p = g p) -> On s g -> On s f.
Proof. unfold On. intros E. now rewrite !E. Qed.

Lemma counted (P : nat -> Prop) n :
  (1 <= n)%nat -> ((1 <= 1 <= n)%nat -> P 1%nat) ->
  (forall k, (1 <= S k <= n)%nat -> (1 <= S (S k) <= n)%nat -> P (S k) -> P (S (S k))) -> P n.
Proof.
  intros N A B. assert (G : forall k, (S k <= n)%nat -> P (S k)) by (induction k; intros; [apply A | apply B, IHk]; lia).
  destruct n; [lia | auto].
Qed.
Lemma fold_next op k f : fold op (S (S k)) f = op (fold op (S k) f) (f (S (S k))).
Proof. easy. Qed.
Ltac by_count n := unfold sum, product, largest, each in *; pattern n; apply counted;
  [lia | cbn [fold] | intros k ? ? ?; rewrite ?fold_next].

Lemma same_terms op n f g : each n (fun i => f i = g i) -> fold op n f = fold op n g.
Proof. intros E. destruct (Nat.eq_dec n 0) as [-> | N]; trivial. by_count n; [auto | f_equal; auto]. Qed.
Lemma sum_next n f : sum (S n) f = sum n f + f (S n).
Proof. destruct n; [cbn; ring | easy]. Qed.
Lemma sum_plus n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; [cbn | rewrite !sum_next, IHn]; ring. Qed.
Lemma sum_times n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; [cbn | rewrite !sum_next, IHn]; ring. Qed.
Lemma sum_constant n c : sum n (fun _ => c) = INR n * c.
Proof. induction n; [cbn | rewrite !sum_next, IHn, S_INR]; ring. Qed.
Lemma sum_ones n x : INR n = x -> sum n (fun _ => 1) = x.
Proof. rewrite sum_constant. lra. Qed.
Lemma exchange n m f : sum n (fun i => sum m (f i)) = sum m (fun j => sum n (fun i => f i j)).
Proof.
  induction n; [cbn [sum fold]; rewrite sum_constant; ring |].
  rewrite sum_next, IHn, <- sum_plus. apply same_terms. intros j _. now rewrite sum_next.
Qed.
Definition combined (value : vector -> R) (l : list (R * vector)) start :=
  fold_left (fun total '(c, g) => total + c * value g) l start.
Lemma linear n f l : each n (fun i => f i = combined (fun g => g i) l 0) -> sum n f = combined (sum n) l 0.
Proof.
  intros E. unfold sum at 1. rewrite (same_terms _ _ _ _ E). fold sum. clear E.
  assert (G : forall h, sum n (fun i => combined (fun g => g i) l (h i)) = combined (sum n) l (sum n h)).
  { induction l as [| [c g] l IH]; intros h; [easy |]. cbn. unfold combined in IH. now rewrite IH, sum_plus, sum_times. }
  now rewrite G, sum_constant, Rmult_0_r.
Qed.
Lemma by_logarithms n f : (1 <= n)%nat -> each n (fun i => holds GT (f i) 0) -> product n f = exp (sum n (fun i => ln (f i))).
Proof. intros N P. simpl in P. by_count n; intros; rewrite ?exp_plus, exp_ln by (now apply P); congruence. Qed.

(* What an operation keeps, a fold of it keeps. So does a fold of the first m terms. *)
Definition keeps op (P : R -> Prop) := forall a b, P a -> P b -> P (op a b).
Lemma kept op P m n f : keeps op P -> (1 <= m <= n)%nat -> each n (fun i => P (f i)) -> P (fold op m f).
Proof. intros K M H. by_count m; intros; [| apply K; trivial]; apply H; lia. Qed.
Ltac keeping := clear; cbv [keeps ranged all map bound holds number Qnum Qden]; intros; maxima; nra.

Lemma one_of_sum n f k : (1 <= k <= n)%nat -> each n (fun i => holds GE (f i) 0) -> holds GE (sum n f - f k) 0.
Proof.
  simpl. intros K P. enough (sum n f >= 0 /\ ((k <= n)%nat -> sum n f - f k >= 0)) by tauto. rename k into j. by_count n.
  - split; auto. intros. replace j with 1%nat by lia. lra.
  - pose proof (P _ H0). destruct H1 as [? IH]. split; [lra |]. intros. destruct (Nat.eq_dec j (S (S k))) as [-> |]; [| lapply IH; [| lia]]; lra.
Qed.
Lemma one_of_largest n f k : (1 <= k <= n)%nat -> holds GE (largest n f - f k) 0.
Proof.
  simpl. intros K. generalize (proj2 K). rename k into j. by_count n; intros.
  - replace j with 1%nat by lia. lra.
  - destruct (Nat.eq_dec j (S (S k))) as [-> |]; [| lapply H1; [| lia]]; maxima; lra.
Qed.
Lemma all_below r n f :
  (1 <= n)%nat -> r = LT \/ r = LE -> holds r (largest n f) 0 <-> each n (fun i => holds r (f i) 0).
Proof.
  intros N Below. split.
  - intros H i I%(one_of_largest n f). destruct Below as [-> | ->]; simpl in *; lra.
  - apply (kept Rmax (fun z => holds r z 0)); [intros a b ? ?; now maxima | lia].
Qed.
Lemma attained n f : (1 <= n)%nat -> exists i, (1 <= i <= n)%nat /\ holds EQ (largest n f - f i) 0.
Proof.
  intros N. destruct (kept Rmax (fun z => exists i, (1 <= i <= n)%nat /\ z = f i) n n f) as (i & I & E);
    [intros a b ? ?; now maxima | lia | intros i; eauto |]. exists i. split; trivial. unfold largest. simpl. lra.
Qed.
Lemma cauchy_schwarz n a b c :
  (1 <= n)%nat -> each n (fun i => holds GE (a i) 0) -> each n (fun i => holds GE (b i) 0) ->
  each n (fun i => holds GE (a i * b i - c i ^ 2) 0) -> holds GE (sum n a * sum n b - sum n c ^ 2) 0.
Proof.
  cbn [holds]. intros N A B C. enough (sum n a >= 0 /\ sum n b >= 0 /\ sum n a * sum n b - sum n c ^ 2 >= 0) by tauto.
  by_count n; auto. generalize H1 (A _ H0) (B _ H0) (C _ H0).
  generalize (fold Rplus (S k) a) (fold Rplus (S k) b) (fold Rplus (S k) c) (a (S (S k))) (b (S (S k))) (c (S (S k))).
  clear. intros A B C a b c (? & ? & ?) ? ? ?. repeat split; try lra.
  assert (C ^ 2 * c ^ 2 <= (A * B) * (a * b)) by (apply Rmult_le_compat; nra).
  enough (2 * C * c <= A * b + a * B) by lra. apply Rsqr_incr_0_var; [| nra].
  pose proof (pow2_ge_0 (A * b - a * B)). unfold Rsqr. lra.
Qed.
Lemma minkowski n a b :
  (1 <= n)%nat ->
  holds GE (sqrt (sum n (fun i => a i ^ 2)) + sqrt (sum n (fun i => b i ^ 2)) - sqrt (sum n (fun i => (a i + b i) ^ 2))) 0.
Proof.
  intros N. assert (P : forall f, 0 <= sum n (fun i => f i ^ 2)) by (intros; apply (kept _ _ n n); [intros ? ?; lra | lia | intros ? ?; nra]).
  assert (C : sum n (fun i => a i ^ 2) * sum n (fun i => b i ^ 2) - sum n (fun i => a i * b i) ^ 2 >= 0)
    by (apply cauchy_schwarz; trivial; intros i _; cbn [holds]; nra).
  replace (sum n (fun i => (a i + b i) ^ 2)) with (sum n (fun i => a i ^ 2 + b i ^ 2 + 2 * (a i * b i))) by (apply same_terms; intros i _; ring).
  rewrite !sum_plus, sum_times. revert C. generalize (sqrt_pos (sum n (fun i => a i ^ 2))) (sqrt_pos (sum n (fun i => b i ^ 2))).
  generalize (sqrt_sqrt _ (P a)) (sqrt_sqrt _ (P b)). generalize (sqrt (sum n (fun i => a i ^ 2))) (sqrt (sum n (fun i => b i ^ 2))).
  intros x y <- <- X Y C. assert (sum n (fun i => a i * b i) <= x * y) by (apply Rsqr_incr_0_var; unfold Rsqr; nra).
  apply Rge_minus, Rle_ge. rewrite <- (sqrt_square (x + y)) by lra. apply sqrt_le_1_alt. lra.
Qed.
Lemma jensen l h n u v x :
  (1 <= n)%nat -> INR n = x -> each n (fun i => ranged l (u i)) -> each n (fun i => v i = h (u i)) ->
  (forall w z, On (straight w) z -> (forall p, ranged l (z p)) -> On (chord w) (fun p => h (z p))) ->
  holds GE (sum n v - x * h (sum n u / x)) 0.
Proof.
  intros N <- U V C. unfold sum at 1. rewrite (same_terms _ _ _ _ V). fold sum. clear V v. cbn [holds].
  enough (ranged l (sum n u / INR n) /\ sum n (fun i => h (u i)) - INR n * h (sum n u / INR n) >= 0) by tauto.
  by_count n; [intros; replace (u 1%nat / INR 1) with (u 1%nat) by (simpl; field); split; [auto | simpl; lra] |].
  rewrite (S_INR (S k)). assert (K : 0 < INR (S k)) by (apply lt_0_INR; lia). destruct H1 as [I IH]. specialize (U _ H0).
  set (m := INR (S k)) in *. set (s := fold Rplus (S k) u) in *. set (v := u (S (S k))) in *.
  assert (E : / (m + 1) * (m + 1) = 1) by (field; lra). assert (W : 0 <= / (m + 1) <= 1) by nra.
  pose (z := line (Build_weight _ W) (s / m) v). replace ((s + v) / (m + 1)) with (z Middle) by (simpl; field; lra).
  assert (Z : forall p, ranged l (z p)) by now apply ranged_line. split; trivial.
  specialize (C (Build_weight _ W) z eq_refl Z). apply (Rmult_le_compat_l (m + 1)) in C; [| lra].
  replace ((m + 1) * (_ + _)) with (m * h (s / m) + h v) in C by (simpl; field; lra). lra.
Qed.

(* Affine terms. *)
Section Straight.
Variable w : weight.
Notation Straight := (On (straight w)).
Lemma straight_line a b : Straight (line w a b).
Proof. easy. Qed.
Lemma straight_fixed c : Straight (fun _ => c).
Proof. shapes. ring. Qed.
Lemma straight_left c {f} : Straight f -> Straight (fun p => c * f p).
Proof. shapes. intros ->. ring. Qed.
Lemma straight_right c {f} : Straight f -> Straight (fun p => f p * c).
Proof. shapes. intros ->. ring. Qed.
Lemma straight_opp {f} : Straight f -> Straight (fun p => - f p).
Proof. shapes. lra. Qed.
Lemma straight_plus {f g} : Straight f -> Straight g -> Straight (fun p => f p + g p).
Proof. shapes. lra. Qed.
Lemma straight_choose r a b {f g} : Straight f -> Straight g -> Straight (fun p => choose r a b (f p) (g p)).
Proof. shapes. destruct r; simpl; now match goal with |- context [if ?c then _ else _] => destruct c end. Qed.
Lemma straight_sum n {f : nat -> point -> R} : (forall i, Straight (f i)) -> Straight (fun p => sum n (fun i => f i p)).
Proof. shapes. intros H. rewrite <- !sum_times, <- sum_plus. apply same_terms. now intros i _. Qed.
Lemma affine_chord {f} : Straight f -> On (chord w) f.
Proof. now right. Qed.
End Straight.

Ltac unmoved := shapes; maxima; lra.

(* The operations that keep a shape. *)
Definition joins op (s : shape) := forall f g, On s f -> On s g -> On s (fun p => op (f p) (g p)).
Lemma chord_Rplus w : joins Rplus (chord w).
Proof. intros f g. shapes. lra. Qed.
Lemma chord_Rmax w : joins Rmax (chord w).
Proof. intros f g. pose proof (is_share w). shapes. maxima; nra. Qed.
Lemma ends_Rmax : joins Rmax ends.
Proof. intros f g. shapes. maxima; lra. Qed.
Lemma rising_Rplus : joins Rplus rising.
Proof. intros f g. shapes. lra. Qed.
Lemma rising_Rmax : joins Rmax rising.
Proof. intros f g. shapes. maxima; lra. Qed.
Lemma termwise {op s} (J : joins op s) n (f : point -> vector) :
  (1 <= n)%nat -> each n (fun i => On s (fun p => f p i)) -> On s (fun p => fold op n (f p)).
Proof. intros N H. by_count n; [auto |]. now apply (J (fun p => fold op (S k) (f p)) (fun p => f p (S (S k)))), H. Qed.
Lemma chord_times w c f : (point -> holds GE c 0) -> On (chord w) f -> On (chord w) (fun p => c * f p).
Proof. intros C. specialize (C First). shapes. simpl in C. nra. Qed.
Lemma chord_ends w f : On (chord w) f -> On ends f.
Proof. pose proof (is_share w). shapes. maxima; nra. Qed.

(* h p z moves with the point p and with z. `up` says that it rises with z, rather than falls. *)
Definition turned (up : bool) z := if up then z else - z.
Definition monotone up l (h : point -> R -> R) :=
  forall p z, On rising z -> (forall q, ranged l (z q)) -> On rising (fun q => turned up (h p (z q))).
Lemma monotone_ok up l h p a b : monotone up l h -> ranged l a -> ranged l b -> turned up a <= turned up b -> h p a <= h p b.
Proof.
  intros H A B. pose proof (fun a b L A B => H p (line halfway a b) L (ranged_line _ l a b A B)) as G. shapes.
  destruct up; simpl in *; intros; [auto | apply Ropp_le_cancel, G; trivial; lra].
Qed.
Lemma chord_compose w up l h u :
  (forall p, ranged l (u p)) -> On (chord w) (fun p => turned up (u p)) -> monotone up l h ->
  (forall z, On (straight w) z -> (forall p, ranged l (z p)) -> On (chord w) (fun p => h p (z p))) ->
  On (chord w) (fun p => h p (u p)).
Proof.
  intros U C Up H. pose proof (ranged_line w l _ _ (U First) (U Last)) as Z.
  eapply Rle_trans; [| apply (H _ (straight_line w _ _) Z)]. apply (monotone_ok up l); trivial. shapes. destruct up; simpl in *; lra.
Qed.
Lemma rising_compose up l h u :
  (forall p, ranged l (u p)) -> On rising (fun p => turned up (u p)) -> monotone up l h ->
  (forall z, ranged l z -> On rising (fun p => h p z)) -> On rising (fun p => h p (u p)).
Proof. intros U C Up H. eapply Rle_trans; [| apply H, U]. now apply (monotone_ok up l). Qed.
Lemma ends_compose up l h u :
  (forall p, ranged l (u p)) -> On ends (fun p => turned up (u p)) -> monotone up l h ->
  h First = h Middle /\ h Last = h Middle -> On ends (fun p => h p (u p)).
Proof.
  intros U C Up [A B]. shapes. rewrite A, B. apply Rmax_Rle. apply Rmax_Rle in C as [C | C]; [left | right]; now apply (monotone_ok up l).
Qed.

(* A quadratic lies below its chord by a multiple of its second derivative d. *)
Lemma quadratic_chord (w : weight) f d :
  (1 - w) * f First + w * f Last - f Middle = w * (1 - w) * d / 2 -> (point -> holds GE d 0) -> On (chord w) f.
Proof. intros E D. specialize (D First). pose proof (is_share w). assert (0 <= w * (1 - w)) by nra. shapes. simpl in D. nra. Qed.

(* A convex function that is straight on a segment has straight parts. *)
Lemma strictly_chord w f : On (chord w) f -> ~ On (straight w) f -> f Middle < (1 - w) * f First + w * f Last.
Proof. shapes. lra. Qed.
Lemma straight_part w f g : On (straight w) (fun p => f p + g p) -> On (chord w) f -> On (chord w) g -> On (straight w) f.
Proof. shapes. lra. Qed.
Lemma straight_terms w n (f : point -> vector) :
  On (straight w) (fun p => sum n (f p)) -> each n (fun i => On (chord w) (fun p => f p i)) ->
  each n (fun i => On (straight w) (fun p => f p i)).
Proof.
  intros E C i I. pose proof (one_of_sum n (fun i => (1 - w) * f First i + w * f Last i + -1 * f Middle i) i I) as H.
  rewrite !sum_plus, !sum_times in H. shapes. pose proof (C i I). simpl in *. lapply H; [lra |]. intros j J%C. lra.
Qed.
Lemma unmoved_at {M D t} (L : ConvexSet M D /\ Shows (on_segments strictly_below M) D t) (w : weight) movers rest k :
  M = seq 0 (length movers) -> Forall (On (straight w)) movers -> 0 < w < 1 ->
  On (straight w) (fun p => eval t (values_at movers rest p)) -> among M k = true -> (forall p, sat D (values_at movers rest p)) ->
  values_at movers rest First k = values_at movers rest Last k.
Proof.
  intros E F W Flat K S. pose proof (shape_at L w movers rest E F S) as H. apply Classical_Prop.NNPP. intros N.
  specialize (H (ex_intro _ k (conj K N)) W). shapes. lra.
Qed.

(* A condition that holds at both ends holds between them. *)
Lemma cut r f :
  holds r (f First) 0 -> holds r (f Last) 0 ->
  match r with LT | LE | EQ => On ends f | NE => False | _ => True end ->
  match r with GT | GE | EQ => On ends (fun p => - f p) | _ => True end -> forall p, holds r (f p) 0.
Proof. intros A B C D []; trivial. shapes. destruct r; simpl in *; maxima; lra. Qed.

(* Witnesses. *)
Definition mapped_to (l : list nat) i := nth (pred i) l 0%nat.
Lemma each_none P : each 0 P.
Proof. intros i I. lia. Qed.
Lemma each_more n (P : nat -> Prop) : each n P -> P (S n) -> each (S n) P.
Proof. intros A B i I. destruct (Nat.eq_dec i (S n)) as [-> |]; trivial. apply A. lia. Qed.

(* Data stays in its range, by a computation. *)
Definition meets_bound q '((r, c) : relation * Q) :=
  match r with GE => Qle_bool c q | LE => Qle_bool q c | EQ => Qeq_bool q c | _ => false end.
Definition fits l n qs := (length qs =? n) && forallb (fun q => forallb (meets_bound q) l) qs.
Lemma listed_ranged l n qs : fits l n qs = true -> each n (fun i => ranged l (listed (map number qs) i)).
Proof.
  intros [N%Nat.eqb_eq H]%andb_prop i I. unfold listed. change 0 with (number 0). rewrite map_nth.
  assert (F := proj1 (forallb_forall _ _) H (nth (pred i) qs 0%Q) ltac:(apply nth_In; lia)). clear H. cbv beta in F.
  induction l as [| [r c] l IH]; [easy |]. apply andb_prop in F as [B F]. apply ranged_cons. split; auto.
  destruct r; try easy; cbn [bound holds]; rewrite !number_ok;
    first [now apply Qreals.Qle_Rle, Qle_bool_iff | now apply Qreals.Qeq_eqR, Qeq_bool_eq].
Qed.
Lemma rows_ranged l n m qs :
  (length qs =? n) && forallb (fits l m) qs = true -> each n (fun i => each m (fun j => ranged l (rows (map (map number) qs) i j))).
Proof.
  intros [N%Nat.eqb_eq H]%andb_prop i I. unfold rows. change [] with (map number []). rewrite map_nth.
  apply listed_ranged, (proj1 (forallb_forall _ _) H), nth_In. lia.
Qed.
End OfArrays.
