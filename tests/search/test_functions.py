import math
import random

import numpy as np
import pytest

from axioms import DomainError, InputError
from axioms.search import counterexample


def glad(x, w):
    return math.log(1 + math.exp(-w * (2 * x - 1)))


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (glad, "convex"),
        (lambda x, w: x * w, "p1"),
        (lambda x, w: abs(w - x), "axiom2"),
        (lambda x, w: w * w, "axiom1"),
        (lambda x, w: (1 - x) ** 2, "axiom1"),
        (lambda x, w: (1 - x) ** 2, "p2"),
    ],
)
def test_a_find_in_a_python_function_says_that_it_is_only_numerical(function, name):
    find = counterexample(function, name)
    assert find.strength == "numerical"
    assert "only numerical" in str(find)


@pytest.mark.parametrize(
    ("function", "name", "ability"),
    [
        (glad, "p2", "[0, oo)"),
        (lambda x, w: glad(x, 4 * w), "p2", "[0, 15]"),
        (lambda x, w: (x + 0.1) - 0.1 - x, "axiom2", None),
        (lambda x, w: 0.1 * x + 0.7 * w, "convex", None),
        (lambda x, w: np.float32(0.1 * x + 0.7 * w), "convex", None),
        (lambda x, w: 1 + w**15 * (1 - 2 * x), "axiom1", None),
        (lambda x, w: 1e18 + w * (1 - 2 * x), "axiom1", None),
        (lambda x, w: w * (1 - 2 * x) + 1e6 * w * w, "axiom1", None),
    ],
)
def test_rounding_is_no_find(function, name, ability):
    assert counterexample(function, name, ability=ability, examples=100) is None


@pytest.mark.parametrize("result", [math.nan, math.inf, None, "1", 1j, np.complex128(1j), [1, 2]])
def test_a_value_that_is_no_finite_number_is_an_error_with_its_point(result):
    with pytest.raises(DomainError, match=r"returned .* at x = 1, w = 0\."):
        counterexample(lambda x, w: result if (x, w) == (1, 0) else 0.0, "axiom2")


def test_an_exception_at_the_top_suggests_an_open_end_which_then_works():
    def loss(x, w):
        return -x * math.log(1 + w) - (1 - x) * math.log(1 - w)

    with pytest.raises(DomainError, match=r'raised ValueError.*w = 1\..*"\[0, 1\)"') as caught:
        counterexample(loss, "p1")
    assert isinstance(caught.value.__cause__, ValueError)
    assert counterexample(loss, "p1", ability="[0, 1)", examples=50) is None


def test_an_exception_that_hypothesis_meets_is_shrunk_and_carries_no_report():
    def loss(x, w):
        return 1 / 0 if 0.15 < x < 0.3 else -x

    with pytest.raises(DomainError, match=r"ZeroDivisionError.*, w = 0\.") as caught:
        counterexample(loss, "p1")
    assert not hasattr(caught.value, "__notes__")


def test_a_function_of_the_wrong_shape_is_told_what_it_must_take():
    with pytest.raises(DomainError, match="must take x and w"):
        counterexample(lambda x: x, "p1")


def test_a_noisy_function_is_refused():
    noise = random.Random(0)
    with pytest.raises(InputError, match="two different values"):
        counterexample(lambda x, w: noise.random(), "p1")
