"""Lemma 2.4: the minimax lower bound."""

from axioms.catalog.sources import KOS, Source
from axioms.crowd import theory
from axioms.crowd.simulation import Crowd
from axioms.syntax.statements import read_claim
from proofs.claim import Claim, Experiment, Measured
from proofs.kos.trials import CROWD, error_rate


def oracle_meets_the_bound() -> Measured:
    errors = {l: error_rate("oracle", l, trials=60) for l in (3, 10)}
    bounds = {l: theory.minimax_lower_bound(l, CROWD.q) for l in errors}
    alike = error_rate("majority", 3, Crowd.with_moments(CROWD.q**0.5, CROWD.q))
    return Measured(
        all(errors[l].covers(bounds[l]) for l in errors) and alike.high < bounds[3],
        "; ".join(f"l = {l}: {errors[l]} against {bounds[l]:.4f}" for l in errors)
        + f". With equal workers of the same q, the vote errs {alike} at l = 3.",
    )


CLAIMS = (
    Claim(
        Source(KOS, "Lemma 2.4"),
        says="On the spammer-hammer crowd the oracle errs with probability (1 − q)ˡ/2.",
        statement=Experiment(oracle_meets_the_bound),
        expect="measured",
        note="This is a worst case over the crowds of quality q, and not a floor for each.",
    ),
    Claim(
        Source(KOS, "Lemma 2.4"),
        says="(1 − q)ˡ/2 ≥ exp(−(lq + C₂lq²))/2 for q ≤ C₁, with C₁ = 1/2 and C₂ = 1.",
        statement=read_claim(
            "(1 - q)**l/2 >= exp(-(l*q + l*q**2))/2", {"q": "[0, 1/2]", "l": "[1, oo)"}
        ),
        expect="proved",
        note="For every real l ≥ 1. The source leaves both constants open.",
    ),
)
