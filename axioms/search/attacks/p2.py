"""P2: changes of ability that leave no room for a threshold g.

If L(x, ·) fails to rise from w₁ to w₂ then g(w₁) ≤ x, and if it fails to fall then g(w₂) ≥ x.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import count

from hypothesis import strategies as st

from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, Signs
from axioms.search.attacks.attack import Attack, Case, Violation, changed
from axioms.search.coordinates import HALF, ONE, ZERO, place, spans, tenth, units
from axioms.search.finds import number
from axioms.search.losses import Loss

Span = tuple[Fraction, Fraction]


def _below_top(span: Span, loss: Loss) -> Span:
    first, second = (place(u, loss.ability._replace(high_open=True)) for u in span)
    return min(first, second), max(first, second)


def _step(loss: Loss, x: Fraction, ws: Span, signs: Signs) -> Violation | None:
    """The two points and their comparison, if the change from w₁ to w₂ has one of these signs."""
    start, end = (x, ws[0]), (x, ws[1])
    gap = loss.change(start, end)
    if ws[0] < ws[1] and gap.signs <= signs:
        return Violation((start, end), (changed(start, end, gap),))
    return None


def _no_rise(x: Fraction, span: Span, loss: Loss) -> Violation | None:
    step = _step(loss, x, _below_top(span, loss), NONPOSITIVE) if x < HALF else None
    says = "The loss fails to rise with w at an x below 1/2, so below any threshold g:"
    return step and Violation(step.points, (says, *step.lines))


def _no_fall(span: Span, loss: Loss) -> Violation | None:
    step = _step(loss, ONE, _below_top(span, loss), NONNEGATIVE)
    says = "The loss fails to fall with w at x = 1, so above any threshold g:"
    return step and Violation(step.points, (says, *step.lines))


def _near_middle(low: Fraction, high: Fraction) -> Fraction:
    """The shortest decimal in the middle half of an interval."""
    middle = (low + high) / 2
    decimals = (round(middle, places) for places in count(1))
    return next(x for x in decimals if 4 * abs(x - middle) <= high - low)


def _retreat(span: Span, halvings: int, loss: Loss) -> Violation | None:
    """Bisect for x < x′ that force g(w) ≤ x and g(w) ≥ x′, at the w in the middle of the span."""
    first, last = _below_top(span, loss)
    w = (first + last) / 2
    low, high = ZERO, ONE
    at_least: tuple[Fraction, Violation] | None = None
    at_most: tuple[Fraction, Violation] | None = None
    for _ in range(halvings):
        x = _near_middle(low, high)
        no_fall = _step(loss, x, (first, w), NONNEGATIVE)
        no_rise = _step(loss, x, (w, last), NONPOSITIVE)
        if no_fall and (not at_least or x > at_least[0]):
            at_least = x, no_fall
        if no_rise and (not at_most or x < at_most[0]):
            at_most = x, no_rise
        if at_least and at_most and at_most[0] < at_least[0]:
            lines = (
                f"No threshold fits. g({number(w)}) ≥ {number(at_least[0])}, since",
                *at_least[1].lines,
                f"but g({number(w)}) ≤ {number(at_most[0])}, since",
                *at_most[1].lines,
            )
            return Violation((*at_least[1].points, *at_most[1].points), lines)
        if not no_fall and not no_rise:
            break
        low, high = (x, high) if no_fall else (low, x)
    return None


def _probes(digits: int) -> Iterator[Case]:
    halves = [(ZERO, HALF), (HALF, Fraction(3, 4))]
    for step in map(tenth, (1, 3, digits)):
        halves += [(ZERO, step), (1 - 2 * step, 1 - step)]
    for span in halves:
        yield partial(_no_fall, span)
        for x in (ZERO, Fraction(2, 5), HALF - tenth(digits)):
            yield partial(_no_rise, x, span)
    for span in halves[:3]:
        yield partial(_retreat, span, 4 * digits)


def _cases(digits: int) -> st.SearchStrategy[Case]:
    left = units(digits).map(lambda x: min(x, 1 - x))
    return st.one_of(
        st.builds(partial, st.just(_no_fall), spans(digits)),
        st.builds(partial, st.just(_no_rise), left, spans(digits)),
        st.builds(partial, st.just(_retreat), spans(digits), st.just(8)),
    )


ATTACK = Attack(_probes, _cases)
