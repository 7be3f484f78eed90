(* Everything that an exported theorem's statement uses, beyond Coq's own real numbers and
   Coquelicot's integral. The other files of the library serve only the proofs. *)
From Coq Require Import Reals.
From Coquelicot Require Import Coquelicot.
Open Scope R_scope.

(* Coq's functions are total: 1 / 0, ln 0 and sqrt (-1) all have values. So each theorem also says
   that every divisor, logarithm and root in the formula has its argument in its domain. *)

(* x to a power y > 0, for x >= 0. Coq's Rpower 0 y is 1. *)
Definition power (x y : R) : R := if Rlt_dec 0 x then Rpower x y else 0.

(* For x >= 0. It is 0 at 0. *)
Definition xlogx (x : R) : R := x * ln x.

Definition acos (x : R) : R := PI / 2 - asin x.
Definition asinh (x : R) : R := ln (x + sqrt (x ^ 2 + 1)).
Definition acosh (x : R) : R := ln (x + sqrt (x ^ 2 - 1)).
Definition atanh (x : R) : R := ln ((1 + x) / (1 - x)) / 2.

(* For x >= -1/e, the w >= -1 with w * exp w = x. *)
Definition lambertw (x : R) : R := Lub_Rbar (fun w => w <= -1 \/ w * exp w <= x).

Definition erf (x : R) : R := 2 / sqrt PI * RInt (fun t => exp (- t ^ 2)) 0 x.

(* Shah and Zhou's properties of a loss L x w, for a soft label x in [0, 1] and an ability w in the
   set W. A spammer has ability 0. *)
Section Objective.
Variable W : R -> Prop.
Variable L : R -> R -> R.

(* Near a spammer, ability raises the loss of a wrong answer and lowers that of a right one. *)
Definition Axiom1 : Prop :=
  exists eps, 0 < eps /\
    forall x w, 0 <= x <= 1 -> W w -> 0 < w < eps ->
      (0 < x < eps -> L x w > L x 0) /\ (1 - eps < x < 1 -> L x w < L x 0).

(* A spammer's loss does not depend on x. This is also P3. *)
Definition Axiom2 : Prop := forall x, 0 <= x <= 1 -> L x 0 = L 0 0.

(* The loss never rises with x. *)
Definition P1 : Prop := forall x y w, 0 <= x -> x < y -> y <= 1 -> W w -> L y w <= L x w.

(* Ability raises the loss left of a threshold g w and lowers it right of it. P2 speaks only of the
   abilities below the greatest, so a theorem gives it W without its upper end. *)
Definition P2 : Prop :=
  exists g : R -> R,
    (forall w, W w -> 1 / 2 <= g w < 1) /\
    forall v w, W v -> W w -> v < w ->
      g v <= g w /\
      forall x, 0 <= x <= 1 -> (x < g v -> L x v < L x w) /\ (x > g w -> L x v > L x w).
End Objective.
