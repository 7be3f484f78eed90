"""Models that Shah and Zhou do not treat, each for one label and with an affine slice.

A soft answer enters as in the paper's Example 1, by weighting the log-likelihood under each truth,
except where the model itself sums the truth out.
"""

from collections.abc import Callable

import sympy

from axioms.atoms.symbolic import Expression, symbol
from axioms.catalog.entry import HALF, OPEN_END, Model, w, x
from axioms.catalog.examples import glad
from axioms.catalog.sources import Source
from axioms.errors import InputError

_ZERO, _ONE = sympy.S.Zero, sympy.S.One
_MOST_CLASSES = 100


def _both(loss: Callable[[int], Expression]) -> tuple[Expression, Expression]:
    return loss(0), loss(1)


def _agreement(answer: int) -> Expression:
    return x if answer else 1 - x


def _sigmoid(u: Expression) -> Expression:
    return 1 / (1 + sympy.exp(-u))


def dawid_skene_k(classes: int = 3) -> Model:
    """Dawid and Skene's model for this many classes.

    z{k} is the task's chance of class k, and pi{k}_{a} the worker's of answering a in that class.
    """
    if type(classes) is not int or not 2 <= classes <= _MOST_CLASSES:
        raise InputError(
            f"classes is a whole number from 2 to {_MOST_CLASSES}, not {classes!r:.40}."
        )
    z = [symbol(f"z{k}") for k in range(classes)]
    confusion = {(k, a): symbol(f"pi{k}_{a}") for k in range(classes) for a in (0, 1)}
    return Model(
        "dawid-skene-k",
        Source("Dawid and Skene (1979)", "the likelihood given the true classes"),
        _both(lambda a: -sum(z[k] * sympy.log(confusion[k, a]) for k in range(classes))),
        (
            *zip(z, [1 - x, x, *[_ZERO] * (classes - 2)], strict=True),
            *((p, (1 - w) / classes + w * int(k == a)) for (k, a), p in confusion.items()),
        ),
        ability="[0, 1)",
        departures=(
            f"Written out for K = {classes}. On the slice the task is in class 0 or 1, and the "
            "worker knows the answer with chance w and otherwise guesses among all K.",
            OPEN_END,
        ),
    )


def _mace(answer: int) -> Expression:
    """The worker copies the truth with chance θ, and otherwise answers a with chance ξ{a}."""
    theta = symbol("theta")
    return -sympy.log(theta * _agreement(answer) + (1 - theta) * symbol(f"xi{answer}"))


def _item_response(guessing: Expression) -> tuple[Expression, Expression]:
    """A worker of ability θ is right with chance c + (1 − c)·σ(a(θ − b))."""
    margin = symbol("a") * (symbol("theta") - symbol("b"))
    right, wrong = guessing + (1 - guessing) * _sigmoid(margin), (1 - guessing) * _sigmoid(-margin)
    return _both(lambda a: -_agreement(a) * sympy.log(right) - _agreement(1 - a) * sympy.log(wrong))


def _crowd_bt(answer: int) -> Expression:
    """The worker prefers item `answer`, and follows Bradley and Terry's model with chance η."""
    eta, chosen, other = symbol("eta"), *(sympy.exp(symbol(f"s{a}")) for a in (answer, 1 - answer))
    return -sympy.log((eta * chosen + (1 - eta) * other) / (chosen + other))


def _crh(answer: int) -> Expression:
    """A source's weight times its squared distance from the truth (z0, z1), and its constraint."""
    distance = sum((symbol(f"z{k}") - int(k == answer)) ** 2 for k in (0, 1))
    return w * distance + symbol("lam") * sympy.exp(-w)


def _glad_with_prior(answer: int) -> Expression:
    return glad(answer) + (symbol("alpha") - 1) ** 2 / 2 + (sympy.log(symbol("beta")) - 1) ** 2 / 2


def _slice(**values: Expression) -> tuple[tuple[Expression, Expression], ...]:
    return tuple((symbol(name), value) for name, value in values.items())


_FOR_CROWDS = "The source knows which answer is right. Here the soft answer x weights both cases."
LITERATURE = (
    dawid_skene_k(),
    Model(
        "mace",
        Source("Hovy, Berg-Kirkpatrick, Vaswani and Hovy (2013)", "the marginal likelihood"),
        _both(_mace),
        _slice(theta=w, xi0=HALF, xi1=HALF),
        ability="[0, 1)",
        departures=("The truth is 1 with chance x, where the source takes it uniform.", OPEN_END),
    ),
    Model(
        "irt-2pl",
        Source("Birnbaum (1968)", "the two-parameter logistic model"),
        _item_response(_ZERO),
        _slice(theta=w, a=_ONE, b=_ZERO),
        departures=(_FOR_CROWDS, "The slice is GLAD's."),
    ),
    Model(
        "irt-3pl",
        Source("Birnbaum (1968)", "the three-parameter logistic model"),
        _item_response(symbol("c")),
        _slice(theta=w, a=_ONE, b=sympy.log(2), c=HALF / 2),
        departures=(_FOR_CROWDS, "With c = 1/4, b = log 2 makes w = 0 right half of the time."),
    ),
    Model(
        "crowd-bt",
        Source("Chen, Bennett, Collins-Thompson and Horvitz (2013)", "the likelihood"),
        _both(_crowd_bt),
        _slice(eta=(1 + w) / 2, s0=1 - x, s1=x),
        departures=("The model has scores and no soft answer, so x sets their difference.",),
    ),
    Model(
        "crh",
        Source("Li, Li, Gao, Zhao, Fan and Han (2014)", "the squared loss"),
        _both(_crh),
        _slice(z0=1 - x, z1=x, lam=HALF),
        departures=(
            "The constraint that all the sources' exp(−w) sum to 1 enters with a multiplier lam. "
            "At lam = 1/2 a weight just above 0 pays where x > 1/2.",
        ),
    ),
    Model(
        "glad-prior",
        Source("Whitehill, Ruvolo, Wu, Bergsma and Movellan (2009)", "with the priors"),
        _both(_glad_with_prior),
        _slice(alpha=w, beta=_ONE),
        departures=("α and log β are N(1, 1). The worker and the task have this one label.",),
    ),
)
