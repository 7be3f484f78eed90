"""Explaining and printing end, however large the formula would be if it were written out."""

import numpy as np
import pytest

import axioms
from axioms.kernel import clock
from axioms.prose import explanations, proofs


def shown(verdict):
    return verdict.statement + repr(verdict) + verdict.proof() + verdict._repr_html_()


def test_a_huge_constant_is_not_computed():
    verdict = axioms.convex("x**2*loggamma(10**7)")
    assert "f″ = 2·loggamma(10⁷)" in shown(verdict) and verdict.witness == {}


def test_a_function_that_the_reader_spells_out_is_printed_by_name():
    nested = "tan(" * 20 + "x" + ")" * 20
    verdict = axioms.prove(f"{nested} <= 1", {"x": "[0, 1/1000]"})
    assert verdict.statement.startswith(nested) and len(shown(verdict)) < 10_000


def test_parts_that_recur_too_often_are_named():
    def iterated(x):
        for _ in range(30):
            x = np.sin(x) + x * x / 9
        return x <= 100

    verdict = axioms.prove(iterated, {"x": "[0, 1/100]"})
    assert "(where t1 = " in verdict.statement
    assert verdict.status == "proved" and len(shown(verdict)) < 20_000


@pytest.mark.parametrize("formula", ["x**2/y", "x*y"])
def test_past_the_time_limit_a_proof_counts_its_steps(formula, monkeypatch):
    verdict = axioms.convex(formula, {"y": "(0, oo)"})
    monkeypatch.setattr(proofs.clock, "limit", lambda _, limit=clock.limit: limit(-1))
    assert "the certificate shows this in" in " ".join(verdict.proof().split())
    assert "too long to sum up" in explanations.explain(verdict._outcome).text
