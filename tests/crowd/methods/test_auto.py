import numpy as np
import pandas as pd
import pytest

from axioms.crowd import Responses, aggregate
from axioms.crowd.methods.auto import STEPS
from axioms.crowd.methods.evidence import Evidence
from axioms.crowd.methods.selection.candidates import CANDIDATES, Settings
from axioms.crowd.methods.selection.trials import folds

pytestmark = pytest.mark.filterwarnings("error")


def crowd(right, seed=0):
    """`right(truth, random)` gives each worker's chance of being right on each of 1,500 tasks."""
    random = np.random.default_rng(seed)
    truth = random.integers(2, size=1500)
    chances = right(truth, random)
    return np.where(random.random(chances.shape) < chances, truth, 1 - truth), truth


def independent(truth, _):
    return np.linspace(0.55, 0.75, 9)[:, None] + np.where(truth, 0.15, -0.05)


def clique(truth, random):
    misled = np.where(random.random(len(truth)) < 0.25, 0.2, 1)
    return np.vstack([np.tile(misled, (4, 1)), np.full((5, len(truth)), 0.85)])


def ambiguous(truth, random):
    return np.tile(random.beta(2, 0.7, len(truth)), (9, 1))


def overconfidence(result, truth):
    return result.scores.mean() - (result.labels == truth).mean()


def test_independent_workers_get_a_plain_model_and_their_own_probabilities():
    (matrix, truth), steps = crowd(independent), []

    result = aggregate(matrix, on_step=lambda: steps.append(1))

    assert result.chosen.endswith("dawid-skene") and result.correlation < 0.05
    assert abs(overconfidence(result, truth)) < 0.02
    assert result.candidates["behind"].is_monotonic_increasing and len(steps) == STEPS
    assert result.candidates.loc["one-coin", "behind"] > 3 * result.candidates["error"]["one-coin"]


def test_workers_who_err_together_get_ebcc_and_the_note_says_why():
    matrix, truth = crowd(clique)

    result = aggregate(matrix)

    assert result.chosen == "ebcc" and (result.labels == truth).mean() > 0.92
    assert result.notes[0].startswith("Chose ebcc") and "ebcc 80%, one-coin 20%" in result.notes[0]


def test_ambiguous_tasks_soften_the_probabilities():
    matrix, truth = crowd(ambiguous)

    plain, result = aggregate(matrix, "dawid-skene"), aggregate(matrix)

    assert result.correlation > 0.3
    assert abs(overconfidence(result, truth)) < overconfidence(plain, truth) / 2
    assert result.probabilities.sum(axis=1).to_numpy() == pytest.approx(1)


def test_known_answers_correct_probabilities_that_agreement_cannot():
    matrix, truth = crowd(lambda truth, _: np.full((7, len(truth)), 0.85))
    truth = np.where(np.arange(len(truth)) % 6, truth, 1 - truth)  # The whole crowd is fooled.

    result = aggregate(matrix, known=dict(enumerate(truth[:150])))

    assert (result.labels[:150] == truth[:150]).all() and "150 known answers" in result.notes[-1]
    assert aggregate(matrix, "dawid-skene").scores.mean() > 0.97
    assert 0.7 < result.scores[150:].mean() < (result.labels == truth)[150:].mean() + 0.03


def test_too_few_labels_go_to_the_vote_or_to_the_known_answers():
    matrix = [[1, 0] * 4, [0, 1] * 4, [0, 1] * 4]

    alone = aggregate(matrix)
    steered = aggregate(matrix, known=dict(enumerate([1, 0] * 3)))

    assert (alone.chosen, alone.labels.tolist()) == ("majority", matrix[1])
    assert alone.fell_back.all() and "too few labels to hold any out" in alone.notes[-1]
    assert (steered.chosen, steered.labels.tolist()) == ("one-coin", matrix[0])


def test_on_small_pilots_the_default_is_as_good_as_the_vote():
    random, gains = np.random.default_rng(0), []
    for _ in range(20):
        truth, task = random.integers(2, size=20), np.arange(20).repeat(3)
        worker = np.concatenate([random.choice(60, 3, replace=False) for _ in truth])
        label = truth[task] ^ (random.random(60) > random.beta(5, 2, 60)[worker])
        frame = pd.DataFrame({"task": task, "worker": worker, "label": label})

        ours, vote = aggregate(frame), aggregate(frame, "majority")

        assert ours.scores.max() < 0.99
        gains.append((ours.labels == truth).mean() - (vote.labels == truth).mean())
    assert np.mean(gains) > -0.01


def test_anonymous_labels_get_the_vote_with_calibrated_probabilities():
    random = np.random.default_rng(0)
    truth, task = random.integers(3, size=3000), np.arange(3000).repeat(np.arange(3000) % 5 + 1)
    label = np.where(
        random.random(len(task)) < 0.6, truth[task], random.integers(3, size=len(task))
    )
    frame = pd.DataFrame({"task": task, "worker": range(len(task)), "label": label})

    result = aggregate(frame)

    assert result.chosen == "majority" and result.labels.equals(aggregate(frame, "majority").labels)
    for _, scores in result.scores[~result.tied].groupby(lambda task: task % 5):
        right = result.labels[scores.index] == truth[scores.index]
        assert scores.mean() == pytest.approx(right.mean(), abs=0.04)


def test_no_task_gets_a_label_that_nobody_gave_it():
    matrix, _ = crowd(lambda truth, _: np.repeat([[0.95]] * 4 + [[0.05]], len(truth), axis=1))
    matrix = matrix[:, :200].astype(float)
    matrix[:4, 0] = np.nan  # Only the liar labels this task.

    result = aggregate(matrix)

    assert aggregate(matrix, "dawid-skene").overturned[0]
    assert result.labels[0] == matrix[4, 0] and 0.5 < result.scores[0] < 0.6
    assert result.probabilities.idxmax(axis=1).tolist() == result.labels.tolist()


@pytest.mark.parametrize("matrix", [[["a"]], [["a", "b"]], [["a", None], [None, "b"]]])
def test_a_lone_vote_is_not_certain(matrix):
    assert aggregate(matrix).scores.between(0.6, 0.9).all()


@pytest.mark.parametrize(("tasks", "known"), [(30, 5), (300, 20)])
def test_a_few_known_answers_overturn_a_lying_majority(tasks, known):
    matrix, truth = crowd(lambda truth, _: np.repeat([[0.95]] * 2 + [[0.1]] * 3, 1500, axis=1))

    result = aggregate(matrix[:, :tasks], known=dict(enumerate(truth[:known])))

    assert (result.labels == truth[:tasks]).mean() > 0.9


def test_the_default_takes_limits_and_shows_confusion_matrices():
    matrix, options = crowd(independent)[0][:, :100], {"iterations": 2, "known": {0: 1}}

    result, model = aggregate(matrix, **options), aggregate(matrix, "dawid-skene", **options)

    assert (result.iterations, result.converged) == (2, False)
    assert result.confusion(3).equals(model.confusion(3)) and result.priors.equals(model.priors)


def test_no_held_out_label_or_hidden_answer_is_fitted_even_in_a_sample():
    rows = np.random.default_rng(0).integers(0, [20_000, 50, 2], (70_000, 3))
    table = Responses.of(pd.DataFrame(rows, columns=["task", "worker", "label"]))
    known = dict.fromkeys(table.tasks[::1000], 1)

    first, spare = folds(Evidence.of(table, "auto", known), np.random.default_rng(0))

    seen = set()
    for fold in (*first, *spare):
        fitted, (task, worker, label) = fold.fitted.table, fold.held_out
        held_out = set(zip(fitted.tasks[task], worker, label, strict=True))
        kept = set(fitted.to_frame().itertuples(index=False, name=None))
        assert len(fitted) < len(table) * 0.6 and not held_out & (kept | seen)
        assert not set(fold.hidden) & set(fold.fitted.held)
        seen |= held_out
    assert seen | kept <= set(table.to_frame().itertuples(index=False, name=None))
    assert {task for fold in first for task in fitted.tasks[fold.hidden]} == set(known)


@pytest.mark.parametrize("candidate", CANDIDATES, ids=lambda candidate: candidate.name)
def test_each_candidate_predicts_the_labels_of_a_crowd_that_nearly_agrees(candidate):
    random = np.random.default_rng(1)
    truth = np.arange(150) % 3
    matrix = np.where(random.random((8, 150)) < 0.9, truth, random.integers(3, size=(8, 150)))
    evidence = Evidence.of(Responses.from_matrix(matrix), "auto")

    chances = candidate.estimate(evidence, Settings()).chances(*evidence.codes[:2])

    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert (chances.argmax(axis=1) == truth[evidence.codes[0]]).all()
