"""What the algorithm needs of its start, and of the crowd."""

import numpy as np

from axioms.catalog.sources import KOS, Source
from axioms.crowd import aggregate
from axioms.crowd.simulation import Crowd, simulate
from proofs.claim import Claim, Experiment, Measured
from proofs.kos.trials import CROWD, Estimate, error_rate, kos_error


def signs_matter() -> Measured:
    rng = np.random.default_rng(0)
    trials = [simulate(CROWD, tasks=500, l=15, seed=seed) for seed in range(60)]
    positive, centred = (
        Estimate.of(kos_error(t, start=rng.normal(mean, 1, len(t.table))) for t in trials)
        for mean in (1, 0)
    )
    flipped = error_rate("kos", 15, Crowd.adversarial(0, 0.3), trials=10)
    return Measured(
        positive.high < 0.05 and centred.covers(0.5) and flipped.low > 0.95,
        f"At l = 15 the error is {positive} from N(1, 1), {centred} from N(0, 1), and {flipped} "
        "with μ = −0.3.",
    )


def one_iteration_is_the_vote() -> Measured:
    differences: dict[str, list[float]] = {"ones": [], "normal": []}
    for seed in range(10):
        table = simulate(CROWD, l=5, seed=seed).table
        vote = aggregate(table, "majority").labels
        for start, shares in differences.items():
            labels = aggregate(
                table, "kos", iterations=1, start=start, normalise=False, seed=seed + 1
            ).labels
            shares.append(float((labels != vote).mean()))
    ones, normal = map(Estimate.of, differences.values())
    return Measured(
        ones.mean == 0 and normal.low > 0,
        f"The share of labels unlike the vote's is {ones} from ones, and {normal} from N(1, 1).",
    )


CLAIMS = (
    Claim(
        Source(KOS, "Start"),
        says="The start needs a positive mean, and the crowd μ > 0.",
        statement=Experiment(signs_matter),
        expect="measured",
        note="In our copy the algorithm does not depend on its start. Its sign does.",
        correction=True,
    ),
    Claim(
        Source(KOS, "Start"),
        says="One iteration is majority vote only from an all-ones start.",
        statement=Experiment(one_iteration_is_the_vote),
        expect="measured",
        correction=True,
    ),
)
