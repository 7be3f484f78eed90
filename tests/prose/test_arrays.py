"""Proofs and witnesses about arrays read as in a textbook."""

import re

import numpy as np
import pytest
import sympy

import axioms


def flat(verdict, format="text"):
    return " ".join(verdict.proof(format).split())


def test_the_lasso_is_proved_in_matrix_notation():
    verdict = axioms.convex("sum((A@x - b)**2) + lam*norm(x, 1)", {"lam": "[0, oo)"}, wrt="x")
    assert "‖Ax − b‖₂² is convex, as the square of a norm of an affine map" in flat(verdict)
    assert r"\|Ax - b\|_{2}^{2} + \lambda \|x\|_{1}" in flat(verdict, "latex")
    assert re.search(r"For any sizes m, n ≥ 1, .* A ∈ ℝ[ᵐⁿ]ˣ[ᵐⁿ]", flat(verdict))


def test_a_loss_of_a_linear_model_is_a_convex_function_of_an_affine_map():
    verdict = axioms.convex("sum(log(1 + exp(-y*(A@w))))", wrt="w")
    assert "For each i, log(1 + exp(−yᵢ·(Aw)ᵢ)) = h(u)" in flat(verdict)
    assert "as a convex function of an affine map" in flat(verdict)
    assert r"\sum_{i=1}^{" in flat(verdict, "latex") and "Sigma" not in flat(verdict, "latex")


def test_an_induction_uses_each_letter_that_it_announces():
    proof = flat(axioms.convex("logsumexp(x)")).partition("Proof.")[2]
    announced = re.findall(r"\b(?:[Ll]et|into|with) (\w) (?:=|be)", proof)
    assert len(announced) == len(set(announced)) >= 3
    assert all(len(re.findall(rf"\b{letter}\b", proof)) > 1 for letter in announced)


def test_a_sum_does_not_take_the_index_that_is_in_use():
    assert "maxⱼ xⱼ ≥ xᵢ" in flat(axioms.prove("max(x + y) <= max(x) + max(y)"))


@pytest.mark.parametrize(
    ("claim", "box", "theorem"),
    [
        ("(x@y)**2 <= (x@x)*(y@y)", None, "the Cauchy–Schwarz inequality"),
        ("mean(x)**4 <= mean(x**4)", None, "Hölder's inequality"),
    ],
)
def test_a_trusted_theorem_is_named(claim, box, theorem):
    verdict = axioms.prove(claim, box)
    assert (
        theorem in verdict.trusted and theorem in verdict.explanation and theorem in flat(verdict)
    )


def test_a_witness_has_its_size_its_entries_and_its_matrices():
    verdict = axioms.decide("det(X)", "concave", {"X[i,j]": "pd"})
    witness = verdict.witness
    assert witness["n"] == 2 and list(witness["points"][0]) == [
        "X[1,1]",
        "X[1,2]",
        "X[2,1]",
        "X[2,2]",
    ]
    assert [point["X"].det() for point in witness["points"]] == list(witness["values"])
    assert isinstance(witness["points"][0]["X"], sympy.Matrix)
    assert verdict.explanation.startswith("Take n = 2.") and r"\begin{array}" in flat(
        verdict, "latex"
    )


def test_the_letter_for_eigenvalues_is_explained():
    proof = flat(axioms.decide("sum(sqrt(eigvalsh(X)))", "concave", {"X[i,j]": "psd"}))
    assert "Here λ(·) lists the eigenvalues, from the least. Proof." in proof


def test_a_root_of_a_sum_is_headed_whole():
    verdict = axioms.convex("sqrt(Sum(x[i], (i, 1, n)))", {"x": "(0, oo)"})
    assert r"f(x) = \sqrt{\sum_{i=1}^{n} x_{i}}" in verdict._repr_html_()
    assert verdict.statement == "convex of sqrt(sum(x)) on x in (0, oo)^n, for every size n"


def test_data_goes_by_its_name_and_its_size():
    A = np.arange(600.0).reshape(20, 30)
    verdict = axioms.convex(lambda w: np.sum((A @ w) ** 2))
    assert "A in R^(20 x 30) (the given data)" in verdict.statement
    assert "the given data A ∈ ℝ²⁰ˣ³⁰" in flat(verdict)


def test_a_proof_cites_the_conditions_that_it_uses():
    barrier = axioms.convex("-sum(log(b - A@x))", where="A@x < b", wrt="x").proof()
    assert "(Ax)ᵢ < bᵢ, by the conditions" in " ".join(barrier.split())
    jensen = axioms.prove("exp(p@x) <= p@exp(x)", {"p[i]": "[0, 1]"}, where="sum(p) == 1").proof()
    assert "use that Σᵢ pᵢ = 1" in " ".join(jensen.split())


def test_a_quasiconcave_function_has_convex_superlevel_sets():
    verdict = axioms.decide("x*y", "quasiconcave", dict.fromkeys("xy", "(0, oo)"))
    assert verdict.explanation == "By convex superlevel sets."
