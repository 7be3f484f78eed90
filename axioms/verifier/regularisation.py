"""The price of convexity: the least weight of a regulariser that makes a loss convex."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from flint import fmpq

from axioms.atoms.written import plus, times
from axioms.errors import stoppable
from axioms.kernel import clock
from axioms.kernel.statements import NeverConvex, Satisfies
from axioms.kernel.terms import Term, num, var
from axioms.output import markup
from axioms.output.wrapping import wrapped
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.rounds import new_search
from axioms.prover.witnesses.weights import threshold_guess
from axioms.verifier.brackets import LARGEST, Bracket
from axioms.verifier.deciding import TIMEOUT, decide_statement
from axioms.verifier.objective import Objective, model_of, require_objective, statement_of, varied
from axioms.verifier.verdicts import Report, Verdict
from axioms.verifier.verification import verify

if TYPE_CHECKING:
    from axioms.atoms.symbolic import Expression

_WIDTH, _GRID = Fraction(1, 1000), 10_000
_AXIOMS = ("axiom1", "axiom2", "p1", "p2")


@dataclass(frozen=True, repr=False)
class LeastWeight:
    """Convexity is refuted at the weight `low` and proved at `high`. It unpacks as `low, high`.

    The weights that work form an interval, so none below `low` does. `status` is "found" when the
    two are at most 1/1000 apart, or when `high` is 0; "none" when it is proved that no weight
    works; and otherwise "unknown". An end that was not established is None.
    """

    status: Literal["found", "none", "unknown"]
    low: Fraction | None
    high: Fraction | None
    refutation: Verdict | None  # At `low` or, if the status is "none", for every weight.
    report: Report | None  # The regularised loss at `high`.
    breaks: tuple[str, ...]  # What the loss is proved to have, and refuted to have at `high`.
    explanation: str
    _given: tuple[tuple[str, Objective], ...] = field(default=(), compare=False)  # L and R.

    def __iter__(self) -> Iterator[Fraction | None]:
        return iter((self.low, self.high))

    def __repr__(self) -> str:
        return wrapped(self.explanation)

    def proof(self, format: str = "text") -> str:
        """The refutation at `low` and the proof at `high`, or the proof that no weight works."""
        from axioms.prose.proofs import proof

        verdicts = (self.refutation, None if self.report is None else self.report["convex"])
        outcomes = [verdict._outcome for verdict in verdicts if verdict is not None]
        return proof(outcomes, format, [self.explanation])

    def _repr_html_(self) -> str:
        parts = [
            markup.heading(_convexity(given).function, letter) for letter, given in self._given
        ]
        parts.append(markup.prose(self.explanation, ()))
        if self.refutation is not None:
            weight = "every weight" if self.low is None else f"the weight {_decimal(self.low)}"
            parts.append(_folded(f"Why {weight} fails", self.refutation, shown=True))
        if self.report is not None and self.high is not None:
            parts.append(_folded(f"The loss at the weight {_decimal(self.high)}", self.report))
        return markup.element("div", *parts)


def _folded(title: str, result: Verdict | Report, shown: bool = False) -> markup.Html:
    body = markup.Html(result._repr_html_())
    if shown:
        return markup.element("div", markup.element("b", title), body)
    return markup.element("details", markup.element("summary", title), body)


@stoppable()
def least_weight(
    objective: Objective, regulariser: str | Expression, *, timeout: float = TIMEOUT
) -> LeastWeight:
    """Bracket the least λ ≥ 0 for which objective + λ·regulariser is convex.

    Each verdict on the way has `timeout` seconds, and the search for the bracket six times that.
    """
    objective = require_objective(objective)
    penalty, parameters = varied(objective, regulariser), objective.parameters
    given = (("L", objective), ("R", penalty))

    def weighted(weight: Fraction | str) -> Term:
        factor = var(weight) if isinstance(weight, str) else num(fmpq(*weight.as_integer_ratio()))
        return plus(model_of(objective), times(factor, model_of(penalty)))

    def at(weight: Fraction) -> Outcome:
        return settle(_convexity(varied(objective, weighted(weight))), seconds, new_search())

    bracket, seconds = Bracket(at, lambda _: _WIDTH), clock.seconds(timeout)
    with clock.limit(6 * seconds):
        if bracket.status(Fraction(0)) != "proved":
            for guess in _guesses(objective, penalty):
                bracket.status(guess)
        if bracket.high is None:
            name = next(
                n
                for n in ("lam", "weight", "mu", *(f"lam{i}" for i in range(9)))
                if n not in (*parameters, *objective.slice, *_convexity(objective).function.box)
            )
            family = _convexity(
                varied(objective, weighted(name), parameters={**parameters, name: "[0, oo)"})
            )
            never = decide_statement(NeverConvex(family.function, family.roles), timeout=timeout)
            if never.status == "proved":
                text = f"No weight {name} ≥ 0 works. {never.explanation}"
                return LeastWeight("none", None, None, never, None, (), text, given)
        bracket.narrow()

    low, high = bracket.low, bracket.high
    if high is None and verify(penalty, "convex", timeout=timeout)["convex"].status != "proved":
        low = None  # Unless more weight never hurts, one that fails says nothing of smaller ones.
    refutation = None if low is None else Verdict(bracket.outcomes[low])
    lines = [f"Refuted at the weight {_decimal(low)}."] if low is not None else []
    if high is None:
        lines.append(f"No weight up to {LARGEST:.0e} was proved to work, nor that none does.")
        return LeastWeight("unknown", low, None, refutation, None, (), " ".join(lines), given)
    report = verify(varied(objective, weighted(high)), timeout=timeout)
    before = verify(objective, _AXIOMS, timeout=timeout)
    lines.append(f"Proved convex at the weight {_decimal(high)}.")
    found = high == 0 or bracket.is_tight
    if not found:
        lines.append("The weights in between stayed unknown.")
    changes = {name: (before[name].status, report[name].status) for name in _AXIOMS}
    breaks = tuple(name for name in _AXIOMS if changes[name] == ("proved", "refuted"))
    if breaks:
        lines.append(f"That weight breaks {', '.join(breaks)}.")
    if undecided := [name for name in _AXIOMS if "unknown" in changes[name]]:
        lines.append(f"Whether it breaks {', '.join(undecided)} is unknown.")
    return LeastWeight(
        "found" if found else "unknown",
        low,
        high,
        refutation,
        report,
        breaks,
        " ".join(lines),
        given,
    )


def _convexity(objective: Objective) -> Satisfies:
    return statement_of(objective, "convex")


def _decimal(weight: Fraction) -> str:
    return f"{Decimal(weight.numerator) / weight.denominator:.4f}".rstrip("0").rstrip(".")


def _guesses(objective: Objective, penalty: Objective) -> list[Fraction]:
    """A bracket around the threshold that floats suggest. Proofs are easiest far from it."""
    loss, regulariser = _convexity(objective).loss, _convexity(penalty).loss
    try:
        guess = threshold_guess(loss.formula.term, regulariser.formula.term, loss.region)
    except clock.OutOfTime:
        return []
    if guess is None or guess > LARGEST:
        return []
    low = Fraction(max(0, math.floor(guess * _GRID) - 1), _GRID)
    return [low, low + _WIDTH]
