import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from axioms import Objective
from axioms.search import counterexample
from axioms.search.engine import home_folder

TENT = "-x + 3*Max(0, 1/20 - Abs(x - 1/3))"

SCRIPT = f"""
import hypothesis
import constants
from axioms import Objective
from axioms.search import counterexample

hypothesis.settings.register_profile("loud", verbosity=hypothesis.Verbosity.debug, max_examples=1)
hypothesis.settings.load_profile("loud")
find = counterexample(Objective({TENT!r}), "p1", seed=3)
print(find.points)
"""


def test_a_search_is_silent_leaves_no_files_and_repeats_in_another_process(tmp_path):
    (tmp_path / "constants.py").write_text("SIZES = 101, 4242, 0.333\n")
    run = subprocess.run(
        [sys.executable, "-B", "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.stderr == ""
    assert run.stdout == f"{counterexample(Objective(TENT), 'p1', seed=3).points}\n"
    assert [path.name for path in tmp_path.iterdir()] == ["constants.py"]


def test_the_seed_chooses_the_cases():
    def visited(seed):
        points = []
        counterexample(lambda x, w: points.append((x, w)) or 0.0, "p1", seed=seed, examples=20)
        return points

    assert visited(1) == visited(1) != visited(2)


@settings(max_examples=3, deadline=None, database=None, derandomize=True)
@given(st.integers(1, 9))
def test_a_search_works_inside_a_hypothesis_test(scale):
    home = home_folder()
    assert counterexample(Objective(f"{scale}*({TENT})"), "p1").strength == "confirmed"
    assert counterexample(Objective(f"-{scale}*x"), "p1", examples=10) is None
    assert home_folder() == home
