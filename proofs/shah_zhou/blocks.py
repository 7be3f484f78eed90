"""Beyond the paper: the blocks in which each full model is convex.

A sum over labels is convex in a block if each label's loss is. So each step of alternating
minimisation is a convex problem, although the whole is not.
"""

from collections.abc import Mapping

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Shape
from axioms.syntax.statements import read_function
from proofs.claim import Claim, Not
from proofs.shah_zhou.formulas import at, full

X, REALS = {"x": "[0, 1]"}, "(-oo, oo)"
SIGMAS_AND_TAUS = ("sigma00", "sigma01", "sigma10", "sigma11", "tau0", "tau1")
MINIMAX = X | dict.fromkeys(SIGMAS_AND_TAUS, REALS)
GLAD = X | {"alpha": REALS, "beta": "(0, oo)"}


def convex_in(formula: str, box: Mapping[str, str], *block: str) -> Shape:
    return Shape(read_function(formula, box, {}), "convex", block=block)


def blockwise(
    says: str, name: str, box: Mapping[str, str], note: str, *blocks: tuple[str, ...]
) -> Claim:
    parts = (convex_in(full(name, answer), box, *block) for block in blocks for answer in (1, 0))
    return Claim(
        Source(SHAH_ZHOU, "beyond"),
        says,
        tuple(parts),
        "proved",
        f"For one label of either answer, {note}",
    )


CLAIMS = (
    blockwise(
        "Dawid–Skene is convex in x, and convex in w.",
        "dawid-skene",
        X | {"w": "(-1, 1)"},
        "with w in (−1, 1).",
        ("x",),
        ("w",),
    ),
    blockwise(
        "The two-coin model is convex in x, and convex in p₀ and p₁ together.",
        "two-coin",
        X | {"p0": "(0, 1)", "p1": "(0, 1)"},
        "with p₀ and p₁ in (0, 1). These are the two steps of EM.",
        ("x",),
        ("p0", "p1"),
    ),
    blockwise(
        "The Gaussian loss is convex in x, and convex in w.",
        "additive-noise",
        X | {"w": REALS},
        "with any real w.",
        ("x",),
        ("w",),
    ),
    blockwise(
        "Minimax entropy is convex in x, and in all the σ and τ together.",
        "minimax-entropy",
        MINIMAX,
        "as −log of its chance, with any real σ and τ.",
        ("x",),
        SIGMAS_AND_TAUS,
    ),
    blockwise(
        "GLAD is convex in each of x, α and β.",
        "glad",
        GLAD,
        "with any real α and any β > 0.",
        ("x",),
        ("alpha",),
        ("beta",),
    ),
    Claim(
        Source(SHAH_ZHOU, "beyond"),
        says="GLAD is convex neither in α and β together, nor in log β.",
        statement=(
            Not(convex_in(full("glad"), GLAD, "alpha", "beta")),
            Not(convex_in(at(full("glad"), beta="exp(s)"), X | {"alpha": REALS, "s": REALS}, "s")),
        ),
        expect="proved",
        note="For one answer of 1. So a step in log β is no convex problem.",
    ),
)
