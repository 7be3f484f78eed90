"""Theorem 3: without Axiom 2, a convex objective exists."""

from functools import partial

from flint import fmpq

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Satisfies, Shape
from axioms.syntax.statements import read_claim, read_function
from proofs.claim import Claim, Using
from proofs.shah_zhou.formulas import SQUARE, at, has, listed, loss, p1_to_p3, total
from proofs.shah_zhou.tables import ANSWERS, over_labels, over_table

THEOREM_3 = Source(SHAH_ZHOU, "Theorem 3")

PRINTED = "Piecewise((-w - x - 1, w <= 2*x - 1), (w - 5*x + 1, w >= 2*x - 1))"
FUNCTION = loss(PRINTED)
P1, P2, _ = p1_to_p3(FUNCTION, "(1 + w)/2")

LABELS = {(1, 1): 1, (1, 2): 1, (2, 1): 0, (2, 2): 0}
SWAPPED = {(j, i): answer for (i, j), answer in LABELS.items()}
BOX = dict.fromkeys(("x1", "x2", "w1", "w2"), "[0, 1]")

UNIT = "[0, 1]"
EVERY_TABLE = Shape(over_table(PRINTED, at(PRINTED, x="1 - x"), {"x": UNIT}, {"w": UNIT}), "convex")
EVERY_ASSIGNMENT = Shape(
    read_function(over_labels(partial(at, PRINTED)), {"x[i]": "[0, 1]", "w[i]": "[0, 1]"}, ANSWERS),
    "convex",
)

CLAIMS = (
    Claim(
        THEOREM_3,
        says="The piecewise function (2) is the maximum of two planes, and is convex.",
        statement=(
            read_claim(f"{PRINTED} == Max(-w - x - 1, w - 5*x + 1)", SQUARE),
            read_claim(f"{PRINTED} == {listed('theorem3')}", SQUARE),
            *has(FUNCTION, "convex"),
        ),
        expect="proved",
        note="The planes are −w − x − 1 and w − 5x + 1. They meet where w = 2x − 1.",
    ),
    Claim(
        THEOREM_3,
        says="The function (2) has P1, P2 with g(w) = (1 + w)/2, and Axiom 1 with ε = 2/5.",
        statement=(P1, P2, Using(Satisfies(FUNCTION, "axiom1"), ("epsilon", fmpq(2, 5)))),
        expect="proved",
        note="Axiom 1 is checked from its definition, without Proposition 2.",
    ),
    Claim(
        THEOREM_3,
        says="The function (2) has Axiom 2.",
        statement=Satisfies(FUNCTION, "axiom2"),
        expect="refuted",
        note="The paper gives it up, as Theorem 1 says it must.",
    ),
    Claim(
        THEOREM_3,
        says="The printed sum of L(xᵢ, wⱼ), for worker i and task j, scores each label by its own "
        "task and worker.",
        statement=read_claim(
            f"{total(listed('theorem3'), SWAPPED)} == {total(listed('theorem3'), LABELS)}", BOX
        ),
        expect="refuted",
        note="The indices are swapped. Let worker 1 answer 1 to two tasks, and worker 2 answer 0.",
        correction=True,
    ),
    Claim(
        THEOREM_3,
        says="The sum of L(xⱼ, wᵢ) over the whole k × d table is convex.",
        statement=(EVERY_TABLE, EVERY_ASSIGNMENT),
        headline=True,
        expect="proved",
        note="The kernel checks the sum itself, in all the x and w together: for all k and d, and "
        "every table. It does so too for a list of labels, in which a worker may answer twice.",
        correction=True,
    ),
)
