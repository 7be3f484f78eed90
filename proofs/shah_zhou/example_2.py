"""Example 2: the two-coin Dawid-Skene model."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.syntax.statements import read_claim
from proofs.claim import Claim
from proofs.shah_zhou.example_1 import PRINTED
from proofs.shah_zhou.formulas import OPEN_TOP, at, full, listed

P = "(1 + w)/2"

CLAIMS = (
    Claim(
        Source(SHAH_ZHOU, "Example 2"),
        says="The two-coin likelihood at p₀ = p₁ in [1/2, 1) is Example 1's.",
        statement=tuple(
            read_claim(f"{two_coin} == {at(PRINTED, x=x)}", OPEN_TOP)
            for answer, x in ((1, "x"), (0, "1 - x"))
            for two_coin in (at(full("two-coin", answer), p0=P, p1=P), listed("two-coin", answer))
        ),
        expect="proved",
        note="By substituting p₀ = p₁ = (1 + w)/2 in the full model, for both answers and w in "
        "[0, 1).",
    ),
)
