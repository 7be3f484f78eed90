import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axioms import InputError
from axioms.crowd import Responses, aggregate, compare, worker_report
from axioms.crowd.methods.confusions import RIGHT, TASKS, WRONG
from axioms.crowd.methods.dawid_skene import WEIGHT

dawid_skene = partial(aggregate, method="dawid-skene")


def frame(rows):
    return pd.DataFrame(rows, columns=["task", "worker", "label"])


def crowd(confusions, tasks, priors=None):
    """Every worker labels every task."""
    random = np.random.default_rng(0)
    confusions = np.array(confusions)
    truth = random.choice(confusions.shape[1], tasks, p=priors)
    draws = random.random((len(confusions), tasks, 1))
    return (draws > confusions[:, truth].cumsum(axis=2)).sum(axis=2), pd.Series(truth)


def coin(p0, p1):
    return [[p0, 1 - p0], [1 - p1, p1]]


def dense_em(table, iterations):
    """The textbook algorithm, with whole confusion matrices and no logarithms."""
    classes = len(table.classes)
    imagined = np.where(np.eye(classes), RIGHT, WRONG / (classes - 1))
    responses = list(zip(table.task, table.worker, table.label, strict=True))
    posterior = table.votes() / table.task_degrees[:, None]
    for task, _, label in responses:
        imagined[:, label] += posterior[task]
    imagined *= WEIGHT / imagined.sum(axis=1, keepdims=True)
    for _ in range(iterations):
        rates = np.tile(imagined, (len(table.workers), 1, 1))
        for task, worker, label in responses:
            rates[worker, :, label] += posterior[task]
        rates /= rates.sum(axis=2, keepdims=True)
        priors = (posterior.sum(axis=0) + TASKS) / (len(posterior) + classes * TASKS)
        joint = np.tile(priors, (len(posterior), 1))
        for task, worker, label in responses:
            joint[task] *= rates[worker, :, label]
        posterior = joint / joint.sum(axis=1, keepdims=True)
        objective = np.log(joint.sum(axis=1)).sum() + (imagined * np.log(rates)).sum()
        yield posterior, rates, priors, objective + TASKS * np.log(priors).sum()


def test_it_matches_the_textbook_algorithm():
    table = Responses.of(frame(np.random.default_rng(1).integers(0, [15, 12, 4], (70, 3))))
    steps = list(dense_em(table, 6))
    posterior, rates, priors, _ = steps[-1]

    result = dawid_skene(table, iterations=6, tolerance=0)

    assert result.probabilities.to_numpy() == pytest.approx(posterior)
    assert result.priors.to_numpy() == pytest.approx(priors)
    assert np.array([result.confusion(w) for w in table.workers]) == pytest.approx(rates)
    assert result.skills.to_numpy() == pytest.approx(np.einsum("jkk->j", rates) / 4)
    assert np.diff(result.history) == pytest.approx(np.diff([step[3] for step in steps]))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.dictionaries(st.tuples(st.integers(0, 8), st.integers(0, 5)), st.integers(0, 3), min_size=1),
    st.booleans(),
)
def test_the_objective_never_falls_and_no_rate_is_certain(answers, steer):
    rows = [(*pair, label) for pair, label in answers.items()]
    known = {rows[0][0]: rows[-1][2]} if steer else None

    result = dawid_skene(frame([*rows, (9, 0, None)]), iterations=30, tolerance=0, known=known)

    assert np.diff(result.history).min() > -1e-9
    rates = result.confusion(rows[0][1]).to_numpy()
    assert rates.shape == (1, 1) or (rates.min() > 0 and rates.max() < 1)


def test_it_recovers_biased_workers_and_beats_the_vote():
    confusions = [coin(0.95, 0.4)] * 4 + [coin(0.9, 0.9), coin(0.7, 0.85), coin(0.2, 0.2)]
    matrix, truth = crowd(confusions, 4000, [0.6, 0.4])

    result = dawid_skene(matrix, tolerance=1e-8)

    assert np.array([result.confusion(j) for j in range(7)]) == pytest.approx(
        np.array(confusions), abs=0.04
    )
    assert (result.labels == truth).mean() > 0.95
    assert (aggregate(matrix, "majority").labels == truth).mean() < 0.85


def test_the_prior_is_as_accurate_as_the_crowd_and_errs_as_it_does():
    near = [[0.5, 0.5, 0], [0.25, 0.5, 0.25], [0, 0.5, 0.5]]
    matrix, _ = crowd([near] * 15, 600)
    newcomer = np.where(np.arange(600) == 0, 1, np.nan)

    rates = dawid_skene(np.vstack([matrix, newcomer])).confusion(15).to_numpy()

    assert rates[0, 0] < 0.6 and rates[0, 1] > 3 * rates[0, 2]


def test_memory_keeps_in_step_with_the_labels_however_many_classes():
    random = np.random.default_rng(0)
    table = Responses.of(frame(random.integers(0, [1000, 500, 200], (20_000, 3))))

    tracemalloc.start()
    dawid_skene(table, iterations=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 8 * len(table) * 200 / 4  # A quarter of a number for each label and class.


def test_an_overturned_unanimous_vote_is_marked_and_counted():
    matrix, _ = crowd([coin(0.95, 0.95)] * 4 + [coin(0.05, 0.05)] * 2, 100)
    extra = np.full((6, 3), np.nan)
    extra[4:] = [[1, 1, np.nan], [1, 0, np.nan]]

    result = dawid_skene(np.hstack([matrix, extra]))

    assert result.overturned[result.overturned].index.tolist() == [100]
    assert result.labels[100] == 0
    assert result.to_frame()["status"].tolist()[99:] == ["ok", "overturned", "ok", "unlabelled"]
    assert "Overturned a unanimous vote on 1 task." in result.notes


def test_it_says_why_it_stopped():
    matrix, _ = crowd([coin(0.8, 0.7)] * 5, 200)

    cut, whole = dawid_skene(matrix, iterations=2), dawid_skene(matrix)

    assert (cut.converged, cut.iterations) == (False, 2)
    assert "without converging" in cut.notes[-1]
    assert whole.converged and f"converged after {whole.iterations} " in whole.notes[-1]


def test_thousands_of_labels_on_a_task_do_not_underflow():
    matrix, truth = crowd([coin(0.6, 0.6)] * 3000, 6)

    assert dawid_skene(matrix).labels.tolist() == truth.tolist()


def test_a_few_known_answers_overturn_a_lying_majority():
    matrix, truth = crowd([coin(0.95, 0.95)] * 2 + [coin(0.1, 0.1)] * 3, 300)

    assert (dawid_skene(matrix).labels == truth).mean() < 0.05
    assert (dawid_skene(matrix, known=truth[:20]).labels == truth).mean() > 0.95


def test_a_known_answer_labels_a_task_that_nobody_did():
    data = frame([("a", 1, "x"), ("b", 1, "y"), ("c", 1, None)])

    result = dawid_skene(
        data, known=pd.DataFrame({"task": ["c", "elsewhere"], "label": ["y", "x"]})
    )

    assert result.labels["c"] == "y" and not result.unlabelled.any()
    assert any("1 task not in the table: 'elsewhere'" in note for note in result.notes)


@pytest.mark.parametrize(
    ("known", "cause"),
    [
        ({"1": "x"}, "No true label is for a task.*'1'; the table's are 1, 2"),
        ({1: "X"}, "No worker gave the true label 'X'"),
        (pd.Series(["x", "y"], [1, 1]), "more than one answer for 1"),
        (["x", "y"], "dict or a Series"),
        ({}, "No true label"),
    ],
)
def test_known_answers_that_do_not_fit_are_refused(known, cause):
    with pytest.raises(InputError, match=cause):
        dawid_skene(frame([(1, 1, "x"), (2, 1, "y")]), known=known)


def test_a_stranger_is_not_overruled_by_a_common_class():
    rows = [(task, worker, "no") for task in range(50) for worker in range(3)]

    result = dawid_skene(frame([*rows, (50, 9, "yes"), (51, 10, "yes"), (51, 11, "no")]))

    assert result.labels[50] == "yes" and result.tied[51]
    assert list(result.fell_back[result.fell_back].index) == [50, 51]


def test_the_worker_report_marks_spammers_whatever_the_method():
    good, guesser, always_one, liar = coin(0.85, 0.85), coin(0.5, 0.5), coin(0, 1), coin(0.1, 0.1)
    matrix, _ = crowd([good] * 5 + [guesser, always_one, liar, good], 400, [0.2, 0.8])
    matrix = matrix.astype(float)
    matrix[-1, 3:] = np.nan

    for method in ("auto", "dawid-skene", "majority"):
        report = worker_report(aggregate(matrix, method))

        assert report["status"].tolist() == [
            *["ok"] * 5,
            "spammer",
            "spammer",
            "contrary",
            "too few",
        ]
        assert report["informedness"][:8].tolist() == pytest.approx(
            [0.7] * 5 + [0, 0, -0.8], abs=0.15
        )


def test_comparison_scores_ties_as_guesses_and_explains_refusals():
    rows = [(1, "a", "x"), (1, "b", "y"), (2, "a", "z"), (3, "a", "x"), (4, "a", "x")]

    scores = compare(frame(rows), {1: "x", 2: "z", 3: "y", 4: "x"}, known={4: "x"})

    assert scores.loc["majority", "accuracy"] == pytest.approx((1 / 3 + 1 + 0) / 3)
    assert scores.loc["majority", "undecided"] == 1
    assert np.isnan(scores.loc["kos", "accuracy"]) and "two classes" in scores.loc["kos", "note"]
