"""The low-rank method."""

from axioms.catalog.sources import KOS, Source
from axioms.crowd.methods.spectral import spectral
from axioms.crowd.simulation import simulate
from proofs.claim import Claim, Experiment, Measured
from proofs.kos.trials import CROWD, Estimate


def gap_opens() -> Measured:
    gaps, scaled = {}, {}
    for l in (3, 4, 5, 7, 15):
        trials = [simulate(CROWD, l=l, seed=seed) for seed in range(16)]
        results = [spectral(trial.table, normalise=False, singular_values=2) for trial in trials]
        gaps[l] = Estimate.of(r.singular_values[0] / r.singular_values[1] for r in results)
        errors = (trial.error(result) for trial, result in zip(trials, results, strict=True))
        scaled[l] = Estimate.of(l * CROWD.q * error for error in errors)
    worst = max(scaled, key=lambda l: scaled[l].mean)
    return Measured(
        gaps[3].high < 1.01 and gaps[15].low > 1.1 and scaled[worst].low <= 0.53,
        f"σ₁/σ₂ is {gaps[3]} at l = 3 and {gaps[15]} at l = 15. Over l = {tuple(scaled)}, "
        f"l·q·error peaks at {scaled[worst]}, at l = {worst}.",
    )


CLAIMS = (
    Claim(
        Source(KOS, "Low rank"),
        says="A singular gap opens above the transition, and the error is at most C/(lq).",
        statement=Experiment(gap_opens),
        expect="measured",
        note="C = 0.53 for q = 0.3 and r = l, once the vote fixes the singular vector's sign.",
    ),
)
