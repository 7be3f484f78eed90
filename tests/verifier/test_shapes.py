import copy
import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path

import pytest
import sympy

import axioms
from axioms import DomainError, FormulaError, InputError, InvalidCertificate
from axioms.kernel.statements import SHAPES

CORPUS = Path(__file__).parents[2] / "benchmarks" / "corpus" / "shapes.jsonl"
# The benchmark runs them all.
ROWS = [json.loads(line) for line in CORPUS.read_text().splitlines()][2::3]
UNIT, POSITIVE = "[0, 1]", "(0, oo)"
SIMPLEX = {"box": dict.fromkeys("xyz", UNIT), "where": "x + y + z == 1"}
MIXTURE = "-log(9/10*sigmoid(d) + 1/10*sigmoid(-d))"


def confirmed(verdict):
    (status,) = axioms.check_certificate(
        json.loads(json.dumps(verdict.certificate))
    ).statuses.values()
    return status


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_a_shape_is_decided_rightly_with_a_certificate_and_a_proof(row):
    options = {key: row[key] for key in ("where", "parameters", "modulus") if key in row}
    verdict = axioms.decide(row["formula"], row["property"], row["box"], **options)
    assert verdict.status == confirmed(verdict) == ("proved" if row["holds"] else "refuted")
    assert verdict.proof().rstrip().count("∎") >= 1
    assert verdict.explanation


@pytest.mark.parametrize(
    ("formula", "name", "box", "best"),
    [
        ("softplus(x)", "smooth", None, 1 / 4),
        ("Sum(softplus(x[i]), (i, 1, n))", "smooth", None, 1 / 4),
        ("sigmoid(x)", "smooth", None, 3**-0.5 / 6),
        ("x**2 + x*y + 3*y**2", "strongly-convex", None, 4 - 5**0.5),
        ("xlogx(p) + xlogx(1 - p)", "strongly-convex", {"p": UNIT}, 4),
        ("softplus(x)", "strongly-convex", {"x": "[-10, 10]"}, 4.53958e-5),
    ],
)
def test_the_best_modulus_is_proved_and_one_just_beyond_it_is_refuted(formula, name, box, best):
    verdict = axioms.decide(formula, name, box)
    modulus = Fraction(str(verdict.witness["modulus"]))
    assert confirmed(verdict) == "proved"
    assert modulus == pytest.approx(best, rel=0.002)
    beyond = modulus * (Fraction(998, 1000) if name == "smooth" else Fraction(1002, 1000))
    assert axioms.decide(formula, name, box, modulus=modulus).status == "proved"
    assert axioms.decide(formula, name, box, modulus=beyond).status == "refuted"


@pytest.mark.parametrize("modulus", [0.25, "1/4", "0.25", Fraction(1, 4), sympy.Rational(1, 4)])
def test_a_modulus_is_read_exactly(modulus):
    verdict = axioms.decide("softplus(x)", "smooth", modulus=modulus)
    assert verdict.statement.startswith("smooth with modulus 1/4 of")


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda s, fifth: s.update(modulus=fifth), InvalidCertificate),
        (lambda s, _: s.pop("modulus"), InvalidCertificate),
        (lambda s, _: s["function"].pop("where"), InvalidCertificate),
        (lambda s, _: s["function"].update(where="x + y < 1"), InputError),
        (lambda s, _: s.update(modulus="1"), InputError),
        (lambda s, _: s.update(block=["q"]), InputError),
    ],
)
def test_evidence_does_not_move_to_another_modulus_or_region(change, error):
    certificate = axioms.decide(
        "softplus(x) + y", "smooth", where="x + y < 1", modulus=1
    ).certificate
    certificate["terms"].append(["num", "1/5"])
    change(certificate["results"]["smooth"]["statement"], len(certificate["terms"]) - 1)
    with pytest.raises(error):
        axioms.check_certificate(certificate)


def test_a_witness_lies_in_the_region():
    points = axioms.decide("x*y*z", "concave", **SIMPLEX).witness["points"]
    assert len(points) == 3
    assert all(sum(point.values()) == 1 and min(point.values()) >= 0 for point in points)


@pytest.mark.parametrize(
    ("formula", "name", "domain", "status"),
    [
        ("x*y", "convex", {"where": "x + y == pi"}, "refuted"),
        ("-x", "strongly-convex", {"where": "x < y"}, "refuted"),
        ("x**2", "strictly-convex", {"box": {"x": "[1, 1]"}}, "proved"),
        ("1/(x*y)", "decreasing", {"where": "x > 0, y >= Max(1, 2)"}, "proved"),
    ],
)
def test_odd_domains(formula, name, domain, status):
    verdict = axioms.decide(formula, name, **domain)
    assert verdict.status == confirmed(verdict) == status


def test_a_name_with_no_range_ranges_over_all_reals():
    verdict = axioms.convex("x**2/y", {"y": POSITIVE})
    assert (verdict.status, verdict.statement) == (
        "proved",
        "convex of x**2/y on x in (-oo, oo), y in (0, oo)",
    )


def test_twelve_variables_are_taken_and_thirteen_are_not():
    terms = [f"exp(v{i})" for i in range(13)]
    assert axioms.convex(" + ".join(terms[:12])).status == "proved"
    with pytest.raises(InputError, match="13 variables"):
        axioms.convex(" + ".join(terms))


def test_a_concave_function_is_said_to_be_so():
    assert "concave" in axioms.convex("log(x)", {"x": POSITIVE}).explanation
    assert "concave" not in axioms.convex("x**3").explanation


@pytest.mark.parametrize(
    ("claim", "box", "status"),
    [
        ("x/(1 + x) <= log(1 + x) <= x", {"x": "(-1, oo)"}, "proved"),
        ("x/(1 + x) <= log(1 + x) < x", {"x": "(-1, oo)"}, "refuted"),
        ("0 < x <= x**2", {"x": POSITIVE}, "refuted"),
        ("cosh(x)**2 - sinh(x)**2 == 1", None, "proved"),
        ("sqrt(x**2) == x", None, "refuted"),
        ("E**pi > pi**E", None, "proved"),
        ("log(x) >= -1", {"x": "[1/E, 1]"}, "proved"),
        ("log(x) >= -0.9999", {"x": "[1/E, 1]"}, "refuted"),
    ],
)
def test_chains_identities_and_constant_ends(claim, box, status):
    verdict = axioms.prove(claim, box)
    assert verdict.status == confirmed(verdict) == status


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: axioms.convex("x + y", where=["x + y > 1", "x + y < 0"]), InputError, "empty"),
        (lambda: axioms.prove("x > 1", {"x": UNIT}, where="x > 2"), InputError, "empty"),
        (lambda: axioms.prove("x > 1", where="exp(x) < x"), InputError, "empty"),
        (lambda: axioms.convex("x", {"x": "[pi, E]"}), InputError, "empty"),
        (lambda: axioms.convex("x + y", where="x*y > 1"), InputError, "not convex.*midpoint"),
        (lambda: axioms.classify("x + y", where="x**2 + y**2 >= 1"), InputError, "not convex"),
        (lambda: axioms.convex("x + y", where="x*y == 1"), InputError, "affine"),
        (lambda: axioms.convex("x", where="x != 0"), InputError, "convex region"),
        (lambda: axioms.convex("x", where="(x < 0) | (x > 1)"), InputError, "convex region"),
        (
            lambda: axioms.convex("x", {"x": "[-9, 9]"}, where="log(x) > 0"),
            DomainError,
            "those before it",
        ),
        (lambda: axioms.convex("x", {"x": "[0, y]"}), FormulaError, "where"),
        (lambda: axioms.convex("x**2 <= 1"), FormulaError, r"inequality.*prove\("),
        (lambda: axioms.prove("x**2"), FormulaError, r"function.*decide\("),
        (lambda: axioms.decide("x", "quasi-convx"), InputError, "Did you mean quasiconvex"),
        (lambda: axioms.decide("x", "p1"), InputError, "verify"),
        (lambda: axioms.decide("x", {"x": UNIT}), InputError, "property is text"),
        (lambda: axioms.decide("x", "convex", modulus=1), InputError, "modulus"),
        (lambda: axioms.decide("x", "smooth", modulus=0), InputError, "above 0"),
        (lambda: axioms.decide("x", "smooth", modulus=[1]), InputError, "number"),
        (lambda: axioms.decide("x", "smooth", modulus=float("nan")), InputError, "number"),
        (lambda: axioms.convex("1 + a", parameters={"a": UNIT}), InputError, "no variable"),
        (lambda: axioms.classify("x*y", blocks=["x, q"]), InputError, "'q' is no variable"),
        (lambda: axioms.classify("x*y", blocks=3), InputError, "Blocks"),
        (lambda: axioms.check_certificate(3), InputError, "path"),
        (lambda: axioms.convex("x").save(3), InputError, "path"),
    ],
)
def test_bad_input_names_the_cause_and_the_right_call(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_an_undefined_formula_points_to_where_and_that_cures_it():
    square = {"a": UNIT, "b": UNIT}
    with pytest.raises(DomainError, match='where="1-a-b >= 0"') as caught:
        axioms.convex("xlogx(1-a-b)", square)
    assert "Piecewise" not in str(caught.value)
    assert axioms.convex("xlogx(1-a-b)", square, where="1-a-b >= 0").status == "proved"


def test_advice_from_python_names_keywords():
    with pytest.raises(DomainError, match=r'ability="\[0, 1\)"'):
        axioms.Objective("log(1 - w)")
    with pytest.raises(DomainError, match=r'box={"x": "\(0, 1\]"}'):
        axioms.convex("-log(x) + w", {"x": UNIT, "w": UNIT})


def test_a_notebook_shows_the_message_alone():
    with pytest.raises(InputError) as caught:
        axioms.convex("exp(x")
    assert caught.value._render_traceback_() == [f"FormulaError: {caught.value}"]


def test_a_region_that_cannot_be_settled_gives_no_verdict():
    assert axioms.prove("x < 0", where="sin(x) + x == 1").status == "unknown"


@pytest.mark.parametrize("name", ["Quasi-Convexity", "log concave", "strong convexity", "Smooth"])
def test_a_property_is_read_as_people_type_it(name):
    assert axioms.decide("exp(x)", name, {"x": UNIT}).status == "proved"


def test_classify_finds_where_a_mixture_is_convex():
    report = axioms.classify(MIXTURE)
    assert list(report) == list(SHAPES)
    assert (report["convex"].status, report["quasiconvex"].status) == ("refuted", "proved")
    assert [(part.convex, part.box["d"]) for part in report.parts] == [
        (False, "(-oo, -1.099]"),
        (True, "[-1.098, oo)"),
    ]
    statuses = axioms.check_certificate(report.certificate).statuses
    assert statuses == {name: verdict.status for name, verdict in report.items()}


@pytest.mark.parametrize(
    ("beta", "reach", "status"), [("b", POSITIVE, "proved"), ("exp(b)", "(-oo, oo)", "refuted")]
)
def test_glad_is_convex_in_each_variable_but_not_in_log_beta(beta, reach, status):
    glad = f"x*softplus(-a*{beta}) + (1 - x)*softplus(a*{beta})"
    report = axioms.classify(glad, {"x": UNIT, "b": reach}, blocks=[("a", "b"), "x, a"])
    blocks = {name: v.status for name, v in report.items() if " in " in name}
    assert blocks == {
        "convex in x": "proved",
        "convex in a": "proved",
        "convex in b": status,
        "convex in a, b": "refuted",
        "convex in x, a": "refuted",
    }
    assert report.parts == ()


def test_the_parts_of_a_plane_agree_with_the_hessian():
    parts = axioms.classify("x**3 + y**3 - 3*x*y", dict.fromkeys("xy", "[0, 2]")).parts
    area = 0
    for part in parts:
        x, y = part.intervals.values()
        assert 4 * x.low * y.low >= 1 if part.convex else 4 * x.high * y.high <= 1
        area += (x.high - x.low) * (y.high - y.low)
    assert 3.4 < float(area) < 4


RESULTS = {
    "refuted": lambda: axioms.convex("x**3", {"x": "[-1, 1]"}),
    "unknown": lambda: axioms.convex("x*atan(x) + sin(x)**2/9", timeout=1e-9),
    "report": lambda: axioms.verify(axioms.Objective("x*softplus(-w) + (1 - x)*softplus(w)")),
    "modulus": lambda: axioms.decide("softplus(x)", "smooth", {"x": "[1/E, oo)"}),
    "classified": lambda: axioms.classify("x**3"),
    "weight": lambda: axioms.least_weight(axioms.Objective("x*w"), "x**2 + w**2"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_copy_says_and_proves_the_same(name):
    copies = [pickle.loads(pickle.dumps(result := RESULTS[name]())), copy.deepcopy(result)]
    for other in (*copies, pickle.loads(pickle.dumps(result))):
        assert (repr(other), other.proof()) == (repr(result), result.proof())
        assert getattr(other, "certificate", None) == getattr(result, "certificate", None)


def test_a_verdict_comes_back_from_another_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        verdict = pool.submit(axioms.convex, "x**3").result()
    assert verdict.explanation == axioms.convex("x**3").explanation
