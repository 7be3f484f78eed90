"""A crowd's quality, estimated from its labels with no known answers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from axioms.crowd.checks import check_count
from axioms.crowd.methods.moments import moments
from axioms.crowd.simulation import Crowd
from axioms.crowd.tables.graph import Graph
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError

JACKKNIFE_GROUPS = 10


@dataclass(frozen=True)
class Quality:
    """Estimates of μ and q. The standard error is that of q, and NaN if the table is too small."""

    mu: float
    q: float
    standard_error: float

    @property
    def crowd(self) -> Crowd:
        """A crowd with these moments, to plan or simulate with."""
        return Crowd.with_moments(self.mu, self.q)


def estimate_quality(data: Any, *, seed: int = 0) -> Quality:
    """Estimate μ and q from how workers agree, on a table of two classes.

    Workers count in proportion to their labels. Agreement cannot tell μ from −μ, so the crowd is
    taken to be right more often than wrong. The standard error is a jackknife's, over groups of
    workers that the seed draws.
    """
    check_count("seed", seed, least=0)
    table = Responses.of(data)
    table.require_workers("An estimate of quality")
    graph = Graph.of(table, "Estimating q")
    if len(table.classes) < 2:
        raise InputError("Cannot estimate q from one class: agreement on it shows no skill.")
    estimate = moments(graph)
    if estimate is None:
        raise InputError(
            "Cannot estimate q: it takes workers who each share two tasks with different "
            "colleagues, and who agree with them more often than chance would."
        )
    groups = min(JACKKNIFE_GROUPS, graph.n)
    group = (np.random.default_rng(seed).permutation(graph.n) % groups)[graph.j]
    partial = []
    for left_out in range(groups):
        kept = group != left_out
        rest = moments(Graph(graph.i[kept], graph.j[kept], graph.A[kept], graph.m, graph.n))
        partial.append(rest[1] if rest else np.nan)
    return Quality(*estimate, float(np.sqrt((groups - 1) * np.var(partial))))
