"""A penalty on each worker or each task, such as the negative logarithm of a prior."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from axioms.crowd.fitting.floating import in_floats
from axioms.crowd.fitting.loss import Parameters, Summand, exact_value, refuse_huge, with_values
from axioms.crowd.tables.graph import Floats
from axioms.errors import DomainError, InputError
from axioms.kernel import clock
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.statements import Formula, Function
from axioms.prover.domain import refuse_undefined
from axioms.syntax.notations import read
from axioms.syntax.scalars import formula_of
from axioms.syntax.tree import Context
from axioms.verifier.deciding import TIMEOUT


@dataclass(frozen=True)
class Typed:
    """A penalty in one `variable`, as a formula in which its `parameters` have their values."""

    keyword: str
    variable: str
    formula: Formula
    parameters: tuple[str, ...]

    @classmethod
    def of(cls, keyword: str, variable: str, formula: Any, given: Parameters) -> Self | None:
        if formula is None:
            return None
        typed = formula_of(read(formula, Context(dict.fromkeys([variable, *map(str, given)]))).tree)
        names = sorted(typed.written.names - {variable})
        for name in names:
            if name.lower() in ("x", "w"):
                raise InputError(
                    f"{keyword} is a formula in {variable} alone, and this has {name}."
                )
            if name not in given:
                raise InputError(f"Give {name} in {keyword} a value: parameters={{{name!r}: ...}}.")
        values = {name: exact_value(name, given[name], REALS) for name in names}
        return cls(
            keyword,
            variable,
            replace(typed, written=with_values(typed.written, values)),
            tuple(names),
        )

    def on(self, box: Mapping[str, Interval]) -> Summand:
        """The penalty on the loss's box, less any end of its range at which it has no value.

        A prior's density may vanish at an end, as a beta prior's does. That end then costs ∞.
        """
        whole = box[self.variable]
        for span in (whole, whole._replace(low_open=True), whole._replace(high_open=True)):
            with suppress(DomainError):
                return self._within({**box, self.variable: span})
        return self._within({**box, self.variable: whole.interior})

    def _within(self, box: Mapping[str, Interval]) -> Summand:
        span = box[self.variable]
        function = Function(self.formula, {self.variable: span}, {})
        with clock.limit(TIMEOUT):
            refuse_undefined(function)
        term = function.formula.term
        refuse_huge(self.keyword, term)
        value, with_slopes = in_floats(term)

        def inside(x: Floats, w: Floats) -> list[Floats]:
            at = x if self.variable == "x" else w
            outside = (span.low_open & (at <= 0)) | (span.high_open & (at >= float(span.high)))
            return [np.where(outside, np.inf, value(x, w)[0])]

        return Summand(self.formula.written, term, box, inside, with_slopes)
