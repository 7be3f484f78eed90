"""Beyond Theorem 1: drop any one hypothesis, and some L meets the rest."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Satisfies
from axioms.syntax.statements import read_claim
from proofs.claim import Claim, Not
from proofs.shah_zhou.formulas import at, has, listed, loss

BEYOND = Source(SHAH_ZHOU, "beyond")


def half_of_axiom_1(formula: str, missing: str, relation: str) -> Claim:
    """The half that holds does so with ε = 1, so Axiom 1 can fail only by the other."""
    half = read_claim(f"{formula} {relation} {at(formula, w='0')}", {"x": "(0, 1)", "w": "(0, 1)"})
    function = loss(formula)
    return Claim(
        BEYOND,
        says=f"Theorem 1 needs the half of Axiom 1 near x = {missing}.",
        statement=(*has(function, "convex", "axiom2"), half, Not(Satisfies(function, "axiom1"))),
        expect="proved",
        note=f"L = {formula.replace('-', '−')} is convex, has Axiom 2 and the other half, and "
        "lacks Axiom 1.",
    )


def all_but(formula: str, missing: str) -> tuple[Satisfies | Not, ...]:
    return tuple(
        Not(statement) if statement.name == missing else statement
        for statement in has(loss(formula), "axiom1", "axiom2", "convex")
    )


CLAIMS = (
    half_of_axiom_1("-w", missing="0", relation="<"),
    half_of_axiom_1("w", missing="1", relation=">"),
    Claim(
        BEYOND,
        says="Theorem 1 needs Axiom 2.",
        statement=all_but(listed("theorem3"), "axiom2"),
        expect="proved",
        note="Theorem 3's function is convex, has Axiom 1, and lacks Axiom 2.",
    ),
    Claim(
        BEYOND,
        says="Theorem 1 is not vacuous: the two axioms can hold together.",
        statement=all_but("w*(1 - 2*x)", "convex"),
        expect="proved",
        note="L = w(1 − 2x) has both, and is not convex.",
    ),
)
