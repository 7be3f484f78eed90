import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from axioms import InputError
from axioms.cli import main
from axioms.crowd import aggregate
from axioms.crowd.simulation import Crowd, assign, respond, simulate, sweep

CROWD = Crowd.spammer_hammer(0.3)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.data(), st.integers(1, 30), st.integers(1, 30), st.integers(0, 99))
def test_an_assignment_can_be_handed_out_at_any_density(data, m, l, seed):
    r = data.draw(st.integers(1, m))

    frame = assign(m, l=l, r=r, seed=seed)

    loads = frame["worker"].value_counts()
    assert not frame.duplicated().any()
    assert np.bincount(frame["task"]).tolist() == [l] * m
    assert len(loads) == -(-m * l // r)
    assert loads.max() <= r and loads.max() - loads.min() <= 1


def test_the_configuration_model_is_regular_with_about_half_of_lr_parallel_edges():
    frames = [assign(600, l=6, r=9, parallel_edges=True, seed=seed) for seed in range(40)]

    assert set(frames[0]["worker"].value_counts()) == {9}
    assert np.mean([frame.duplicated().sum() for frame in frames]) == pytest.approx(20, abs=2.5)


@pytest.mark.parametrize("l", [3, 4])
def test_every_pair_is_equally_likely(l):
    pairs = pd.concat(assign(6, l=l, seed=seed) for seed in range(400)).value_counts()

    assert (pairs / 400).tolist() == pytest.approx([l / 6] * 36, abs=0.09)


def test_an_assignment_keeps_the_ids_given():
    assert assign(["b", "007"], l=2)["task"].tolist() == ["b", "b", "007", "007"]


@pytest.mark.parametrize(
    ("crowd", "mu", "q"),
    [
        (CROWD, 0.3, 0.3),
        (Crowd.beta(6, 2), 1 / 2, 1 / 3),
        (Crowd.adversarial(0.55, 0.45), 0.1, 1),
        (Crowd.given([1, 0.75, 0.25]), 1 / 3, 1 / 2),
        (Crowd.with_moments(0.5, 0.3), 0.5, 0.3),
        (Crowd.with_moments(-0.5, 0.3), -0.5, 0.3),
        (Crowd.with_moments(0.2, 0.6), 0.2, 0.6),
    ],
)
def test_a_crowd_has_the_moments_that_it_states(crowd, mu, q):
    theta = 2 * crowd.draw(np.random.default_rng(0), 200_000) - 1

    assert (crowd.mu, crowd.q) == pytest.approx((mu, q))
    assert (theta.mean(), (theta**2).mean()) == pytest.approx((mu, q), abs=0.007)


def test_given_workers_answer_given_truths():
    pairs = pd.DataFrame({"task": ["b", "a", "b"], "worker": ["good", "bad", "bad"]})

    trial = respond(pairs, {"good": 1, "bad": 0}, truth={"a": 1, "b": -1})

    assert trial.frame["label"].tolist() == [-1, -1, 1]
    assert trial.error(aggregate(trial.frame, "majority")) == 0.75  # One wrong and one tie.


def test_a_row_of_a_sweep_depends_on_its_seed_alone():
    ticks = []
    options = {"tasks": 50, "trials": 3}

    wide = sweep(
        CROWD, l=[3, 5], methods=["oracle", "kos"], on_trial=lambda: ticks.append(1), **options
    )

    assert len(ticks) == 6
    assert wide.iloc[-1].equals(sweep(CROWD, l=5, methods="kos", **options).iloc[0])
    assert not wide.iloc[-1].equals(sweep(CROWD, l=5, methods="kos", seed=1, **options).iloc[0])


def test_a_standard_error_is_the_spread_of_the_mean():
    rate = sweep(Crowd.given([0.8]), l=1, tasks=100, trials=200, methods="majority").iloc[0]

    assert rate["standard_error"] == pytest.approx((0.2 * 0.8 / 20_000) ** 0.5, rel=0.15)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: assign(5, l=3, r=6), "r = 6 different tasks out of 5"),
        (lambda: assign(5, l=0), "l must be"),
        (lambda: assign(2.5, l=1), "number of tasks"),
        (lambda: assign(["a", "a"], l=1), "listed twice"),
        (lambda: assign(10**7, l=1000), "past the limit"),
        (lambda: assign(10**30, l=1), "past the limit"),
        (lambda: Crowd.spammer_hammer(float("nan")), "q must be"),
        (lambda: Crowd.adversarial(0.7, 0.7), "more than 1"),
        (lambda: Crowd.given([]), "at least one"),
        (lambda: Crowd.with_moments(0.9, 0.1), "No crowd has"),
        (lambda: simulate(0.3, l=3), "Crowd"),
        (lambda: respond(assign(2, l=1), CROWD, truth={0: 0, 1: 1}), "-1 or 1"),
        (lambda: respond(assign(2, l=1), {0: 0.5, 1: 2}), r"in \[0, 1\]"),
        (lambda: sweep(CROWD, l=3, trials=1), "trials"),
        (lambda: sweep(CROWD, l=3, methods="em"), "no method 'em'"),
    ],
)
def test_impossible_parameters_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def run(*arguments):
    return CliRunner().invoke(main, ["simulate", *map(str, arguments)])


def test_the_command_writes_labels_with_their_truth(tmp_path):
    trial = simulate(Crowd.beta(6, 2), tasks=20, l=3, seed=4)

    done = run(
        "--crowd", "Beta(6, 2)", "--tasks=20", "--l=3", "--seed=4", "--truth", tmp_path / "t"
    )

    frame = pd.read_csv(io.StringIO(done.stdout))
    assert frame.drop(columns="truth").equals(trial.frame)
    assert frame["truth"].tolist() == trial.truth.repeat(3).tolist()
    assert pd.read_csv(tmp_path / "t")["label"].tolist() == trial.truth.tolist()


def test_the_command_prints_rates_and_standard_errors_in_80_columns(tmp_path):
    done = run("--q=0.3", "--sweep=3,9-10", "--tasks=50", "--trials=3", "-o", tmp_path / "rates")

    rates = pd.read_csv(tmp_path / "rates")
    assert rates["l"].unique().tolist() == [3, 9, 10]
    for row in rates.itertuples():
        assert f"{row.error:.5f}" in done.stdout and f"({row.standard_error:.5f})" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--l 3", "Name one crowd"),
        ("--q 0.3", "either --l"),
        ("--crowd beta:6 --l 3", "beta:A,B"),
        ("--q 0.3 --sweep 5-3", "backwards"),
        ("--q 0.3 --sweep 1-999999999", "at most"),
        ("--q 0.3 --sweep 3.5", "Cannot read"),
        ("--q 0.3 --l 3 --trials 5", "--trials goes with --sweep"),
        ("--q 0.3 --l 3 -o a.csv --truth a.csv", "also another output"),
    ],
)
def test_the_command_refuses_bad_input(arguments, cause):
    done = run(*arguments.split())

    assert done.exit_code == 2 and cause in done.stderr


def test_a_whole_data_frame_is_no_list_of_tasks():
    frame = simulate(Crowd.given(0.9), tasks=5, l=2).frame

    with pytest.raises(InputError, match="a list or a column"):
        assign(frame, l=2)


def test_labels_in_another_coding_are_not_scored():
    trial = simulate(Crowd.given(0.9), tasks=20, l=3)

    with pytest.raises(InputError, match="-1 and 1"):
        trial.error(aggregate(trial.frame.assign(label=trial.frame["label"] > 0)))
