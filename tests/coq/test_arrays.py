"""What theorems about arrays say. `make coq-sample` has Coq check their proofs."""

import numpy as np
import pytest

import axioms
from axioms.coq.exports import checks, theorems

REALS = "(-oo, oo)"


def exported(verdict):
    (each,) = theorems(checks(verdict.certificate, 60)).values()
    return each


def statement(verdict):
    text = exported(verdict).text.partition("Require Import Arrays.")[2]
    return " ".join(text.partition("(* The rest")[0].split())


def test_least_squares_is_convex_for_all_sizes():
    free = {"A[i,j]": REALS, "b[i]": REALS}
    assert statement(axioms.convex("sum((A@x - b)**2)", {"x[i]": REALS}, parameters=free)) == (
        "Definition f (m n : nat) (A : matrix) (b x : vector) : R := "
        "sum n (fun i => (sum m (fun j => A i j * x j) - b i) ^ 2). "
        "Definition domain (m n : nat) (A : matrix) (b x : vector) : Prop := "
        "(1 <= m)%nat /\\ (1 <= n)%nat. "
        "Definition convex (g : nat -> nat -> matrix -> vector -> vector -> R) : Prop := "
        "forall (m n : nat) (A : matrix) (b x1 x2 : vector) (t : R), "
        "domain m n A b x1 -> domain m n A b x2 -> 0 <= t <= 1 -> "
        "g m n A b (fun i => (1 - t) * x1 i + t * x2 i) "
        "<= (1 - t) * g m n A b x1 + t * g m n A b x2. "
        "Theorem convex_proved : convex f."
    )


def test_each_term_of_a_sum_is_defined_on_a_domain_that_is_convex():
    text = statement(
        axioms.convex(
            "-sum(log(b - x))", {"x[i]": "[0, 2)"}, parameters={"b[i]": REALS}, where="x < b"
        )
    )
    assert "each n (fun i => 0 <= x i < 2) /\\ each n (fun i => x i < b i)." in text
    assert text.endswith("-> each n (fun i => b i - x i > 0)) /\\ (convex_domain) /\\ (convex f).")


def test_a_refutation_denies_the_claim_for_all_sizes():
    text = statement(axioms.prove("sum(x) <= max(x)", {"x[i]": "[0, 1]"}))
    assert text.endswith(
        "~ (forall (n : nat) (x : vector), domain n x -> "
        "sum n (fun i => x i) <= largest n (fun i => x i))."
    )


def test_an_index_hides_no_name_and_counts_from_one():
    text = statement(
        axioms.convex("sum(i*diff(x)**2)", {"x[k]": REALS}, parameters={"i": "[0, 1]"})
    )
    assert "(fun j => if Rge_dec (INR n - INR j + -1) 0 then i * (x (j + 1)%nat - x j) ^ 2" in text


def test_data_is_given_exactly():
    weights = np.arange(8) / 4
    text = statement(axioms.convex(lambda x: np.sum(weights * np.exp(x))))
    assert ": vector := listed [0; 1 / 4; 1 / 2; 3 / 4; 1; 5 / 4; 3 / 2; 7 / 4]." in text


@pytest.mark.parametrize(
    ("formula", "box", "reason"),
    [("norm(X, 2)", {"X[i,j]": REALS}, "singular_values"), ("trace(X)", {"X[i,j]": "psd"}, "move")],
)
def test_what_coq_cannot_follow_is_left_out_with_its_reason(formula, box, reason):
    each = exported(axioms.convex(formula, box))
    assert (each.status, each.outcome, each.text) == ("proved", "left out", "")
    assert reason in each.reason


def test_an_irrational_end_is_the_only_bound_on_its_side():
    text = statement(axioms.convex("sum(x**2)", {"x[i]": "[0, pi]"}))
    assert "%nat /\\ each n (fun i => 0 <= x i) /\\ each n (fun i => x i <= PI)." in text
