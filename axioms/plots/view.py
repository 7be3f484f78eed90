"""An objective made ready to draw: a value for each parameter, and a bounded range of w."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Real
from typing import Any, Self

import numpy as np
from flint import fmpq
from matplotlib.axes import Axes

from axioms.atoms.symbolic import Expression, symbol
from axioms.catalog.models import objective_of
from axioms.crowd.fitting.floating import in_floats
from axioms.crowd.fitting.loss import Loss, Parameters
from axioms.crowd.tables.graph import Floats
from axioms.errors import InputError
from axioms.kernel.intervals import Interval
from axioms.kernel.statements import Roles
from axioms.kernel.terms import tidy
from axioms.plots import canvas
from axioms.printing import tex
from axioms.syntax.from_sympy import to_term
from axioms.syntax.ranges import parse_interval
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.objective import (
    Objective,
    starting_at,
    statement_of,
    varied,
)
from axioms.verifier.verdicts import Verdict
from axioms.verifier.verification import verify

_OPEN_MARGIN = fmpq(1, 20)  # Left off at an open end, where a loss often grows without bound.
_UNBOUNDED = 4


@dataclass(frozen=True)
class View:
    """The loss at one setting of its parameters, for abilities from `w_min` to `w_max`.

    `objective` has each parameter's range narrowed to its value, so that the verdicts are those of
    the very loss that is drawn. Abilities are in the model's own units, but for `loss`, whose w
    counts from `w_min`.
    """

    objective: Objective
    values: Mapping[str, Fraction]
    loss: Loss
    w_min: float
    w_max: float
    timeout: float = TIMEOUT
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        objective: Objective | str,
        parameters: Parameters | None = None,
        w_max: float | None = None,
        timeout: float = TIMEOUT,
    ) -> Self:
        objective = objective_of(objective)
        statement = statement_of(objective, "convex")
        ranges, roles = statement.function.parameters, statement.roles
        abilities = statement.function.box[roles.ability]
        bottom, given = _bottom(abilities, roles.spammer), {} if parameters is None else parameters
        renamed = given
        if isinstance(given, Mapping):  # `Loss` refuses anything else.
            given = {**{name: _ordinary(ranges[name]) for name in ranges}, **given}
            renamed = {roles.renaming.get(n, n) if n in ranges else n: v for n, v in given.items()}
        loss, w_min = Loss.of(starting_at(objective, bottom), renamed), float(bottom)
        values = {name: Fraction(str(value)) for name, value in given.items()}
        if values:
            points = {name: f"[{value}, {value}]" for name, value in values.items()}
            objective = varied(objective, parameters=points)
        top = _top(abilities, loss, w_min, float(roles.spammer), w_max)
        return cls(objective, values, loss, w_min, top, timeout)

    @property
    def roles(self) -> Roles:
        return statement_of(self.objective, "convex").roles

    @property
    def x(self) -> str:
        """The answer's name, for Matplotlib's mathematics."""
        return _typeset(self.roles.answer)

    @property
    def w(self) -> str:
        return _typeset(self.roles.ability)

    @property
    def named(self) -> str:
        return f"L({self.x}, {self.w})"

    @property
    def spammer(self) -> float:
        return float(self.roles.spammer)

    @property
    def shows_spammer(self) -> bool:
        return self.w_min <= self.spammer <= self.w_max

    def decide(self, *names: str) -> list[Verdict]:
        if missing := [name for name in names if name not in self.verdicts]:
            self.verdicts.update(verify(self.objective, missing, timeout=self.timeout))
        return [self.verdicts[name] for name in names]

    @property
    def setting(self) -> str:
        """The parameters' values, in words."""
        return ", ".join(f"{name} = {float(value):.4g}" for name, value in self.values.items())

    def grid(self, size: int = 161) -> tuple[Floats, Floats]:
        x, w = np.meshgrid(np.linspace(0, 1, size), np.linspace(self.w_min, self.w_max, size))
        return x, w

    def inner_grid(self, size: int = 161) -> tuple[Floats, Floats]:
        """A grid moved just off the edges and off simple fractions, where derivatives may fail."""
        x, w = self.grid(size)
        up = 4.7e-4 * (self.w_max - self.w_min) - 6.1e-4 * (w - self.w_min)
        return 3.1e-4 + x * (1 - 8.3e-4), w + up

    def heights(self, x: Floats, w: Floats) -> Floats:
        """L, with NaN where floats overflow."""
        heights = self.loss.value(x, w - self.w_min)[0]
        return np.where(np.isfinite(heights), heights, np.nan)

    def slopes(self, x: Floats, w: Floats) -> Floats:
        """∂L/∂x and ∂L/∂w."""
        return np.array(self.loss.with_slopes(x, w - self.w_min)[1:])

    def evaluate(self, expression: Expression, w: Floats) -> Floats:
        """A witness's formula in the ability and the parameters, in floats."""
        values = {symbol(name): value for name, value in self.values.items()}
        fixed = expression.xreplace({**values, symbol(self.roles.ability): symbol("w")})
        return in_floats(tidy(to_term(fixed)))[0](w * 0, w)[0]

    def coordinates(self, point: Mapping[str, Any]) -> tuple[Any, Any]:
        return point[self.roles.answer], point[self.roles.ability]

    def places(self, verdict: Verdict) -> tuple[Floats, Floats]:
        """The answers and the abilities of a refutation's points."""
        x, w = np.array([self.coordinates(p) for p in verdict.witness["points"]], dtype=float).T
        return x, w

    def mark(self, ax: Axes, x: Floats, w: Floats, marker: str, label: str) -> None:
        """Mark points, whole even on the frame. The label owns up to any beyond it."""
        seen = (self.w_min <= w) & (w <= self.w_max)
        label += f", down to ${self.w}$ = {w.min():.3g}" * bool(w.min() < self.w_min)
        label += f", up to ${self.w}$ = {w.max():.3g}" * bool(w.max() > self.w_max)
        ax.plot(
            x[seen], w[seen], marker, color="black", clip_on=False, in_layout=False, label=label
        )

    def frame(self, ax: Axes, heading: str, verdicts: str = "") -> None:
        """Label the (x, w) plane. If the range of w goes further than the picture, say so."""
        abilities = parse_interval(self.objective.ability)
        cut = float(abilities.low) < self.w_min or self.w_max < float(abilities.high)
        whole = f" in {self.objective.ability.replace('oo', '∞')}" * cut
        ax.set(xlim=(0, 1), ylim=(self.w_min, self.w_max))
        ax.set(xlabel=f"soft answer ${self.x}$", ylabel=f"ability ${self.w}${whole}")
        self.entitle(ax, heading, verdicts)

    def entitle(self, ax: Axes, heading: str, verdicts: str = "") -> None:
        canvas.title(ax, f"{heading}, {self.setting}" if self.values else heading, verdicts)


def _typeset(name: str) -> str:
    return tex.name(name).replace(r"\allowbreak", "")  # Matplotlib breaks no lines.


def _ordinary(interval: Interval) -> Fraction:
    """The middle of a bounded range. Otherwise 1, or a step inside the one end."""
    low, high = (None if "oo" in str(end) else Fraction(str(end)) for end in interval[:2])
    if low is not None and high is not None:
        return (low + high) / 2
    if low is not None and low >= 1:
        return low + 1
    return high - 1 if high is not None and high <= 1 else Fraction(1)


def _bottom(abilities: Interval, spammer: fmpq) -> fmpq:
    """The lowest ability that is drawn."""
    if not math.isfinite(abilities.low):
        return min(spammer, abilities.high) - _UNBOUNDED
    width = abilities.high - abilities.low if abilities.is_bounded else fmpq(_UNBOUNDED)
    return abilities.low + width * _OPEN_MARGIN * int(abilities.low_open)


def _top(abilities: Interval, loss: Loss, w_min: float, spammer: float, w_max: Any) -> float:
    high = float(abilities.high)
    if w_max is None:
        usual = high - (high - w_min) * float(_OPEN_MARGIN) * abilities.high_open
        return min(usual if high < math.inf else max(w_min, spammer) + _UNBOUNDED, w_min + loss.top)
    usable = isinstance(w_max, Real) and w_min < float(w_max) <= high
    if not usable or (w_max == high and abilities.high_open):
        raise InputError(
            f"w_max must be a number above {w_min:g} in {abilities}, not {w_max!r:.40}."
        )
    return float(w_max)
