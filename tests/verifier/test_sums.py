import json
import pickle
import random
from pathlib import Path

import pytest
import sympy

import axioms
from axioms.errors import DomainError, FormulaError, InputError, InvalidCertificate

from . import fuzzed_sums

CORPUS = Path(__file__).parents[2] / "benchmarks" / "corpus" / "sums.jsonl"
# The benchmark runs them all.
ROWS = [json.loads(line) for line in CORPUS.read_text().splitlines()][:48]
POSITIVE = {"x[i]": "(0, oo)"}


def total(term, index="i"):
    return f"Sum({term}, ({index}, 1, n))"


TOTAL, SQUARES = total("x[i]"), total("x[i]**2")


def decided(row):
    options = {key: row[key] for key in ("where", "parameters", "modulus") if key in row}
    if row["property"] == "holds":
        return axioms.prove(row["formula"], row["box"], timeout=60, **options)
    return axioms.decide(row["formula"], row["property"], row["box"], timeout=60, **options)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_the_corpus_is_decided_with_certificates_that_check(row):
    verdict = decided(row)
    assert verdict.status == ("proved" if row["holds"] else "refuted")
    confirmed = axioms.check_certificate(json.loads(json.dumps(verdict.certificate)))
    assert confirmed.statuses == {row["property"]: verdict.status}


@pytest.mark.parametrize(
    "claim",
    [
        f"{total('exp(x[i])/' + total('exp(x[j])', 'j'))} == 1",
        f"{total('(x[i] - ' + total('x[j]', 'j') + '/n)**2')} == {SQUARES} - {TOTAL}**2/n",
        f"Abs({TOTAL}) <= {total('Abs(x[i])')}",
    ],
)
def test_identities_and_inequalities_between_nested_sums(claim):
    assert axioms.prove(claim).status == "proved"


def test_the_expanded_standard_deviation_is_convex():
    assert axioms.convex(f"sqrt({SQUARES}/n - ({TOTAL}/n)**2)").status == "proved"


def test_a_condition_on_each_entry_reaches_a_fixed_one_and_a_bound():
    assert axioms.convex(f"{total('1/x[i]')} - log(x[1])", where="x[j] > 0").status == "proved"
    assert axioms.prove("logsumexp(x) <= t + log(n)", where="x[i] <= t").status == "proved"


@pytest.mark.parametrize("end", [3, 30])
def test_a_condition_on_each_entry_of_a_numeric_sum(end):
    assert axioms.convex(f"Sum(1/x[i], (i, 1, {end}))", where="x[k] > 0").status == "proved"


@pytest.mark.parametrize("end", [3, 7])
def test_beside_a_numeric_sum_n_picks_the_last_entry(end):
    verdict = axioms.prove(f"Sum(x[i], (i, 1, {end})) >= 0", where="x[n] >= 0")
    assert (verdict.status, verdict.witness["n"]) == ("refuted", end)


def test_a_condition_on_each_entry_reaches_those_beyond_a_numeric_sum():
    assert axioms.prove("Sum(x[i], (i, 1, 3)) + x[4] >= 0", where="x[i] >= 0").status == "proved"
    assert axioms.prove("Sum(x[n], (n, 1, 7)) >= 0", where="x[i] >= 0").status == "proved"


def test_a_condition_on_the_last_entry_is_not_one_on_all():
    assert axioms.prove(f"{TOTAL} >= 0", where="x[n] >= 0").witness["n"] == 2


@pytest.mark.parametrize("divisor", [1, 3])
def test_a_refutation_names_the_least_n_and_points_that_break_the_chord(divisor):
    witness = axioms.convex(f"{SQUARES} - {TOTAL}**2/{divisor}", timeout=60).witness
    assert witness["n"] == divisor + 1
    points = [list(point.values()) for point in witness["points"]]
    assert {len(point) for point in points} == {divisor + 1}
    left, middle, right = (sum(v**2 for v in p) - sum(p) ** 2 / divisor for p in points)
    assert middle > (left + right) / 2


def test_the_range_of_n_is_part_of_the_claim():
    formula = f"{SQUARES} - {TOTAL}**2/3"
    assert axioms.convex(formula, parameters={"n": "[1, 3]"}).status == "proved"
    assert axioms.convex(formula, parameters={"n": "[7, oo)"}).witness["n"] == 7


def test_a_proof_for_few_terms_does_not_cover_more():
    saved = axioms.convex(f"{SQUARES} - {TOTAL}**2/3", parameters={"n": "[1, 3]"}).certificate
    assert axioms.check_certificate(saved).statuses == {"convex": "proved"}
    with pytest.raises(InvalidCertificate):
        axioms.check_certificate(json.loads(json.dumps(saved).replace('[1, 3]"', '[1, 4]"')))


def test_no_random_claim_is_proved_that_written_out_sums_break():
    generator, statuses = random.Random(5), []
    for _ in range(16):
        text, wanted, interval, where = claim = fuzzed_sums.claim(generator)
        box, data = {"x[i]": interval, "t": "[0, 1]"}, {"a[i]": "[0, 1]"}
        try:
            arguments = (text, box) if wanted == "holds" else (text, wanted, box)
            ask = axioms.prove if wanted == "holds" else axioms.decide
            statuses.append(ask(*arguments, where=where, parameters=data, timeout=0.5).status)
        except InputError:
            continue
        assert statuses[-1] != "proved" or not fuzzed_sums.is_broken(*claim), claim
    assert "proved" in statuses


@pytest.mark.parametrize(
    ("formula", "box", "statement"),
    [
        ("logsumexp(x)", None, "logsumexp(x) on x in R^n, for every size n"),
        ("logsumexp(x/t)", {"x[k]": "[0, 1]", "t": "[1, 2]"}, "on t in [1, 2], x in [0, 1]^n"),
        ("Sum(1/x[k], (k, 0, N - 1))", {"x": "[1, 2]"}, "sum(1/x) on x in [1, 2]^N, for every"),
        (f"{SQUARES} + x[2]", None, "every size n in [2, oo)"),
        ("Sum(1/x[i], (i, 1, 2))", POSITIVE, "1/x_1 + 1/x_2 on x_1 in (0, oo), x_2 in (0, oo)"),
        ("Sum(Abs(x[i + 1] - x[i]), (i, 1, 2))", None, "abs(x_2 - x_1) + abs(x_3 - x_2)"),
        (f"{TOTAL} + Sum(y[j], (j, 1, m))", None, "x in R^n, y in R^m, for all sizes m, n"),
        (total("x[i + 1]"), None, "x in R^(n + 1)"),
        (f"{TOTAL} + i", None, "sum(x) + i on i in (-oo, oo)"),
        ("Sum(x[i]**2, (i, 1, 500))", None, "x in R^500"),
    ],
)
def test_the_statement_says_how_a_sum_was_read(formula, box, statement):
    verdict = axioms.decide(formula, "quasiconvex", box, timeout=0.5)
    assert statement in verdict.statement


def test_sympy_sums_are_read():
    x, (i, n) = sympy.IndexedBase("x"), sympy.symbols("i n", integer=True)
    verdict = axioms.convex(sympy.Sum(1 / x[i], (i, 1, n)), {x[i]: "(0, oo)"})
    assert verdict.status == pickle.loads(pickle.dumps(verdict)).status == "proved"


@pytest.mark.parametrize(
    ("formula", "problem", "marked"),
    [
        (f"{TOTAL} + x[i]", "The index i stands outside any sum", "i"),
        ("x[k]**2", "The index k stands outside any sum", "k"),
        ("Sum(x[i], (i, 1, oo))", "finitely many terms", "oo"),
        ("Sum(x[i], i)", "An index comes with its ends", "Sum(x[i], i)"),
        (f"{TOTAL} + x", "value is one number", f"{TOTAL} + x"),
        ("Sum(x[i], (i, 3, 1))", "wrong order", "Sum(x[i], (i, 3, 1))"),
    ],
)
def test_a_faulty_sum_is_pointed_at(formula, problem, marked):
    with pytest.raises(FormulaError, match=problem) as raised:
        axioms.convex(formula)
    _, shown, marks, _ = str(raised.value).split("\n")
    assert shown[marks.index("^") : len(marks)] == marked


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"parameters": {"n": "(1, 2)"}}, "no whole number"),
        ({"box": {"x[i]": "[0, 1]", "x[1]": "[0, 2]"}}, "share one range"),
        ({"box": {"x[i]": "[0, 1]", "x[j]": "[0, 2]"}}, "two ranges"),
        ({"where": f"{SQUARES} >= 1"}, "not convex"),
        ({"where": f"{SQUARES} < 0"}, "empty"),
    ],
)
def test_a_faulty_domain_is_refused(options, problem):
    with pytest.raises(InputError, match=problem):
        axioms.convex(SQUARES, **options)


def test_a_domain_may_be_empty_for_few_terms():
    assert axioms.convex(SQUARES, {"x[i]": "[0, 1/3]"}, where=f"{TOTAL} == 1").status == "proved"


def test_a_formula_needs_a_value_for_every_n():
    with pytest.raises(DomainError, match=r"undefined at x = \[1, 1\]"):
        axioms.decide(f"log(2 - {TOTAL})", "concave", {"x[i]": "[0, 1]"})


def test_classify_takes_vectors_as_blocks():
    report = axioms.classify(total("x[i]*y[i]"))
    assert (report["convex"].status, report["convex in x"].status) == ("refuted", "proved")
    assert "convex in y" in repr(report) and "convex in" in report._repr_html_()


def test_a_proof_names_its_induction():
    verdict = axioms.convex("logsumexp(x)")
    text = " ".join(verdict.proof().split())
    assert "f(x) = log(Σᵢ exp(xᵢ))" in text and "We use induction" in text
    assert verdict.explanation == "For every n, by induction on the number of terms."


def test_a_refutation_chooses_the_map():
    verdict = axioms.prove("Sum(x[task[i]] - x[i], (i, 1, n)) <= 0", {"x[i]": "[0, 1]"})
    assert verdict.status == "refuted"
    (point,) = verdict.witness["points"]
    rows = range(1, verdict.witness["n"] + 1)
    assert sum(point[f"x[{point[f'task[{i}]']}]"] - point[f"x[{i}]"] for i in rows) > 0
