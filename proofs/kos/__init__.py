"""The results of Karger, Oh and Shah. Throughout, L = l − 1, R = r − 1 and G = q²LR."""

from proofs.kos import (
    density_evolution,
    gold_units,
    lemma_2_3,
    lemma_2_4,
    lemma_2_5,
    low_rank,
    rho,
    start,
    theorem_2_1,
    transition,
    unknown_q,
    worker_classes,
)

CLAIMS = (
    *rho.CLAIMS,
    *density_evolution.CLAIMS,
    *theorem_2_1.CLAIMS,
    *lemma_2_3.CLAIMS,
    *transition.CLAIMS,
    *start.CLAIMS,
    *lemma_2_4.CLAIMS,
    *lemma_2_5.CLAIMS,
    *low_rank.CLAIMS,
    *gold_units.CLAIMS,
    *worker_classes.CLAIMS,
    *unknown_q.CLAIMS,
)
