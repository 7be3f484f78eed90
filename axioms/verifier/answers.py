"""An answer: a formula that the kernel has checked, which can be shown, saved and called."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from axioms import printing
from axioms.errors import InputError
from axioms.kernel.statements.answers import Answered, Extremum, Subdifferential, When
from axioms.output.saving import certificate, save_certificate
from axioms.output.wrapping import wrapped
from axioms.prose.explanations import explain
from axioms.prose.proofs import proof
from axioms.prover.outcomes import Outcome
from axioms.solve import values
from axioms.verifier import display

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from axioms.atoms.symbolic import Expression


class Answer:
    """`status` is "proved" or "unknown". Call it with its variables and parameters as keywords."""

    def __init__(self, outcome: Outcome) -> None:
        assert isinstance(outcome.statement, Answered | When)
        self._outcome, self._statement = outcome, outcome.statement

    @property
    def status(self) -> Literal["proved", "unknown"]:
        return "proved" if self._outcome.checked else "unknown"

    @property
    def subject(self) -> str:
        """The formula and its domain."""
        return printing.subject(self._statement)

    @property
    def statement(self) -> str:
        """The whole answer or, if it is unknown, the question."""
        if self._outcome.checked:
            return printing.claim(self._statement)
        return f"{self._statement.name} of {self.subject}"

    @property
    def explanation(self) -> str:
        """The answer case by case or, if it is unknown, what was tried."""
        return explain(self._outcome).text if self._outcome.checked else self._outcome.reason

    @property
    def trusted(self) -> tuple[str, ...]:
        """What the kernel relied on in checking this answer."""
        return self._outcome.checked.trusted if self._outcome.checked else ()

    @property
    def variables(self) -> tuple[str, ...]:
        """The keywords that a call takes."""
        return tuple(values.arguments(self._statement))

    @cached_property
    def expr(self) -> Expression | None:
        """The answer in SymPy. A bracket or a subdifferential is a pair, and `when` a condition."""
        return values.in_sympy(self._statement) if self._outcome.checked else None

    @property
    def low(self) -> Expression | None:
        """What a minimum or a maximum is at least, or the least subgradient."""
        return self._end(0)

    @property
    def high(self) -> Expression | None:
        """What a minimum or a maximum is at most, or the greatest subgradient."""
        return self._end(1)

    def _end(self, side: int) -> Expression | None:
        if self._outcome.checked and isinstance(self._statement, Extremum | Subdifferential):
            return values.expression(self._statement.answers[side])
        return None

    @property
    def point(self) -> dict[str, Expression] | None:
        """Where a minimum or a maximum is attained, or its bracket reached. Otherwise None."""
        checked = self._outcome.checked
        place = (
            values.point_of(checked) if checked and isinstance(self._statement, Extremum) else None
        )
        return place and {name: values.expression(term) for name, term in place.items()}

    def __call__(self, **given: Any) -> Any:
        """A float, which may be infinite; for a prox of a vector, an array; for a subdifferential
        (low, high), or None if it is empty; for `when` True, False, or None where it is open."""
        if not self._outcome.checked:
            raise InputError(f"This answer is unknown, so it has no values. {self.explanation}")
        return values.evaluated(self._statement, given)

    def proof(self, format: str = "text") -> str:
        """The answer and its proof, as "text", "markdown" or "latex"."""
        return (
            proof([self._outcome], format) if self._outcome.checked else wrapped(self.explanation)
        )

    def plot(self, ax: Axes | None = None, **given: Any) -> Axes:
        """Draw the answer against its variable, or the function with its minimum or maximum.

        Parameters take the `given` values, or simple ones. Of a vector, the first entry moves.
        """
        from matplotlib import pyplot

        from axioms.verifier.pictures import draw

        if not self._outcome.checked:
            raise InputError("This answer is unknown, so it has no picture.")
        ax = pyplot.figure(layout="constrained").add_subplot() if ax is None else ax
        draw(self._outcome.checked, ax, given)
        return ax

    @property
    def certificate(self) -> dict[str, Any]:
        """JSON that `check_certificate` and `axioms check` confirm without the prover."""
        return certificate([(self._statement, self._outcome.checked)])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate."""
        if not self._outcome.checked:
            raise InputError("This answer is unknown, so there is no certificate to save.")
        save_certificate(self.certificate, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Answer, (self._outcome,)

    def __bool__(self) -> NoReturn:
        raise TypeError('An answer may be unknown. Compare its status: answer.status == "proved".')

    def __repr__(self) -> str:
        first, *rest = self.explanation.split("\n")
        return "\n".join(
            [wrapped(first, f"{self.status:9}"), *(wrapped(line, " " * 9) for line in rest)]
        )

    def _repr_html_(self) -> str:
        from axioms.verifier.pictures import as_svg

        return display.answer(
            self._outcome, as_svg(self._outcome.checked) if self._outcome.checked else ""
        )
