"""Beyond the slices: the models in all their parameters are not convex, each with a witness."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Function, Satisfies
from proofs.claim import Claim
from proofs.shah_zhou.formulas import full, loss

X, REALS = {"x": "[0, 1]"}, "(-oo, oo)"
SIGMAS = dict.fromkeys(("sigma00", "sigma01", "sigma10", "sigma11"), "[0, 1]")


def not_convex(what: str, function: Function, note: str) -> Claim:
    return Claim(
        Source(SHAH_ZHOU, "beyond"),
        says=f"{what} is convex.",
        statement=Satisfies(function, "convex"),
        expect="refuted",
        note=note,
    )


CLAIMS = (
    not_convex(
        "The full two-coin objective",
        loss(full("two-coin"), X | dict.fromkeys(("p0", "p1"), "[1/2, 1)")),
        "One answer of 1, with p₀ and p₁ in [1/2, 1).",
    ),
    not_convex(
        "The full GLAD objective",
        loss(full("glad"), X | {"alpha": "[0, oo)", "beta": "(0, oo)"}),
        "One answer of 1, with α ≥ 0 and β > 0.",
    ),
    *(
        not_convex(
            f"The full minimax entropy objective, as {name} the answer's chance,",
            loss(formula, X | SIGMAS, tau0=REALS, tau1=REALS),
            "One answer of 1, with each σ in [0, 1]. The chord holds τ fixed.",
        )
        for name, formula in (
            ("minus", f"-{full('minimax-entropy-as-printed')}"),
            ("−log of", full("minimax-entropy")),
        )
    ),
)
