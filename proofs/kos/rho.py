"""ρₖ: the printed closed form, its recursion and its limit."""

import sympy

from axioms.catalog.sources import KOS, Source
from axioms.crowd.theory import next_rho_squared, rho_squared
from axioms.syntax.statements import read_claim
from proofs.claim import Claim

G, P, k, mu, q, r = sympy.symbols("G P k mu q r", positive=True)
l = 1 + G / (q**2 * (r - 1))  # With G in the place of l, "G > 1" is a side of a box.

CROWDS = {"q": "(0, 1]", "mu": "(0, 1]", "r": "(1, oo)"}
BELOW, ABOVE = CROWDS | {"G": "(0, 1)"}, CROWDS | {"G": "(1, oo)"}
ANY_POWER = {"P": "(0, oo)"}


def closed(shift: int) -> sympy.Expr:
    """The closed form at k + shift, with P for G^(1 − k). What holds for all P holds for all k."""
    return sympy.expand_power_exp(rho_squared(l, r, q, mu, k + shift)).subs(G**-k, P / G)


FIRST, LIMIT = rho_squared(l, r, q, mu, 1), rho_squared(l, r, q, mu)

BASE = f"{closed(0)} == {FIRST}"
STEP = f"{closed(1)} == {next_rho_squared(closed(0), l, r, q)}"

CLAIMS = (
    Claim(
        Source(KOS, "ρₖ"),
        says="For G ≠ 1, the closed form solves ρ₁² = 2q/μ², ρₖ₊₁² = ρₖ²/G + 3 + 1/(qR).",
        statement=(
            *(read_claim(BASE, box | {"P": "[1, 1]"}) for box in (BELOW, ABOVE)),
            *(read_claim(STEP, box | ANY_POWER) for box in (BELOW, ABOVE)),
        ),
        expect="proved",
        note="Checked on each side of G = 1: the base case, and the step with any positive P for "
        "G^(1 − k). SymPy makes these substitutions in the library's formulas, and the kernel "
        "checks what results. At G = 1 the closed form is 0/0, so the library runs the recursion.",
    ),
    Claim(
        Source(KOS, "ρₖ"),
        says="For G > 1, ρₖ² tends to ρ∞².",
        statement=(
            read_claim(f"{closed(0)} - ({LIMIT}) == P*({FIRST} - ({LIMIT}))", ABOVE | ANY_POWER),
            read_claim("G**(-n) <= 1/(1 + n*(G - 1))", {"G": "(1, oo)", "n": "[1, oo)"}),
            read_claim(
                "1/(1 + n*(G - 1)) < ε",
                {"G": "(1, oo)", "n": "[1, oo)", "ε": "(0, oo)"},
                where=("n >= 1/(ε*(G - 1))",),
            ),
        ),
        expect="proved",
        note="Checked: ρₖ² − ρ∞² = G^(1 − k)(ρ₁² − ρ∞²), and G^(−n) ≤ 1/(1 + n(G − 1)), which is "
        "below any ε once n ≥ 1/(ε(G − 1)). SymPy puts P for G^(1 − k) in the first of these.",
    ),
)
