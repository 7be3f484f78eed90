"""An objective made ready for data: parameters fixed, and a range of w that floats can follow."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any, Self

import numpy as np
from flint import fmpq

from axioms.catalog.models import model, objective_of
from axioms.crowd.fitting.floating import in_floats
from axioms.crowd.tables.graph import Floats
from axioms.errors import DomainError, InputError
from axioms.kernel.intervals import Interval, point
from axioms.kernel.regions import Region
from axioms.kernel.statements.roles import put
from axioms.kernel.terms import Term, num, substitute, walk
from axioms.output.phrases import listing
from axioms.verifier.objective import Objective, function_of

Parameters = Mapping[str, float | Fraction]

FARTHEST = 2**20  # Where the search stops on an unbounded range.
_HALVINGS = 30  # The search stops 2⁻³⁰ of the range short of an open end.
_PROBES = np.array(
    [0, 0.2731, 0.7183, 1]
)  # Inside, values that no branch boundary is likely to pass through.
_IN_FULL = {
    "two-coin": 'aggregate(data, "dawid-skene")',
    "dawid-skene-k": 'aggregate(data, "dawid-skene")',
    "minimax-entropy": 'aggregate(data, "minimax-entropy")',
    "glad": 'aggregate(data, "glad")',
    "glad-prior": 'aggregate(data, "glad"). Here the prior counts once a label, and with '
    'fit("glad", data, worker_penalty="(w - 1)**2/2") once a worker',
}


@dataclass(frozen=True)
class Summand:
    """A function of x and w on `box`: as written, simplified, and as `in_floats` gives it."""

    written: Term
    term: Term
    box: Mapping[str, Interval]
    value: Callable[..., list[Floats]]
    with_slopes: Callable[..., list[Floats]]


@dataclass(frozen=True)
class Loss(Summand):
    """L(x, w) on [0, 1] × `ability`, of which floats search w ≤ `top`.

    `unit` is an ordinary ability and `scale` an ordinary difference of losses. Tolerances are
    relative to them, so that the answer does not depend on the units of the formula.
    """

    top: float
    unit: float
    scale: float
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls,
        objective: Objective | str,
        parameters: Parameters | None = None,
        elsewhere: Collection[str] = (),
    ) -> Self:
        """From an objective or a model's name. The parameters `elsewhere` need not be its own."""
        function = function_of(objective_of(objective))
        values = _values(function.parameters, as_mapping(parameters), elsewhere)
        term = substitute(function.formula.term, values)
        ability = function.box["w"]
        refuse_huge("loss", term, *[ability.high] * ability.is_bounded)
        value, with_slopes = in_floats(term)

        top = 0.0
        for w in _ladder(ability):
            if not _accurate(term, w, value(_PROBES, np.full(len(_PROBES), w))[0]):
                break
            top = w
        unit = min(float(ability.high), 1.0)
        x, w_grid = np.meshgrid(np.linspace(0, 1, 17), np.linspace(0, min(top, unit) or unit, 17))
        losses = value(x, w_grid)[0]
        if not np.isfinite(losses).all():
            worst = np.argmin(np.isfinite(losses))
            raise DomainError(
                f"The loss has no finite floating-point value at x = {x.flat[worst]:g}, "
                f"w = {w_grid.flat[worst]:g}. Narrow the ability range, or rescale the formula."
            )
        if not top:
            raise InputError("The loss loses its digits in floating point. Simplify the formula.")
        spread = np.subtract(*np.quantile(losses, [0.9, 0.1])) or np.ptp(losses) or 1.0
        written, notes = with_values(function.formula.written, values), _slice_notes(objective)
        return cls(written, term, function.box, value, with_slopes, top, unit, float(spread), notes)

    @property
    def ability(self) -> Interval:
        return self.box["w"]

    @property
    def stops_short(self) -> bool:
        """Whether the range goes on beyond `top`."""
        return self.top < float(self.ability.high)


def as_mapping(parameters: Parameters | None) -> Parameters:
    if not isinstance(parameters, Mapping | None):
        raise InputError(
            f'parameters maps names to numbers, as in {{"n": 2}}, not {parameters!r:.60}.'
        )
    return parameters or {}


def exact_value(name: str, number: object, interval: Interval) -> fmpq:
    """A parameter's value as typed: 0.1 is 1/10."""
    usable = isinstance(number, Real) and not isinstance(number, bool) and math.isfinite(number)
    exact = fmpq(*Fraction(str(number)).as_integer_ratio()) if usable else None
    if exact is None or not interval.has(exact):
        raise InputError(f"{name} must be a number in {interval}, not {number!r:.60}.")
    return exact


def with_values(written: Term, values: Mapping[str, fmpq]) -> Term:
    return put(written, {name: num(value) for name, value in values.items()})


def refuse_huge(what: str, term: Term, *others: Any) -> None:
    numbers = [*(sub.value for sub in walk(term) if sub.op == "num"), *others]
    if any(abs(number) > 10**300 for number in numbers):
        raise InputError(f"A number in the {what} is too large for floating point. Rescale it.")


def _slice_notes(objective: Objective | str) -> tuple[str, ...]:
    """That a model's name stands for its slice, and where the whole model is."""
    if not isinstance(objective, str) or not (entry := model(objective)).substitution:
        return ()
    fixed = [f"{name} = {value}" for name, value in entry.substitution]
    shown = ", ".join(fixed[:4]) + ", ..." * (len(fixed) > 4)
    whole = _IN_FULL.get(entry.name)
    return (
        f"Fitted the one-coin slice of {entry.name}, with one ability a worker: {shown}."
        + (f" For the whole model, use {whole}." if whole else ""),
    )


def _values(
    ranges: Mapping[str, Interval], given: Parameters, elsewhere: Collection[str]
) -> dict[str, fmpq]:
    if unknown := [name for name in given if name not in (*ranges, *elsewhere)]:
        known = listing(ranges) or "none"
        raise InputError(f"The objective has no parameter {listing(unknown)}. It has {known}.")
    values = {}
    for name, interval in ranges.items():
        if name not in given:
            raise InputError(f"Give {name} a value in {interval}: parameters={{{name!r}: ...}}.")
        values[name] = exact_value(name, given[name], interval)
    return values


def _ladder(ability: Interval) -> Iterator[float]:
    """Rising abilities, up to the end of the range or as near as the search goes."""
    high = float(ability.high)
    w = min(high, 1.0) / 16
    while w < high / 2 and (ability.is_bounded or w <= FARTHEST):
        yield w
        w *= 2
    if ability.is_bounded and ability.high_open:
        yield from (high * (1 - 0.5**k) for k in range(1, _HALVINGS + 1))
    elif ability.is_bounded:
        yield from (high / 2, high)


def _accurate(term: Term, w: float, losses: Floats) -> bool:
    """Whether the floating-point losses at this ability agree with interval arithmetic."""
    for x, loss in zip(_PROBES, losses, strict=True):
        if not abs(loss) < 1e100:
            return False
        box = {name: point(fmpq(*at.as_integer_ratio())) for name, at in (("x", x), ("w", w))}
        exact = Region(box).enclose(term, 256)
        slack = 1e-7 * (1 + abs(loss))
        low, high = (fmpq(*(loss + d).as_integer_ratio()) for d in (-slack, slack))
        if exact is None or exact.low > high or exact.high < low:
            return False
    return True
