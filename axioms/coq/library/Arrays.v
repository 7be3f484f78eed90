(* What the statement of a theorem about arrays uses, beyond Definitions.v. *)
From Coq Require Import Reals.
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
