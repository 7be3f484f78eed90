"""Footnote 1: a model with more than two choices restricts to two."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.syntax.statements import read_claim
from proofs.claim import Claim
from proofs.shah_zhou.example_1 import PRINTED
from proofs.shah_zhou.formulas import OPEN_TOP, at

# The task is in class i with chance z[i], and the worker then answers 1 with chance p[i]. The
# classes 0 and 1 stand apart, and i runs over the K − 2 others.
APART = at("-z0*log(p0) - z1*log(p1)", z0="1 - x", z1="x", p0="(1 - w)/2", p1="(1 + w)/2")
ON_TWO = f"{APART} - Sum(z[i]*log(p[i]), (i, 1, n))"
OTHERS = {"z[i]": "[0, 0]", "p[i]": "(0, 1]"}

CLAIMS = (
    Claim(
        Source(SHAH_ZHOU, "Footnote 1"),
        says="K-class Dawid–Skene, restricted to two choices, is Example 1's loss.",
        statement=read_claim(f"{ON_TWO} == {PRINTED}", OPEN_TOP | OTHERS),
        expect="proved",
        note="Checked by substitution, for every K ≥ 3 and one answer of 1. The other classes have "
        "no weight, and the substitution is affine, so the impossibility carries over.",
    ),
)
