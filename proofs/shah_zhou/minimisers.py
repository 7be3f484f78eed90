"""Beyond Theorem 3: what the minimisers of its sum look like.

Take a task whose strict majority answers s = ±1, and a point with x on the other side of 1/2, at
the distance d > 0. Move x to 1/2 and leave all else alone. Whatever the abilities, a label of the
majority then costs at least 5d less, and any other at most 5d more. So the sum falls.
"""

from functools import partial

import numpy as np

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.crowd import aggregate
from axioms.crowd.simulation import Crowd, simulate
from axioms.kernel.statements import Statement
from axioms.syntax.statements import read_claim
from proofs.claim import Claim, Experiment, Measured
from proofs.shah_zhou.formulas import at, listed
from proofs.shah_zhou.tables import ANSWERS, over_labels

BEYOND = Source(SHAH_ZHOU, "beyond")
TASKS, TRIALS = 10_000, 10


def exchange(majority: int, lead: str = "> 0") -> Statement:
    """The move lowers the sum, for a majority that answers 0 or 1.

    The task's x is `start`, and label k is on that task where on[k] is 1.
    """
    cost = partial(at, listed("theorem3"))
    before, after = (
        over_labels(cost, x=f"Piecewise(({x}, on[k] == 1), (x[task[k]], True))")
        for x in ("start", "1/2")
    )
    vote = (
        f"Piecewise((0, on[k] != 1), ({2 * majority - 1}, y[k] == 1), ({1 - 2 * majority}, True))"
    )
    margin = f"Sum({vote}, (k, 1, n))"
    box = {"start": "[0, 1/2)" if majority else "(1/2, 1]", "x[i]": "[0, 1]", "w[i]": "[0, 1]"}
    distance = "(1/2 - start)" if majority else "(start - 1/2)"
    claim = f"{after} - {before} <= -5*{distance}*{margin} < 0"
    return read_claim(claim, box, ANSWERS | {"on[i]": "[0, 1]"}, (f"{margin} {lead}",))


def most_tasks_stay_undecided() -> Measured:
    crowd = Crowd.spammer_hammer(0.3)
    shares = [
        aggregate(simulate(crowd, tasks=TASKS, l=10, seed=seed).table, "theorem3-cut").tied.mean()
        for seed in range(TRIALS)
    ]
    mean, error = np.mean(shares), np.std(shares, ddof=1) / np.sqrt(TRIALS)
    return Measured(
        bool(0.88 < mean < 0.92),
        f"{mean:.1%} of tasks at x = 1/2, with a standard error of {error:.1%} "
        f"(l = r = 10, m = {TASKS:,}, {TRIALS} trials).",
    )


CLAIMS = (
    Claim(
        BEYOND,
        says="No minimiser of Theorem 3's sum opposes a strict majority.",
        statement=(exchange(1), exchange(0)),
        expect="proved",
        note="Move an opposing x, at the distance d from 1/2, to 1/2. The kernel checks that the "
        "whole sum then falls by at least 5d times the majority's lead, for either majority, "
        "every table, and all values of the other variables.",
    ),
    Claim(
        BEYOND,
        says="With 70% spammers and ten labels a task, Theorem 3's sum leaves about 90% of tasks "
        "at x = 1/2.",
        statement=Experiment(most_tasks_stay_undecided),
        expect="measured",
        note="At the least minimiser, which decides a task only if every minimiser does. It is "
        "a figure for large tables: of those with 1,000 tasks, a few leave under half undecided.",
    ),
)
