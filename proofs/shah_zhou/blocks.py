"""The paper's examples over the whole k × d table: not convex, but convex in each block.

So each step of alternating minimisation is a convex problem, although the whole is not.
"""

from collections.abc import Iterator, Mapping

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Shape
from axioms.syntax.statements import read_function
from proofs.claim import Claim, Not
from proofs.shah_zhou.formulas import at, full
from proofs.shah_zhou.tables import over_table

X, REALS = {"x": "[0, 1]"}, "(-oo, oo)"
SIGMAS = dict.fromkeys(("sigma00", "sigma01", "sigma10", "sigma11"), REALS)
TAUS = dict.fromkeys(("tau0", "tau1"), REALS)
GLAD = X | {"alpha": REALS, "beta": "(0, oo)"}


def convex_in(formula: str, box: Mapping[str, str], *block: str) -> Shape:
    return Shape(read_function(formula, box, {}), "convex", block=block)


def on_the_table(
    example: int,
    title: str,
    name: str,
    tasks: Mapping[str, str],
    workers: Mapping[str, str],
    blocks: Mapping[str, tuple[str, ...]],
    ranges: str,
) -> Iterator[Claim]:
    """`blocks` are the names in each, by what the row calls them."""
    objective = over_table(full(name, 1), full(name, 0), X | dict(tasks), workers)
    yield Claim(
        Source(SHAH_ZHOU, f"Example {example}"),
        f"{title} over the whole k × d table is convex.",
        Shape(objective, "convex"),
        "refuted",
        f"With {ranges}.",
    )
    yield Claim(
        Source(SHAH_ZHOU, "beyond"),
        f"{title} over the whole table is convex in {', and in '.join(['x', *blocks])}.",
        tuple(Shape(objective, "convex", block=block) for block in [("x",), *blocks.values()]),
        "proved",
        f"For all k and d, and every table, with {ranges}.",
    )


W = {"w": ("w",)}
CLAIMS = (
    *on_the_table(1, "Dawid–Skene", "dawid-skene", {}, {"w": "[0, 1)"}, W, "w in [0, 1)"),
    *on_the_table(
        2,
        "The two-coin model",
        "two-coin",
        {},
        dict.fromkeys(("p0", "p1"), "(0, 1)"),
        {"p₀ and p₁ together": ("p0", "p1")},
        "p₀ and p₁ in (0, 1)",
    ),
    *on_the_table(3, "The Gaussian loss", "additive-noise", {}, {"w": "[0, oo)"}, W, "any w ≥ 0"),
    *on_the_table(
        4,
        "Minimax entropy",
        "minimax-entropy",
        TAUS,
        SIGMAS,
        {"all the σ and τ together": (*SIGMAS, *TAUS)},
        "any real σ and τ, and −log of each answer's chance as its loss",
    ),
    *on_the_table(
        5,
        "GLAD",
        "glad",
        {"beta": "(0, oo)"},
        {"alpha": REALS},
        {"α": ("alpha",), "β": ("beta",)},
        "any real α and any β > 0",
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
