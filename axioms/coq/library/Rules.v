(* All that an exported proof imports. *)
From Coq Require Export QArith Reals List Lra.
From CrowdAxioms Require Export Terms Signs Algebra Laws Derivatives Continuity Order Convexity
  Quasiconvexity Strictness Limits Taylor Inequalities Objectives Statements Propositions.
Export ListNotations.

(* A premise that is a computation. Coq runs it when it reaches Qed. *)
Ltac checked := vm_cast_no_check (eq_refl true).

Ltac each_of H := lazymatch type of H with _ \/ _ => destruct H as [H | H]; [| each_of H] | _ => idtac end.

(* Assert, as G, what H says with y in the place of x. *)
Ltac restate H x y G :=
  let T := type of H in let T := eval pattern x in T in
  lazymatch T with ?P _ => let T := eval cbv beta in (P y) in assert (G : T) end.

(* Linear facts about the ends of ranges. *)
Ltac unfolded :=
  cbv [covers pair_in described all printed sat meets holds eval number place values nth map concat app Qnum Qden] in *.
Ltac ranges := repeat match goal with x := _ |- _ => subst x end; unfolded; repeat (intros; try apply conj); try exact I; lra.
