"""Example 4: the minimax entropy model."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Satisfies
from axioms.syntax.statements import read_claim
from proofs.claim import Claim
from proofs.shah_zhou.formulas import SQUARE, at, full, listed, loss, p1_to_p3

EXAMPLE_4 = Source(SHAH_ZHOU, "Example 4")

ONE, ZERO = "exp((1 - x)*(0.5 - w) + x*(0.5 + w))", "exp(x*(0.5 - w) + (1 - x)*(0.5 + w))"
PRINTED = f"({ONE}/({ONE} + {ZERO}))"
REPAIRS = {"−L": f"-{PRINTED}", "−log L": f"-log{PRINTED}"}
SLICE = {
    **dict.fromkeys(("tau0", "tau1"), "0"),
    **dict.fromkeys(("sigma00", "sigma11"), "0.5 + w"),
    **dict.fromkeys(("sigma01", "sigma10"), "1 - (0.5 + w)"),
}

CLAIMS = (
    Claim(
        EXAMPLE_4,
        says="The printed L, and its −log, follow from the full minimax entropy model.",
        statement=tuple(
            read_claim(f"{model} == {at(formula, x=x)}", SQUARE)
            for name, formula in (
                ("minimax-entropy-as-printed", PRINTED),
                ("minimax-entropy", REPAIRS["−log L"]),
            )
            for answer, x in ((1, "x"), (0, "1 - x"))
            for model in (at(full(name, answer), **SLICE), listed(name, answer))
        ),
        expect="proved",
        note="L is the model's chance of the answer at τ = 0, σ₀₀ = σ₁₁ = 1/2 + w and "
        "σ₀₁ = σ₁₀ = 1/2 − w. Checked by substitution, for both answers.",
    ),
    Claim(
        EXAMPLE_4,
        says="The printed L is the logistic function of 2w(2x − 1), and has P3.",
        statement=(
            read_claim(f"{PRINTED} == sigmoid(2*w*(2*x - 1))", SQUARE),
            Satisfies(loss(PRINTED), "p3"),
        ),
        expect="proved",
        note="At w = 0 it is the same for every x.",
    ),
    Claim(
        EXAMPLE_4,
        says="The printed L has P1.",
        statement=Satisfies(loss(PRINTED), "p1"),
        expect="refuted",
        note="It is the answer's probability, and no loss.",
        correction=True,
    ),
    Claim(
        EXAMPLE_4,
        says="The printed L has P2.",
        statement=Satisfies(loss(PRINTED), "p2"),
        expect="refuted",
        correction=True,
    ),
    Claim(
        EXAMPLE_4,
        says="−L and −log L have P1–P3, with g(w) = 1/2.",
        statement=tuple(part for f in REPAIRS.values() for part in p1_to_p3(loss(f), "1/2")),
        expect="proved",
        note="In our copy the full objective has a minus sign that its slice lacks. −log L is the "
        "negative log-likelihood, as in the other examples.",
        correction=True,
    ),
    *(
        Claim(
            EXAMPLE_4,
            says=f"The repaired minimax entropy loss {name} is convex.",
            statement=Satisfies(loss(formula), "convex"),
            expect="refuted",
        )
        for name, formula in REPAIRS.items()
    ),
)
