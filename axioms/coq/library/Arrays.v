(* What the statement of a theorem about arrays uses, beyond Definitions.v. *)
From Coq Require Import Reals List.
Export ListNotations.
Open Scope R_scope.

(* Entries count from 1. A theorem gives each size, which is at least 1, beside its arrays. *)
Definition vector := nat -> R.
Definition matrix := nat -> nat -> R.

(* P 1, ..., P n. *)
Definition each (n : nat) (P : nat -> Prop) : Prop := forall i, (1 <= i <= n)%nat -> P i.

(* f 1 `op` ... `op` f n. *)
Fixpoint fold (op : R -> R -> R) (n : nat) (f : nat -> R) : R :=
  match n with 0%nat => 0 | 1%nat => f 1%nat | S k => op (fold op k f) (f n) end.

Definition sum := fold Rplus.
Definition product := fold Rmult.
Definition largest := fold Rmax.

Definition symmetric (n : nat) (P : matrix) : Prop := each n (fun i => each n (fun j => P i j = P j i)).
Definition semidefinite (n : nat) (P : matrix) : Prop :=
  symmetric n P /\ forall z : vector, sum n (fun i => sum n (fun j => z i * P i j * z j)) >= 0.
Definition definite (n : nat) (P : matrix) : Prop :=
  semidefinite n P /\
  forall z : vector, sum n (fun i => z i ^ 2) > 0 -> sum n (fun i => sum n (fun j => z i * P i j * z j)) > 0.

(* Arrays with given entries. *)
Definition listed (l : list R) : vector := fun i => nth (pred i) l 0.
Definition rows (l : list (list R)) : matrix := fun i => listed (nth (pred i) l []).
