"""Proposition 2: P2 implies Axiom 1."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.syntax.statements import read_entailment
from proofs.claim import Claim
from proofs.shah_zhou.hypotheses import SOME_ABILITY, near_0, near_1, p2

DELTA = "Min(1, W)/4"
EPSILON = f"Min({DELTA}, 1 - g({DELTA}))"

# (a, b) is any point. ε does not depend on it.
AXIOM_1 = (
    f"(0 < {EPSILON} < Min(1, W))"
    f" & (~({near_0('a', 'b', EPSILON)}) | (L(a, b) > L(a, 0)))"
    f" & (~({near_1('a', 'b', EPSILON)}) | (L(a, b) < L(a, 0)))"
)
P2 = p2(
    ranged=(("0",), (DELTA,)), ordered=("b", DELTA), rises=("a", "0", "b"), falls=("a", "0", "b")
)

CLAIMS = (
    Claim(
        Source(SHAH_ZHOU, "Proposition 2"),
        says="Every L that satisfies P2 satisfies Axiom 1.",
        statement=read_entailment(("W", "a", "b"), ("L", "g"), (SOME_ABILITY, *P2), AXIOM_1),
        expect="proved",
        note="For every L and g, with ε = min(δ, 1 − g(δ)) and δ = min(1, W)/4.",
        headline=True,
    ),
)
