"""The objectives of Shah and Zhou's Examples 1 to 5 and Theorem 3, for one label.

The paper's n labels multiply each by n, which changes none of the properties.
"""

import sympy

from axioms.atoms.symbolic import Expression, symbol
from axioms.catalog.entry import HALF, OPEN_END, Model, w, x
from axioms.catalog.sources import SHAH_ZHOU, Source


def _mirrored(loss: Expression) -> tuple[Expression, Expression]:
    return loss.subs(x, 1 - x), loss


def _two_coin(answer: int) -> Expression:
    """p0 and p1 are the worker's chances of being right when the truth is 0 and 1."""
    p0, p1 = symbol("p0"), symbol("p1")
    if_one, if_zero = (p1, 1 - p0) if answer else (1 - p1, p0)
    return -x * sympy.log(if_one) - (1 - x) * sympy.log(if_zero)


def _minimax_entropy(answer: int) -> Expression:
    """The chance of an answer. tau{a} is the task's pull to a, sigma{a}{truth} the worker's."""
    weights = [
        sympy.exp(
            (1 - x) * (symbol(f"tau{a}") + symbol(f"sigma{a}0"))
            + x * (symbol(f"tau{a}") + symbol(f"sigma{a}1"))
        )
        for a in (0, 1)
    ]
    return weights[answer] / sum(weights)


def glad(answer: int) -> Expression:
    """A worker of ability α is right with chance 1/(1 + exp(−αβ)) on a task of difficulty 1/β."""
    margin, agreement = symbol("alpha") * symbol("beta"), x if answer else 1 - x
    return agreement * sympy.log(1 + sympy.exp(-margin)) + (1 - agreement) * sympy.log(
        1 + sympy.exp(margin)
    )


_MINIMAX_SLICE = (
    *((symbol(f"tau{a}"), sympy.S.Zero) for a in (0, 1)),
    *((symbol(f"sigma{a}{b}"), HALF + (w if a == b else -w)) for a in (0, 1) for b in (0, 1)),
)

THEOREM_3_PLANES = (-w - x - 1, w - 5 * x + 1)

EXAMPLES = (
    Model(
        "dawid-skene",
        Source(SHAH_ZHOU, "Example 1"),
        _mirrored(-x * sympy.log((1 + w) / 2) - (1 - x) * sympy.log((1 - w) / 2)),
        ability="[0, 1)",
        departures=(OPEN_END,),
    ),
    Model(
        "two-coin",
        Source(SHAH_ZHOU, "Example 2"),
        (_two_coin(0), _two_coin(1)),
        ((symbol("p0"), (1 + w) / 2), (symbol("p1"), (1 + w) / 2)),
        ability="[0, 1)",
        departures=(OPEN_END,),
    ),
    Model(
        "additive-noise",
        Source(SHAH_ZHOU, "Example 3"),
        _mirrored(-sympy.log((1 + sympy.erf(w * (x - HALF) / sympy.sqrt(2))) / 2)),
        departures=("The noise is standard Gaussian and W = 1. The paper leaves both open.",),
    ),
    Model(
        "minimax-entropy",
        Source(SHAH_ZHOU, "Example 4"),
        (-sympy.log(_minimax_entropy(0)), -sympy.log(_minimax_entropy(1))),
        _MINIMAX_SLICE,
        departures=("This is −log of the printed form, which is a probability and not a loss.",),
    ),
    Model(
        "minimax-entropy-as-printed",
        Source(SHAH_ZHOU, "Example 4"),
        (_minimax_entropy(0), _minimax_entropy(1)),
        _MINIMAX_SLICE,
    ),
    Model(
        "glad",
        Source(SHAH_ZHOU, "Example 5"),
        (glad(0), glad(1)),
        ((symbol("alpha"), w), (symbol("beta"), sympy.S.One)),
        departures=(
            "β = 1 gives the printed formula. Our copy says β = 0, which gives a constant.",
        ),
    ),
    Model(
        "theorem3",
        Source(SHAH_ZHOU, "Theorem 3"),
        _mirrored(sympy.Max(*THEOREM_3_PLANES)),
        departures=("Written as the maximum of its two planes, as the paper's proof does.",),
    ),
)
