import pytest

from axioms import InputError
from axioms.search import hunt


@pytest.fixture(scope="module")
def result():
    return hunt(candidates=42, seed=1)


def test_no_candidate_survives_and_each_is_counted(result):
    assert result.survivor is None
    assert len({trial.objective for trial in result.trials}) == 42
    assert [row["tried"] for row in result.counts.values()] == [11, 11, 10, 10]
    assert str(result).endswith("None survived.")


@pytest.mark.parametrize(
    ("family", "broken"),
    [
        ("convex with Axiom 1", "axiom2"),
        ("convex with Axiom 2", "axiom1"),
        ("both axioms", "convex"),
    ],
)
def test_each_family_breaks_only_what_theorem_1_says_it_must(result, family, broken):
    row = result.counts[family]
    assert {name for name, count in row.items() if count} == {"tried", broken}
    assert row[broken] == row["tried"]


def test_each_trial_shows_what_fails_and_where(result):
    for trial in result.trials:
        assert trial.objective.formula in str(trial)
        assert all(find.points and str(find) in str(trial) for find in trial.finds)


@pytest.mark.parametrize(
    "options", [{"drop": "convex"}, {"drop": "p9"}, {"candidates": 0}, {"candidates": 10**9}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        hunt(**options)
