"""Section 3: from one worker and one task to any number of them."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Statement
from axioms.syntax.statements import read_claim
from proofs.claim import Claim
from proofs.shah_zhou.hypotheses import MIDDLE, between
from proofs.shah_zhou.tables import ANSWERS, over_labels

SECTION_3 = Source(SHAH_ZHOU, "Section 3")
LOSS = "L({x}, {w})".format


def on_the_slice(claim: str, slices: dict[str, str], *where: str, **ranges: str) -> Statement:
    """The claim for every L, where all answers are 1 and each vector repeats the given value."""
    names = [*(f"{vector}[i]" for vector in slices), *slices.values()]
    conditions = ("y[k] == 1", *(f"{vector}[j] == {value}" for vector, value in slices.items()))
    box = dict.fromkeys(names, "(-oo, oo)") | ranges
    return read_claim(claim, box, ANSWERS, (*conditions, *where), functions=("L",))


SLICE = on_the_slice(f"{over_labels(LOSS)} == n*L(x1, w1)", {"x": "x1", "w": "w1"})

# The chord from (x, w) = (x1·1, w1·1) to (u, v) = (x2·1, w2·1).
FIRST, SECOND = ("x[task[k]]", "w[worker[k]]"), ("u[task[k]]", "v[worker[k]]")
LIFT = on_the_slice(
    f"{over_labels(LOSS, *map(between, FIRST, SECOND))} > "
    + between(over_labels(LOSS, *FIRST), over_labels(LOSS, *SECOND)),
    {"x": "x1", "w": "w1", "u": "x2", "v": "w2"},
    f"{MIDDLE} > {between('L(x1, w1)', 'L(x2, w2)')}",
    t="[0, 1]",
)

CLAIMS = (
    Claim(
        SECTION_3,
        says="On n answers that are all 1, the slice x = x·1, w = w·1 of the sum is n·L(x, w).",
        statement=SLICE,
        expect="proved",
        note="The kernel checks the sum itself: for every L, any number of labels, and any "
        "assignment of them to tasks and workers.",
    ),
    Claim(
        SECTION_3,
        says="So non-convexity lifts: if L is not convex, neither is the sum over those answers.",
        statement=LIFT,
        expect="proved",
        note="The kernel checks that where L is above its chord from (x₁, w₁) to (x₂, w₂), the sum "
        "is above its chord from (x₁·1, w₁·1) to (x₂·1, w₂·1): for every L, any number of labels, "
        "and any assignment.",
    ),
)
