from fractions import Fraction

import pytest

from axioms.search.finds import number, roughly


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(100), "100"),
        (Fraction(2, 3), "2/3"),
        (Fraction(1, 200), "0.005"),
        (Fraction(1, 2 * 10**400), "5e-401"),
        (1 - Fraction(1, 10**20), "1 - 1e-20"),
        (Fraction(1, 3) + Fraction(1, 10**9), "1/3 + 1e-9"),
        (Fraction(100, 101), "100/101"),
    ],
)
def test_a_coordinate_is_written_exactly_and_briefly(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(Fraction(20), "20"), (Fraction(2, 3), "0.6667"), (Fraction(10**400, 3), "3.333e+399")],
)
def test_a_difference_is_rounded_even_beyond_the_range_of_floats(value, text):
    assert roughly(value) == text
