"""Example 5: the GLAD model."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Satisfies
from axioms.syntax.statements import read_claim
from proofs.claim import Claim
from proofs.shah_zhou.formulas import SQUARE, at, full, listed, loss, p1_to_p3

EXAMPLE_5 = Source(SHAH_ZHOU, "Example 5")

PRINTED = "x*log(1 + exp(-w)) + (1 - x)*log(1 + exp(w))"


def sliced(beta: str, answer: int = 1) -> str:
    return at(full("glad", answer), alpha="w", beta=beta)


CLAIMS = (
    Claim(
        EXAMPLE_5,
        says="The GLAD loss has P1–P3, with g(w) = 1/(1 + e⁻ʷ).",
        statement=(
            *p1_to_p3(loss(PRINTED), "1/(1 + exp(-w))"),
            read_claim(f"{PRINTED} == {listed('glad')}", SQUARE),
        ),
        expect="proved",
        note="The printed formula for one label, and w in [0, 1].",
    ),
    Claim(
        EXAMPLE_5,
        says="The GLAD loss is convex.",
        statement=Satisfies(loss(PRINTED), "convex"),
        expect="refuted",
    ),
    Claim(
        EXAMPLE_5,
        says="β = 0 in the full GLAD model gives the printed formula.",
        statement=read_claim(f"{sliced('0')} == {PRINTED}", SQUARE),
        expect="refuted",
        note="A worker is right with chance 1/(1 + exp(−wβ)), so at β = 0 everyone guesses.",
        correction=True,
    ),
    Claim(
        EXAMPLE_5,
        says="β = 1 gives the printed formula, and β = 0 the constant log 2.",
        statement=(
            read_claim(f"{sliced('1')} == {PRINTED}", SQUARE),
            read_claim(f"{sliced('1', answer=0)} == {at(PRINTED, x='1 - x')}", SQUARE),
            *(read_claim(f"{sliced('0', answer)} == log(2)", SQUARE) for answer in (1, 0)),
        ),
        expect="proved",
        note="By substitution, for both answers. So read log β = 0.",
        correction=True,
    ),
)
