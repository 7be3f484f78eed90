from itertools import count, permutations

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from axioms import InputError
from axioms.cli import main
from axioms.crowd import theory
from axioms.crowd.planning import cheapest_class, doubling, estimate_quality, plan
from axioms.crowd.simulation import Crowd, respond, simulate, sweep

CROWD = Crowd.spammer_hammer(0.3)
TRUTH = pd.Series([1, -1] * 150, [f"t{number}" for number in range(300)])


def test_a_plan_gives_the_least_l_by_each_standard():
    needs = plan(CROWD, error=0.01)["l"]

    assert (needs["lower bound"], needs["majority"]) == (11, 57)
    l = int(needs["guarantee"])
    assert theory.error_bound(l, l, 0.3, 0.3) <= 0.01 < theory.error_bound(l - 1, l - 1, 0.3, 0.3)
    l = int(needs["kos"])
    fewer, planned = sweep(CROWD, l=[l - 2, l], methods="kos", seed=1)["error"]
    assert planned < 0.01 < fewer


def test_a_plan_says_why_a_standard_has_no_l():
    needs = plan(CROWD, error=1e-9, r=1)

    assert needs["l"].isna().tolist() == [False, True, True, False]
    assert "No l" in needs["note"]["guarantee"] and "too small" in needs["note"]["kos"]


def test_the_cheapest_class_has_the_least_cost_for_its_quality():
    assert cheapest_class({"novice": (1, 0.2), "fair": (2, 0.6), "expert": (9, 1)}) == "fair"
    assert cheapest_class({"novice": (1, 0.1), "fair": (3, 0.3)}) == "fair"


@pytest.mark.parametrize("crowd", [CROWD, Crowd.beta(6, 2), Crowd.adversarial(0.6, 0.1)])
def test_q_is_estimated_within_its_standard_error(crowd):
    estimate = estimate_quality(simulate(crowd, tasks=5000, l=8).frame)

    assert abs(estimate.q - crowd.q) < 3 * estimate.standard_error < 0.1
    assert estimate.crowd.mu == pytest.approx(crowd.mu, abs=0.03)


def test_the_estimate_is_the_mean_over_paths_through_three_different_workers():
    A = np.where(np.random.default_rng(3).random((4, 6)) < [[0.95], [0.9], [0.8], [0.5]], 1, -1)
    pairs = [A[a, i] * A[b, i] for a, b in permutations(range(4), 2) for i in range(6)]
    paths = [
        A[a, i] * A[j, i] * A[j, t] * A[b, t]
        for a, j, b in permutations(range(4), 3)
        for i, t in permutations(range(6), 2)
    ]

    estimate = estimate_quality(A)

    assert estimate.mu**2 == pytest.approx(np.mean(pairs))
    assert estimate.q == pytest.approx(np.clip(np.mean(paths) / np.mean(pairs), np.mean(pairs), 1))


def collector(crowd, seen=None):
    seeds = count()

    def collect(assignment):
        if seen is not None:
            seen.append(assignment)
        return respond(assignment, crowd, truth=TRUTH, seed=next(seeds)).frame

    return collect


def test_doubling_hires_fresh_workers_until_the_replicas_agree():
    seen = []

    outcome = doubling(collector(CROWD, seen), TRUTH.index, error=0.05, budget=10**6)

    assert outcome.agreed and outcome.steps["l"].tolist() == [6, 12]
    assert (outcome.steps["agreement"] >= 0.9).tolist() == [False, True]
    assert (outcome.result.labels.reindex(TRUTH.index) != TRUTH).mean() < 0.05
    assert outcome.spent == len(outcome.frame) == sum(map(len, seen))
    assert sum(frame["worker"].nunique() for frame in seen) == outcome.frame["worker"].nunique()


def test_doubling_never_spends_past_its_budget():
    seen = []

    outcome = doubling(collector(Crowd.given([0.5]), seen), TRUTH.index, error=0.05, budget=20_000)

    assert not outcome.agreed
    assert outcome.spent == sum(map(len, seen)) == 2 * 300 * (6 + 12)


def test_doubling_keeps_a_task_that_nobody_answers():
    collect = collector(Crowd.given([1]))

    outcome = doubling(
        lambda pairs: collect(pairs).query("task != 't7'"), TRUTH.index, error=0.05, budget=4000
    )

    assert outcome.result.unlabelled["t7"]
    assert outcome.result.labels.dropna().to_dict() == TRUTH.drop("t7").to_dict()
    assert outcome.result.labels.dtype == "Int64"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: plan(CROWD, error=0.5), "target error"),
        (lambda: plan(Crowd.adversarial(0.4, 0.4), error=0.1), "mu > 0"),
        (lambda: plan(CROWD, error=0.1, tasks=5, r=6), "r = 6"),
        (lambda: cheapest_class({"idle": (1, 0)}), "q must be"),
        (lambda: estimate_quality([[1, 0], [0, 1]]), "Cannot estimate q"),
        (lambda: estimate_quality([[1, 1]] * 3), "one class"),
        (lambda: estimate_quality([[1, 2, 3]]), "two classes"),
        (lambda: doubling(print, 10, error=0.25, budget=999), "under 1/4"),
        (lambda: doubling(print, 10, error=0.1, budget=99), "first step takes 100"),
        (lambda: doubling(lambda pairs: pairs, 10, error=0.1, budget=999), "collect must"),
    ],
)
def test_impossible_requests_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def run(*arguments):
    return CliRunner().invoke(main, ["plan", *map(str, arguments)])


def test_the_command_writes_the_assignment_for_the_cheapest_class(tmp_path):
    l = plan(Crowd.spammer_hammer(0.6), error=0.05, tasks=200)["l"]["kos"]

    done = run(
        *("--class", "novice=1,0.2", "--class", "fair=2,0.6"),
        *("--error=0.05", "--tasks=200", "-o", tmp_path / "pairs"),
    )

    assert "Cheapest class: fair" in done.stdout and f"{400 * l:,.2f}" in done.stdout
    assert np.bincount(pd.read_csv(tmp_path / "pairs")["task"]).tolist() == [l] * 200


def test_the_command_plans_from_a_label_file_and_never_overwrites_it(tmp_path):
    frame, path = simulate(CROWD, tasks=300, l=10).frame, tmp_path / "pilot.csv"
    frame.rename(columns={"worker": "who"}).to_csv(path, sep=";", index=False)
    arguments = "--labels", path, "--worker=who", "--error=0.1", "--tasks=200"

    assert f"Estimated q = {estimate_quality(frame).q:.3g}" in run(*arguments).stdout
    assert "also an input" in run(*arguments, "-o", path).stderr


def test_the_command_writes_an_assignment_of_a_chosen_l_with_no_crowd(tmp_path):
    run("--l=3", "--r=4", "--tasks=10", "-o", tmp_path / "pairs")

    assert sorted(pd.read_csv(tmp_path / "pairs")["worker"].value_counts()) == [3] * 2 + [4] * 6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Describe the workers"),
        ("--q 0.3 --class a=1,0.5", "Describe the workers"),
        ("--class a=1", "NAME=COST,Q"),
        ("--class a=1,0.5 --class a=2,0.5", "twice"),
        ("--q 0.3 --wide", "--wide goes with --labels"),
        ("--q 0.3 --l 5", "-o FILE"),
    ],
)
def test_the_command_refuses_bad_input(arguments, cause):
    done = run(*arguments.split())

    assert done.exit_code == 2 and cause in done.stderr


def test_a_third_class_is_named_without_advice_on_methods(tmp_path):
    pilot = tmp_path / "pilot.csv"
    pilot.write_text("task,worker,label\n1,a,x\n1,b,y\n1,c,z\n")

    result = run("--labels", pilot)

    assert result.exit_code == 2 and result.stderr.endswith("has 3: 'x', 'y', 'z'.\n")


def test_an_assignment_named_tsv_has_tabs(tmp_path):
    run("--tasks=1", "--l=1", "-o", tmp_path / "out.tsv")

    assert (tmp_path / "out.tsv").read_text() == "task\tworker\n0\t0\n"
