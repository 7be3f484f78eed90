"""Example 1: the Dawid-Skene model."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Satisfies
from axioms.syntax.statements import read_claim
from proofs.claim import Claim, Counterexample
from proofs.shah_zhou.formulas import OPEN_TOP, listed, loss, p1_to_p3, partial

EXAMPLE_1 = Source(SHAH_ZHOU, "Example 1")

PRINTED = "-(x*log((1 + w)/2) + (1 - x)*log((1 - w)/2))"
DAWID_SKENE = loss(PRINTED, OPEN_TOP)
SLOPE = partial(PRINTED, "x")
FLAT = read_claim(f"{SLOPE} == 0", OPEN_TOP | {"w": "[0, 0]"})
DETERMINANT = (
    f"{partial(PRINTED, 'x', 'x')}*{partial(PRINTED, 'w', 'w')} - {partial(PRINTED, 'x', 'w')}**2"
)

CLAIMS = (
    Claim(
        EXAMPLE_1,
        says="The Dawid-Skene loss has P1–P3, with g(w) = (1 + w)/2.",
        statement=(
            *p1_to_p3(DAWID_SKENE, "(1 + w)/2"),
            read_claim(f"{PRINTED} == {listed('dawid-skene')}", OPEN_TOP),
        ),
        expect="proved",
        note="Equation (1) for one label, and w in [0, 1): log(1 − w) is undefined at w = 1.",
    ),
    Claim(
        EXAMPLE_1,
        says="The determinant of the Dawid-Skene loss's Hessian is −4/(1 − w²)².",
        statement=read_claim(f"{DETERMINANT} == -4/(1 - w**2)**2", OPEN_TOP),
        expect="proved",
        note="It is negative, so the graph is a saddle at every point.",
    ),
    Claim(
        EXAMPLE_1,
        says="The Dawid-Skene loss is convex.",
        statement=Satisfies(DAWID_SKENE, "convex"),
        expect="refuted",
    ),
    Claim(
        EXAMPLE_1,
        says="∂L/∂x < 0 throughout.",
        statement=Counterexample((FLAT,)),
        expect="refuted",
        note="It is 0 at w = 0, as P3 demands.",
        correction=True,
    ),
    Claim(
        EXAMPLE_1,
        says="∂L/∂x ≤ 0 throughout, and it is 0 only at w = 0.",
        statement=(FLAT, read_claim(f"{SLOPE} < 0", OPEN_TOP | {"w": "(0, 1)"})),
        expect="proved",
        note="That is all that P1 asks.",
        correction=True,
    ),
)
