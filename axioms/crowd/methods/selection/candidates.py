"""One record for each model that `auto` can use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from axioms.crowd.methods import ebcc, minimax_entropy
from axioms.crowd.methods.evidence import Estimate, Evidence
from axioms.crowd.methods.selection import pooling, voting

# A model that would hold more numbers than this, about a gigabyte, is not tried.
_MOST_NUMBERS = 120_000_000
# Nor is one whose every iteration would weigh more labels times classes than this.
_MOST_WORK = 200_000_000
# Labels and held-out scores have settled long before the digits of the parameters.
_TOLERANCE = 1e-4
_LABELS_A_PARAMETER = 5
# With fewer labels a worker, a model can put all agreement down to their leanings.
_LEAST_LOAD = 10
# On fewer labels, confusion matrices change labels for the worse as often as for the better.
_LEAST_FOR_MATRICES = 250


@dataclass(frozen=True)
class Settings:
    """`limits` may hold the user's `iterations` and `tolerance`."""

    seed: int = 0
    starts: int = 1
    limits: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Candidate:
    """`means` follows "in which".

    A `flexible` model has parameters for tasks or for groups of them, with which it can predict
    labels well and still mistake the classes. `suits` is false of a table that is too large for the
    model, or too thin.
    """

    name: str
    means: str
    estimate: Callable[[Evidence, Settings], Estimate]
    flexible: bool
    suits: Callable[[Evidence], bool]


def _has_records(evidence: Evidence) -> bool:
    """Whether anything tells one worker from another."""
    return not evidence.unchecked[evidence.table.task].all()


def _suits_collapsed(evidence: Evidence) -> bool:
    (m, _, classes), labels = evidence.shape, len(evidence.table)
    small = 3 * m * classes <= _MOST_NUMBERS and (labels + 10 * classes) * classes <= _MOST_WORK
    return small and labels >= _LEAST_FOR_MATRICES and _has_records(evidence)


def _busy_and_within(size: Callable[[Evidence], int]) -> Callable[[Evidence], bool]:
    def suits(evidence: Evidence) -> bool:
        loads = evidence.table.worker_degrees
        busy = loads @ loads >= _LEAST_LOAD * loads.sum()  # The load of the average label's worker.
        return bool(busy) and size(evidence) <= _MOST_NUMBERS and _suits_collapsed(evidence)

    return suits


def _suits_minimax_entropy(evidence: Evidence) -> bool:
    """With few labels for each of a worker's parameters, the regulariser makes all spammers."""
    _, workers, classes = evidence.shape
    enough = len(evidence.table) >= _LABELS_A_PARAMETER * workers * classes**2
    return enough and _busy_and_within(minimax_entropy.size)(evidence)


VOTE = Candidate(
    "majority",
    "all workers are equally good",
    lambda evidence, _: voting.vote(evidence),
    flexible=False,
    suits=lambda _: True,
)
WEIGHTED = Candidate(
    "one-coin",
    "each worker is right with one chance, whatever the task",
    lambda evidence, settings: voting.weighted(evidence, **settings.limits),
    flexible=False,
    suits=_has_records,
)
# Simplest first. The first of equals wins.
CANDIDATES = (
    VOTE,
    WEIGHTED,
    Candidate(
        "collapsed dawid-skene",
        "each worker has a confusion matrix, and no label vouches for itself",
        lambda evidence, settings: pooling.collapsed(evidence, **settings.limits),
        flexible=False,
        suits=_suits_collapsed,
    ),
    Candidate(
        "hierarchical dawid-skene",
        "workers share a pattern of errors, and differ mostly in ability and leaning",
        lambda evidence, settings: pooling.hierarchical(evidence, **settings.limits),
        flexible=False,
        suits=_busy_and_within(pooling.hierarchical_size),
    ),
    Candidate(
        "minimax-entropy",
        "each worker has a confusion matrix, and each task pulls towards some labels",
        lambda evidence, settings: minimax_entropy.estimate(
            evidence, **{"tolerance": _TOLERANCE, **settings.limits}
        ),
        flexible=True,
        suits=_suits_minimax_entropy,
    ),
    Candidate(
        "ebcc",
        "classes have subtypes, on which workers err together",
        lambda evidence, s: ebcc.estimate(evidence, s.seed, s.starts, **s.limits),
        flexible=True,
        suits=_busy_and_within(ebcc.size),
    ),
)
