"""Putting one part of a claim to the kernel."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from axioms import printing
from axioms.errors import InvalidCertificate
from axioms.kernel import clock
from axioms.kernel.checker import check, subgoals
from axioms.prover.outcomes import Outcome, Status
from axioms.prover.rounds import Rounds, new_search
from axioms.verifier.deciding import decide_statement
from axioms.verifier.verdicts import Verdict
from proofs.claim import Not, Using

if TYPE_CHECKING:
    from proofs.claim import Part

SECONDS = 60.0  # For one statement. None comes near it, so that a busy machine fails no claim.
_OPPOSITE: dict[Status, Status] = {"proved": "refuted", "refuted": "proved", "unknown": "unknown"}


@dataclass(frozen=True)
class Check:
    """The kernel's verdict on a statement, and the status that this gives the part."""

    statement: str
    verdict: Verdict
    status: Status

    @property
    def summary(self) -> str:
        """The explanation, without the Hessian that may follow it."""
        return self.verdict.explanation.partition("\n")[0]

    def to_dict(self) -> dict[str, Any]:
        return {
            "statement": self.statement,
            "status": self.verdict.status,
            "explanation": self.verdict.explanation,
            "trusted": list(self.verdict.trusted),
        }


def check_part(part: "Part") -> Check:
    statement = part.statement if isinstance(part, Using | Not) else part
    verdict = (
        Verdict(_guided(part))
        if isinstance(part, Using)
        else decide_statement(statement, timeout=SECONDS)
    )
    status = _OPPOSITE[verdict.status] if isinstance(part, Not) else verdict.status
    return Check(printing.claim(statement), verdict, status)


def _guided(part: Using) -> Outcome:
    """Take the given step first, and let the prover close the goals that it leaves."""
    statement, rounds = part.statement, Rounds(new_search())
    reason = f"The given step ({part.step[0]}) did not lead to a proof."
    try:
        with clock.limit(SECONDS):
            defined, main = statement.goals(True)
            steps = []
            for goal in (defined, *subgoals(main, part.step)):
                if (proof := rounds.prove(goal)) is None:
                    return Outcome(statement, None, rounds.open, reason)
                steps += [*proof, part.step] if goal is defined else proof
            return Outcome(statement, check(statement, True, steps))
    except (InvalidCertificate, clock.OutOfTime) as error:
        return Outcome(statement, None, None, f"{reason} {error}".strip())
