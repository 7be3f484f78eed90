"""Planes that lie below a convex summand on its whole box, one for each edge of its part."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from axioms.crowd.fitting.loss import Loss, Summand
from axioms.crowd.tables.graph import Floats
from axioms.kernel.intervals import INFINITY, Interval
from axioms.kernel.regions import Region

# A plane touches this far from the point asked for, and inside the box. A later distance is for
# the edges at which floats did not bear out an earlier one.
_OFFSETS = (1e-10, 1e-7, 1e-4)
# A direction that no branch boundary is likely to follow. Off those a summand has a gradient.
_ASKEW = (0.3719, 0.8293)
_PROBE = 1e-3
_ROUNDING = 1e-10
_CELLS = 1024


@dataclass(frozen=True)
class Planes:
    """height + in_x·x + in_w·w, by edge. The height is −∞ where no plane is known."""

    height: Floats
    in_x: Floats
    in_w: Floats

    @classmethod
    def touching(cls, summand: Summand, loss: Loss, x: Floats, w: Floats) -> Self:
        """Tangent planes beside these points. One is kept only if it passes below near values."""
        height, in_x, in_w = np.full(len(x), -np.inf), np.zeros(len(x)), np.zeros(len(x))
        for offset in _OFFSETS:
            if not len(left := np.flatnonzero(np.isinf(height))):
                break
            at_x = _beside(x[left], offset * _ASKEW[0], 1)
            at_w = _beside(w[left], offset * _ASKEW[1] * (loss.unit + w[left]), loss.top)
            value, g, h = summand.with_slopes(at_x, at_w)
            with np.errstate(invalid="ignore", over="ignore"):
                good = np.isfinite(value + g + h)
                slack = _ROUNDING * (loss.scale + np.abs(value))
                for dx, dw in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                    to_x = (at_x + dx * _PROBE).clip(0, 1)
                    to_w = (at_w + dw * _PROBE * (loss.unit + at_w)).clip(0, loss.top)
                    plane = value + g * (to_x - at_x) + h * (to_w - at_w)
                    good &= ~(summand.value(to_x, to_w)[0] < plane - slack)
                found = value - g * at_x - h * at_w - slack, g, h
            for column, numbers in zip((height, in_x, in_w), found, strict=True):
                column[left[good]] = numbers[good]
        return cls(height, in_x, in_w)

    @classmethod
    def level(cls, summand: Summand, loss: Loss, x: Floats) -> Self:
        """Planes that do not fall as w grows, on an unbounded range.

        A falling tangent at w = top, made level there, is below the summand up to top. Beyond it,
        interval arithmetic gives a floor on each of many cells of x.
        """
        far = cls.touching(summand, loss, x, np.full(len(x), loss.top))
        falls = far.in_w <= 0  # A 0 may have underflowed.
        if "w" not in summand.term.names or not falls.any():
            return far
        beyond, floors = Interval(fmpq(*loss.top.as_integer_ratio()), INFINITY, False, True), []
        for cell in range(_CELLS):
            box = {"x": Interval(fmpq(cell, _CELLS), fmpq(cell + 1, _CELLS)), "w": beyond}
            enclosure = Region(box).enclose(summand.term)
            floors.append(float(enclosure.low) if enclosure else -np.inf)
        ceiling = np.full(len(x), np.inf)
        for cell, floor in enumerate(floors):
            highest = far.in_x * (cell + (far.in_x > 0)) / _CELLS
            ceiling = np.minimum(ceiling, floor - highest)
        height = np.minimum(far.height + far.in_w * loss.top, ceiling)
        return cls(np.where(falls, height, far.height), far.in_x, np.where(falls, 0, far.in_w))

    def mixed(self, other: "Planes", share: NDArray[np.floating]) -> "Planes":
        """A weighted mean of planes below a function is below it too."""
        with np.errstate(invalid="ignore"):
            columns = (
                np.select([share == 0, share == 1], [a, b], (1 - share) * a + share * b)
                for a, b in zip(self.columns, other.columns, strict=True)
            )
            return Planes(*columns)

    @property
    def columns(self) -> tuple[Floats, Floats, Floats]:
        return self.height, self.in_x, self.in_w


def _beside(at: Floats, step: Floats | float, top: float) -> Floats:
    """A step up from the point, or down from the top."""
    return np.minimum(at.clip(min=0) + step, top - step)
