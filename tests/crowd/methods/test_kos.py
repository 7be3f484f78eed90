import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axioms import InputError
from axioms.crowd import Responses, aggregate
from axioms.crowd.methods.kos import KosWarning
from axioms.crowd.simulation import Crowd, simulate

CROWD = Crowd.spammer_hammer(0.3)
COLUMNS = ["task", "worker", "label"]

answers = st.dictionaries(
    st.tuples(st.integers(0, 4), st.integers(0, 4)), st.sampled_from([-1, 1]), min_size=2
).filter(lambda A: len(set(A.values())) == 2)


def frame_of(A):
    return pd.DataFrame([(i, j, a) for (i, j), a in A.items()], columns=COLUMNS)


def kos(data, **options):
    return aggregate(data, "kos", warn=False, **options)


def as_printed(A, start, k_max, normalise=False):
    """The algorithm in plain loops and exact arithmetic: every message, and each task's x."""
    E = sorted(A)
    x, y = {}, {0: {edge: Fraction(value) for edge, value in zip(E, start, strict=True)}}
    for k in range(1, k_max + 1):
        x[k], y[k] = {}, {}
        for i, j in E:
            x[k][i, j] = sum(A[t, w] * y[k - 1][t, w] for t, w in E if t == i and w != j)
        for i, j in E:
            terms = [A[t, w] * x[k][t, w] for t, w in E if w == j and t != i]
            y[k][i, j] = Fraction(sum(terms), max(len(terms), 1) if normalise else 1)
    final = {i: sum(A[t, w] * y[k_max - 1][t, w] for t, w in E if t == i) for i, _ in E}
    return x, y, final


@settings(derandomize=True, deadline=None, max_examples=40)
@given(answers, st.integers(1, 8))
def test_from_ones_every_message_and_label_is_exactly_that_of_the_printed_algorithm(A, k):
    x, y, final = as_printed(A, [1] * len(A), k)

    result = kos(frame_of(A), iterations=k, start="ones", normalise=False, messages=True)

    assert len(result.messages) == k * len(A)
    for row in result.messages.itertuples():
        assert row.x == x[row.iteration][row.task, row.worker]
        assert row.y == y[row.iteration][row.task, row.worker]
    for task, value in final.items():
        assert result.fell_back[task] == (value == 0)
        value = value or sum(a for (i, _), a in A.items() if i == task)
        assert result.tied[task] if value == 0 else result.labels[task] == np.sign(value)


@pytest.mark.parametrize("normalise", [False, True])
def test_rescaled_messages_from_the_normal_start_match_exact_arithmetic(normalise):
    frame = simulate(Crowd.beta(4, 1), tasks=11, l=3, r=4, seed=2).frame
    A = {(i, j): a for i, j, a in frame.to_numpy().tolist()}
    x, y, final = as_printed(A, np.random.default_rng(5).normal(1, 1, len(A)), 36, normalise)

    result = kos(frame, iterations=36, seed=5, normalise=normalise, messages=True)

    assert result.messages["exponent"].iloc[-1] != 0
    for k, rows in result.messages.groupby("iteration"):
        for name, exact in (("x", x), ("y", y)):
            expected = [float(value) for value in exact[k].values()]
            assert np.ldexp(rows[name], rows["exponent"]).tolist() == pytest.approx(expected)
    top = max(map(abs, final.values()))
    assert result.scores.tolist() == pytest.approx([float(v / top) for v in final.values()])


@pytest.mark.parametrize("normalise", [False, True])
def test_a_thousand_iterations_overflow_no_component_and_starve_none(normalise):
    fast = simulate(CROWD, tasks=100, l=25, seed=1)
    slow = simulate(Crowd.spammer_hammer(1), tasks=20, l=3, seed=1)
    both = pd.concat([fast.frame, slow.frame + np.array([1000, 1000, 0])])

    result = kos(both, iterations=1000, normalise=normalise)

    assert np.isfinite(result.scores).all() and not result.fell_back.any()
    assert result.labels.tolist() == [*fast.truth, *slow.truth]


def test_on_a_tree_the_vote_decides_and_says_so():
    rows = [("a", 1, "yes"), ("a", 2, "yes"), ("a", 3, "no"), ("b", 3, "no")]
    rows += [("c", 4, "yes"), ("c", 5, "no"), ("d", 6, None)]

    result = kos(pd.DataFrame(rows, columns=COLUMNS))

    assert result.labels.dropna().to_dict() == {"a": "yes", "b": "no"}
    assert result.fell_back.tolist() == [True, True, True, False]
    assert result.tied["c"] and result.unlabelled["d"]
    assert "3 tasks" in result.notes[-1]


@pytest.mark.parametrize("method", ["kos", "spectral", "one-coin"])
class TestEveryMethod:
    def test_row_order_and_the_global_seed_play_no_part(self, method):
        frame = simulate(CROWD, tasks=200, l=10).frame
        before = np.random.get_state()[1].copy()

        results = [aggregate(f, method) for f in (frame, frame.sample(frac=1, random_state=1))]

        assert results[0].scores.equals(results[1].scores)
        assert (np.random.get_state()[1] == before).all()

    def test_skills_tell_hammers_from_spammers(self, method):
        trial = simulate(CROWD, tasks=300, l=25)

        skills = aggregate(trial.frame, method).skills.groupby(trial.reliabilities).mean()

        assert skills.tolist() == pytest.approx([0.5, 1], abs=0.03)

    @pytest.mark.filterwarnings("ignore::axioms.crowd.methods.kos.KosWarning")
    def test_one_label_is_enough(self, method):
        frame = pd.DataFrame([("t", "w", "yes"), ("u", "v", None)], columns=COLUMNS)

        result = aggregate(frame, method)

        assert result.labels["t"] == "yes" and result.unlabelled["u"]


def test_by_default_busy_spammers_do_not_take_over():
    trial = simulate(Crowd.given([0.85]), tasks=500, l=6, seed=3)
    noise = np.random.default_rng(0).choice([-1, 1], 500)
    busy = [pd.DataFrame({"task": range(500), "worker": -w, "label": noise}) for w in (1, 2)]
    frame = pd.concat([trial.frame, *busy])

    with pytest.warns(KosWarning, match="far from regular.*normalise") as caught:
        plain = aggregate(frame, "kos", normalise=False)

    assert str(caught[0].message) in plain.notes and caught[0].filename == __file__
    assert trial.error(plain) > 0.4
    assert trial.error(aggregate(frame, "spectral", normalise=False)) > 0.4
    assert trial.error(aggregate(frame, "kos")) < 0.1
    assert trial.error(aggregate(frame, "spectral")) < 0.1


@pytest.mark.parametrize("method", ["kos", "spectral"])
@pytest.mark.parametrize("tasks", [140, 143], ids=["regular", "nearly"])
def test_on_an_even_assignment_the_default_is_the_published_algorithm(method, tasks):
    table = simulate(CROWD, tasks=tasks, l=9, r=7).table

    assert aggregate(table, method).scores.equals(aggregate(table, method, normalise=False).scores)


def test_it_warns_below_the_transition_and_not_above():
    with pytest.warns(KosWarning, match="below the transition.*auto"):
        aggregate(simulate(CROWD, tasks=5000, l=3).frame, "kos")
    with warnings.catch_warnings(action="error"):
        assert aggregate(simulate(CROWD, tasks=5000, l=6).frame, "kos").notes == ()


def test_a_given_start_is_used_and_left_unchanged():
    table = simulate(CROWD, tasks=100, l=10).table
    start = -np.ones(len(table))

    assert kos(table, start=start).scores.equals(-kos(table, start="ones").scores)
    assert (start == -1).all()


@pytest.mark.parametrize("start", ["zeros", [1, 1], [1, 1, np.nan], None, 1.0])
def test_an_unusable_start_is_refused(start):
    with pytest.raises(InputError, match="start must be"):
        kos(Responses.from_matrix([[1, 0, 1]]), start=start)


@pytest.mark.parametrize("method", ["kos", "spectral"])
def test_a_binary_method_names_the_third_class(method):
    with pytest.raises(InputError, match=f"{method} takes two classes.*'c'"):
        aggregate([["a", "b", "c"]], method)


@pytest.mark.parametrize("start", ["normal", "ones"])
@pytest.mark.parametrize("density", [0.02, 0.05, 0.3])
@pytest.mark.parametrize("normalise", [False, True])
def test_sums_at_the_nodes_agree_with_messages_on_the_edges(start, density, normalise):
    random = np.random.default_rng(0)
    for iterations in (1, 2, 3, 7, 10, 16):
        # Uneven loads, and at the lower densities trees and several components.
        given = random.random((40, 60)) < density * random.exponential(size=(40, 1))
        table = Responses.from_matrix(given * random.choice([-1, 1, 1], given.shape), gap=0)

        nodes, edges = (
            kos(table, iterations=iterations, start=start, normalise=normalise, messages=kept)
            for kept in (False, True)
        )

        assert nodes.labels.equals(edges.labels) and nodes.fell_back.equals(edges.fell_back)
        assert nodes.scores.tolist() == pytest.approx(edges.scores.tolist())
        assert nodes.skills.tolist() == pytest.approx(edges.skills.tolist(), abs=1e-6, nan_ok=True)
