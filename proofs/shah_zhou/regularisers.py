"""Section 7: what a regulariser can and cannot do."""

from fractions import Fraction
from functools import partial

from axioms.catalog import model
from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Holds, NeverConvex, Satisfies, Shape
from axioms.kernel.terms import NOUGHT
from axioms.syntax.statements import read_claim
from axioms.verifier.regularisation import least_weight
from proofs.claim import Claim, Counterexample, Deferred, Finding, Not, Using
from proofs.parts import SECONDS
from proofs.shah_zhou.formulas import OPEN_TOP, at, listed, loss

SECTION_7 = Source(SHAH_ZHOU, "Section 7")
RIDGE, QUARTIC, ANY_WEIGHT = "(x**2 + w**2)/2", "x**4 + w**4", "[0, oo)"
SMOOTH = {
    "glad": "GLAD",
    "additive-noise": "the Gaussian loss",
    "minimax-entropy": "−log of Example 4",
}


def weighted(name: str, weight: object, regulariser: str = RIDGE) -> str:
    return f"{listed(name)} + ({weight})*({regulariser})"


def bracket(name: str) -> Finding:
    """The search only suggests two weights. The claim rests on the statements about them."""
    found = least_weight(model(name).objective, RIDGE, timeout=SECONDS)
    low, high = found
    if low is None or high is None or high - low > Fraction(1, 1000):
        return Finding((), found.explanation)
    below, above = (loss(weighted(name, f"{float(weight):.4f}")) for weight in (low, high))
    return Finding(
        (
            Not(Satisfies(below, "convex")),
            Satisfies(above, "convex"),
            Not(Satisfies(above, "axiom2")),
        ),
        f"Convexity is refuted at λ = {float(low):.4f} and proved at λ = {float(high):.4f}, where "
        "Axiom 2 is refuted.",
    )


def tilted(name: str) -> Holds:
    left, right = (at(weighted(name, "lam"), x=x, w="0") for x in "01")
    return read_claim(f"{left} < {right}", {"lam": "(0, oo)"})


CLAIMS = (
    Claim(
        SECTION_7,
        says="Enough of any strictly convex regulariser makes a loss convex.",
        statement=Counterexample(
            (
                Shape(loss(QUARTIC), "strictly-convex"),
                Using(
                    NeverConvex(loss(weighted("glad", "lam", QUARTIC), lam=ANY_WEIGHT)),
                    ("negative_minor", (NOUGHT, NOUGHT), ("w", "x")),
                ),
            )
        ),
        expect="refuted",
        note="x⁴ + w⁴ is strictly convex, but it has no curvature at the origin. Add it to GLAD "
        "with any weight, and the Hessian's determinant there stays negative. The paper says "
        'that a large weight "can" do it: not always.',
        correction=True,
    ),
    Claim(
        SECTION_7,
        says="Enough of the ridge (x² + w²)/2 makes any of the paper's losses convex.",
        statement=Counterexample(
            (NeverConvex(loss(weighted("dawid-skene", "lam"), OPEN_TOP, lam=ANY_WEIGHT)),)
        ),
        expect="refuted",
        note="No weight does it for Example 1, whose mixed derivative grows without bound as "
        "w → 1. The kernel checks a witness that moves with the weight.",
        correction=True,
    ),
    *(
        Claim(
            Source(SHAH_ZHOU, "beyond"),
            says=f"The ridge (λ/2)(x² + w²) makes {title} convex on [0, 1]², and the least λ is "
            "known to 0.001.",
            statement=Deferred(partial(bracket, name)),
            expect="proved",
            note="The weights that work form an interval.",
            correction=True,
        )
        for name, title in SMOOTH.items()
    ),
    Claim(
        Source(SHAH_ZHOU, "beyond"),
        says="For these three losses, a ridge of any positive weight breaks Axiom 2.",
        statement=tuple(map(tilted, SMOOTH)),
        expect="proved",
        note="It makes L(1, 0) exceed L(0, 0), so Theorem 1 no longer applies.",
        correction=True,
    ),
)
