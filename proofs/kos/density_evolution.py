"""Density evolution: the mean and variance of the task messages."""

import pandas as pd

from axioms.catalog.sources import KOS, Source
from axioms.crowd import theory
from axioms.crowd.methods.kos import kos
from axioms.crowd.simulation import simulate
from proofs.claim import Claim, Experiment, Measured
from proofs.kos.trials import CROWD, Estimate

L, ITERATIONS, TASKS, TRIALS = 7, 3, 20_000, 25


def moments_match() -> Measured:
    predicted = theory.density_evolution(L, L, CROWD.q, CROWD.mu, iterations=ITERATIONS)
    ratios = []
    for seed in range(TRIALS):
        trial = simulate(CROWD, tasks=TASKS, l=L, seed=seed)
        run = kos(
            trial.table,
            iterations=ITERATIONS,
            seed=seed + 1,
            normalise=False,
            messages=True,
            warn=False,
        )
        assert run.messages is not None
        towards_truth = run.messages["x"] * trial.truth.to_numpy()[run.messages["task"]]
        seen = towards_truth.groupby(run.messages["iteration"]).agg(mean="mean", variance="var")
        ratios.append((seen / predicted[["mean", "variance"]]).stack())
    estimates = [Estimate.of(row) for row in pd.concat(ratios, axis=1).to_numpy()]
    worst = max(estimates, key=lambda ratio: abs(ratio.mean - 1))
    mean, variance = theory.message_moments(L, L, CROWD.q, CROWD.mu, ITERATIONS)
    proxy = theory.rho_squared(L, L, CROWD.q, CROWD.mu, ITERATIONS)
    return Measured(
        all(ratio.covers(1) and abs(ratio.mean - 1) < 0.02 for ratio in estimates),
        f"Simulated over predicted, the worst of {len(estimates)} moments: {worst} (l = r = {L}, "
        f"m = {TASKS:,}, {TRIALS} trials). At k = {ITERATIONS}, qL·v/m² = "
        f"{CROWD.q * (L - 1) * variance / mean**2:.2f} and ρ² = {proxy:.2f}.",
    )


CLAIMS = (
    Claim(
        Source(KOS, "Density evolution"),
        says="Task messages have mean m₁ = μL, mₖ₊₁ = qLR·mₖ, and variance v₁ = L(2 − μ²), "
        "vₖ₊₁ = LR(vₖ + (1 − q)(1 + qR)mₖ²).",
        statement=Experiment(moments_match),
        expect="measured",
        note="ρ is a sub-Gaussian proxy, and not this variance.",
    ),
)
