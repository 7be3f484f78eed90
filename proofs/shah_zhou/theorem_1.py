"""Theorem 1: no L with Axioms 1 and 2 is convex. The proof shows more."""

from collections.abc import Callable

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Entails
from axioms.syntax.statements import Assumption, read_entailment
from proofs.claim import Claim
from proofs.shah_zhou.hypotheses import SOME_ABILITY, axiom_1, axiom_2, convex, quasiconvex

# The paper takes a small ε without loss of generality. Here the kernel checks that too.
SMALL = "(Min(ε, W, 1)/2)"
FAR = (f"1 - {SMALL}/2", f"{SMALL}/2")
NEAR = (f"{SMALL}*({FAR[0]})", f"{SMALL}*({FAR[1]})")


def excluded(shape: Callable[..., Assumption]) -> Entails:
    return read_entailment(
        ("W", "ε"),
        ("L",),
        (
            SOME_ABILITY,
            *axiom_1(NEAR, FAR),
            axiom_2(NEAR[:1], FAR[:1]),
            shape(("0", "0", *FAR, SMALL)),
        ),
    )


CLAIMS = (
    Claim(
        Source(SHAH_ZHOU, "Theorem 1"),
        says="No L that satisfies Axioms 1 and 2 is convex.",
        statement=excluded(convex),
        expect="proved",
        note="For every L, continuous or not. Shrink ε, and let c be the spammer's loss. L is c at "
        "(0, 0) and below c at (1 − ε/2, ε/2), yet above c at ε of the way between them.",
        headline=True,
    ),
    Claim(
        Source(SHAH_ZHOU, "beyond"),
        says="No L that satisfies Axioms 1 and 2 is even quasiconvex.",
        statement=excluded(quasiconvex),
        expect="proved",
        note="For every L, by the same three points: the middle one is above both ends.",
    ),
)
