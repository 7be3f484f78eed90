"""Classes of workers with their own prices."""

import sympy

from axioms.catalog.sources import KOS, Source
from axioms.crowd.theory import cost_per_quality
from axioms.syntax.statements import read_claim
from proofs.claim import Claim

# Class i has the share a[i], the price c[i] and the quality q[i].
QUALITY = "Sum(a[i]*q[i], (i, 1, n))"
ANY_MIX = read_claim(
    f"Sum(a[i]*c[i], (i, 1, n))/{QUALITY} >= least",
    {"a[i]": "[0, oo)", "c[i]": "[0, oo)", "q[i]": "(0, 1]", "least": "[0, oo)"},
    {"n": "[1, oo)"},
    ("c[i]/q[i] >= least", f"{QUALITY} > 0"),
)

TWO = {f"{name}{i}": "(0, 1]" if name == "q" else "(0, oo)" for name in "acq" for i in (1, 2)}
with sympy.evaluate(False):  # Cancelling is for the kernel.
    COMPUTED = cost_per_quality(*(sympy.symbols(f"{name}1:3", real=True) for name in "acq"))

CLAIMS = (
    Claim(
        Source(KOS, "Worker classes"),
        says="No mix of classes is cheaper than the class with the least c/q.",
        statement=(
            ANY_MIX,
            read_claim(f"{COMPUTED} == (a1*c1 + a2*c2)/(a1*q1 + a2*q2)", TWO),
        ),
        expect="proved",
        note="The kernel checks that Σαc/Σαq is at least any lower bound on c/q, for any number of "
        "classes, and that for two classes this ratio is what our planner computes. That a task's "
        "cost scales so is taken from the source.",
    ),
)
