"""The price of convexity: the least weight of a regulariser that makes a loss convex."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from flint import fmpq

from axioms.atoms.written import plus, times
from axioms.errors import stoppable
from axioms.kernel import clock
from axioms.kernel.regions import Region
from axioms.kernel.statements import NeverConvex, Satisfies
from axioms.kernel.statements.answers import When, cases
from axioms.kernel.terms import HALF, NOUGHT, ONE, Term, num, var
from axioms.output import markup
from axioms.output.wrapping import wrapped
from axioms.prover.guesses.numeric import contains, value_at
from axioms.prover.outcomes import Outcome
from axioms.prover.rounds import new_search
from axioms.solve.ranges import find_ranges
from axioms.verifier.answers import Answer
from axioms.verifier.deciding import TIMEOUT, decide_statement
from axioms.verifier.objective import Objective, model_of, require_objective, statement_of, varied
from axioms.verifier.verdicts import Report, Verdict
from axioms.verifier.verification import verify

if TYPE_CHECKING:
    from axioms.atoms.symbolic import Expression

_WIDTH, _GRID = Fraction(1, 1000), 10_000
_GAPS = (fmpq(1, 10_000), fmpq(1, 100))
_AXIOMS = ("axiom1", "axiom2", "p1", "p2")


@dataclass(frozen=True, repr=False)
class LeastWeight:
    """Convexity is refuted at the weight `low` and proved at `high`. It unpacks as `low, high`.

    The certificate of `answer` says that no weight up to `low` works. `status` is "found" when the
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
    answer: Answer | None = field(default=None, compare=False)  # For which weights it is convex.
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
        # The headings typeset the domain, which comes first, and a refutation its own reason.
        found = "No weight works." if self.status == "none" else self.explanation.partition(". ")[2]
        parts.append(markup.element("p", found))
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

    Each verdict on the way has `timeout` seconds, and the search over all weights six times that.
    """
    objective = require_objective(objective)
    penalty, parameters = varied(objective, regulariser), objective.parameters
    given = (("L", objective), ("R", penalty))

    def weighted(weight: Fraction | str) -> Term:
        factor = var(weight) if isinstance(weight, str) else num(fmpq(*weight.as_integer_ratio()))
        return plus(model_of(objective), times(factor, model_of(penalty)))

    def at(weight: Fraction) -> Verdict:
        return decide_statement(_convexity(varied(objective, weighted(weight))), timeout=seconds)

    seconds, function = clock.seconds(timeout), _convexity(objective).function
    taken = (*parameters, *objective.slice, *function.box)
    name = next(
        n for n in ("lam", "weight", "mu", *(f"lam{i}" for i in range(9))) if n not in taken
    )
    family = _convexity(
        varied(objective, weighted(name), parameters={**parameters, name: "[0, oo)"})
    )
    ranges = " and ".join(f"{n} in {function.box[n]}" for n in function.variables)
    lines = [f"The domain is {ranges}."]
    answer = refutation = low = None
    high: Fraction | None = Fraction(0)
    if at(Fraction(0)).status != "proved":
        question = When(family.function, "convex", (name,), HALF)
        outcome = find_ranges(question, 6 * seconds, new_search(), _GAPS)
        answer, (low, high) = Answer(outcome), _ends(outcome, name)
    if high is None:
        never = decide_statement(NeverConvex(family.function, family.roles), timeout=timeout)
        if never.status == "proved":
            text = f"{lines[0]} No weight {name} ≥ 0 works. {never.explanation}"
            return LeastWeight("none", None, None, never, None, (), text, answer, given)
    if low is not None:
        refutation = at(low)
        lines.append(f"Refuted at the weight {_decimal(low)}{', and at each below' * bool(low)}.")
    if high is None:
        lines.append("No weight was proved to work, nor that none does.")
        text = " ".join(lines)
        return LeastWeight("unknown", low, None, refutation, None, (), text, answer, given)
    report = verify(varied(objective, weighted(high)), timeout=timeout)
    before = verify(objective, _AXIOMS, timeout=timeout)
    lines.append(f"Proved convex at the weight {_decimal(high)}.")
    found = high == 0 or (low is not None and high - low <= _WIDTH)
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
        answer,
        given,
    )


def _convexity(objective: Objective) -> Satisfies:
    return statement_of(objective, "convex")


def _decimal(weight: Fraction) -> str:
    return f"{Decimal(weight.numerator) / weight.denominator:.4f}".rstrip("0").rstrip(".")


def _ends(outcome: Outcome, name: str) -> tuple[Fraction | None, Fraction | None]:
    """Decimals: one up to which every weight fails, and the first that is proved to work."""
    statement, low, high = outcome.statement, None, None
    assert isinstance(statement, When)
    weights = Region({name: statement.function.parameters[name]})
    for number, (facts, (verdict,)) in enumerate(
        cases(statement.verdict) if outcome.checked else ()
    ):
        region = weights.assuming(facts)
        ends = (*region.box[name][:2], *(value_at(var(name) - t, {}) for t, _ in region.facts))
        marks = [(end * _GRID).floor() for end in ends if isinstance(end, fmpq)]
        near = sorted({fmpq(mark + k, _GRID) for mark in marks for k in (-1, 0, 1)})
        inside = [Fraction(int(w.p), int(w.q)) for w in near if contains(region, {name: w})]
        if verdict is NOUGHT and not number:
            low = max(inside, default=None)
        elif verdict is ONE and high is None:
            high = min(inside, default=None)
    return low, high
