"""A tie is marked by every method, and neither a seed nor rounding breaks it."""

from pathlib import Path

import numpy as np
import pytest

from axioms.crowd import aggregate, read_labels

TIE = Path(__file__).parents[2] / "data" / "cases" / "tie.csv"
RUNS = [
    ("auto", {}),
    ("dawid-skene", {}),
    ("dawid-skene", {"tolerance": 0}),
    ("one-coin", {}),
    ("kos", {"warn": False, "normalise": False}),
    ("kos", {"warn": False, "iterations": 100}),
    ("kos", {"warn": False, "iterations": 100, "start": "ones"}),
    ("kos", {"warn": False, "normalise": True}),
    ("spectral", {}),
    ("spectral", {"iterations": 3}),
]


def random_matrix(random, workers, tasks):
    matrix = random.choice([-1, 1, np.nan], (workers, tasks), p=[0.3, 0.5, 0.2])
    matrix[0] = random.permutation(np.arange(tasks) % 2 * 2 - 1)
    return matrix


@pytest.mark.parametrize(("method", "options"), RUNS)
def test_the_tie_of_two_equal_workers_is_marked_for_every_seed(method, options):
    table = read_labels(TIE)

    for seed in range(5):
        assert aggregate(table, method, seed=seed, **options).tied.tolist() == [False, False, True]


@pytest.mark.parametrize(("method", "options"), RUNS)
def test_tasks_on_which_each_worker_has_an_opposite_twin_are_tied(method, options):
    random = np.random.default_rng(0)
    for seed in range(6 if method == "auto" else 25):
        workers, tasks = random.integers(1, 8), random.integers(2, 40 if seed % 2 else 9)
        agreed, disputed = (random_matrix(random, workers, tasks) for _ in range(2))
        # Swapping the classes, the twins and the two agreed blocks gives the same table.
        table = np.block([[disputed, agreed, -agreed], [-disputed, agreed, -agreed]])

        assert aggregate(random.permutation(table), method, seed=seed, **options).tied[:tasks].all()


@pytest.mark.parametrize("normalise", [False, True])
def test_kos_leaves_to_the_vote_exactly_what_it_would_without_the_noise(normalise):
    random, left = np.random.default_rng(1), 0
    for _ in range(60):
        matrix = random_matrix(random, 4, 4)
        options = {"iterations": int(random.integers(1, 8)), "normalise": normalise, "warn": False}
        ones = np.ones(np.isfinite(matrix).sum())

        noisy, plain = (aggregate(matrix, "kos", start=s, **options) for s in ("normal", ones))

        assert noisy.fell_back.equals(plain.fell_back) and noisy.tied.equals(plain.tied)
        left += (noisy.fell_back & ~noisy.tied).sum()
    assert left > 0


def test_the_seed_does_not_choose_among_equal_singular_vectors():
    random = np.random.default_rng(2)
    for matrix in [[[1, 1], [1, -1]], *(random_matrix(random, 3, 4) for _ in range(60))]:
        first, second = (aggregate(matrix, "spectral", seed=seed) for seed in (0, 1))

        assert first.labels.equals(second.labels)
