import math
from fractions import Fraction

import pytest
import sympy
from scipy.stats import binom

from axioms import InputError
from axioms.crowd import theory
from axioms.crowd.simulation import Crowd, sweep

l, r, q, mu, k = SYMBOLS = sympy.symbols("l r q mu k", positive=True)
POINT = dict(zip(SYMBOLS, (9, 12, 0.3, 0.2, 4), strict=True))


@pytest.mark.parametrize(
    "formula",
    [
        lambda l, r, q, mu, k: theory.rho_squared(l, r, q, mu, k),
        lambda l, r, q, mu, k: theory.rho_squared(l, r, q, mu),
        lambda l, r, q, mu, k: theory.error_bound(l, r, q, mu, k),
        lambda l, r, q, mu, k: theory.iterations_needed(l, r, q, mu),
        lambda l, r, q, mu, k: theory.transition(q, ratio=r / l),
        lambda l, r, q, mu, k: theory.minimax_lower_bound(l, q),
        lambda l, r, q, mu, k: theory.majority_lower_bound(l, q, k),
        lambda l, r, q, mu, k: theory.majority_error(l, mu),
        lambda l, r, q, mu, k: theory.message_moments(l, r, q, mu, 3)[1],
    ],
)
def test_symbols_and_numbers_give_the_same_value(formula):
    assert float(formula(*SYMBOLS).subs(POINT)) == pytest.approx(formula(*POINT.values()))


def test_rho_is_the_printed_formula():
    G = q**2 * (l - 1) * (r - 1)
    added = 3 + 1 / (q * (r - 1))
    printed = 2 * q / (mu**2 * G**3) + added * (1 - (1 / G) ** 3) / (1 - 1 / G)

    assert sympy.cancel(theory.rho_squared(l, r, q, mu, 4) - printed) == 0
    assert sympy.cancel(theory.rho_squared(l, r, q, mu, sympy.oo) - added * G / (G - 1)) == 0


def test_rho_is_exact_at_the_transition_where_the_closed_form_is_undefined():
    half = Fraction(1, 2)

    assert theory.gain(3, 3, half) == 1
    assert theory.rho_squared(3, 3, half, half, 5) == 4 + 4 * 4


def test_values_worked_by_hand():
    assert theory.error_bound(5, 5, 0.5, 0.5) == pytest.approx(math.exp(-2.5 / (2 * 3.5 * 4 / 3)))
    assert theory.iterations_needed(3, 3, 1, 1 / 8) == 4  # G = 4 and q/μ² = 64.
    assert theory.cost_per_quality([0.5, 0.5], [1, 3], [0.2, 0.8]) == 4
    assert theory.message_moments(3, 3, 0.5, 0.5, 2) == (2, 18)


def test_the_gain_is_one_at_the_transition():
    at = theory.transition(q, ratio=k)

    assert sympy.expand(theory.gain(at, k * at, q)) == 1
    assert theory.transition(0.3) == pytest.approx(1 + 1 / 0.3)


@pytest.mark.parametrize("votes", [1, 2, 5, 10])
def test_the_majority_error_counts_a_tie_as_one_half(votes):
    right = binom(votes, 0.65)
    expected = right.cdf(votes / 2) - right.pmf(votes / 2) / 2

    assert theory.majority_error(votes, 0.3) == pytest.approx(expected)


def test_density_evolution_predicts_the_error_long_after_its_moments_overflow():
    evolution = theory.density_evolution(15, 15, 1 / 3, 1 / 2, iterations=400)
    measured = sweep(Crowd.beta(6, 2), l=15, methods="kos", trials=10)["error"][0]

    assert evolution["variance"][400] == math.inf
    assert evolution["gaussian_error"][400] == pytest.approx(measured, abs=0.004)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: theory.error_bound(4, 4, 0.3, 0.3, 5), "above 1"),
        (lambda: theory.rho_squared(4, 4, 0.3, 0.3), "above 1"),
        (lambda: theory.rho_squared(9, 9, 0.3, 0), "mu must be"),
        (lambda: theory.rho_squared(9, 9, 0.3, 0.9), "No crowd has"),
        (lambda: theory.rho_squared(9, 9, 0.3, 0.3, 2.5), "k must be"),
        (lambda: theory.gain(1, 9, 0.3), "l must be"),
        (lambda: theory.transition("0.3"), "q must be"),
    ],
)
def test_a_formula_refuses_numbers_outside_its_hypotheses(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
