import copy
import json
import pickle

import cvxpy as cp
import numpy as np
import pytest
import sympy
from click.testing import CliRunner

from axioms import (
    DomainError,
    InputError,
    InvalidCertificate,
    Objective,
    check_certificate,
    verify,
)
from axioms.catalog import model
from axioms.certificates import confirm
from axioms.cli import main
from axioms.kernel.checker import check
from axioms.verifier.objective import function_of, statement_of, varied

TWO_COIN = Objective(
    r"-z\log p - (1 - z)\log(1 - q)",
    "[1/2, 1)",
    variables=("z", "p"),
    spammer="1/2",
    slice={"q": "p"},
)
GLAD = "x*softplus(-w) + (1 - x)*softplus(w)"


def statuses(report):
    return "".join(verdict.status[0] for verdict in report.values())


@pytest.fixture(scope="module")
def report():
    return verify(TWO_COIN)


def test_a_model_in_its_own_names_has_the_verdicts_of_the_papers_form(report):
    assert statuses(report) == statuses(verify(model("two-coin").objective)) == "pppppr"
    assert "the full model is not convex" in report.notes[-1]


def test_a_witness_is_in_the_models_names_and_refutes_its_formula(report):
    witness, (z, p) = report["convex"].witness, TWO_COIN.variables
    a, b, c = (TWO_COIN.expr.subs({z: at["z"], p: at["p"]}) for at in witness["points"])
    assert b > (1 - witness["weight"]) * a + witness["weight"] * c
    assert report["p2"].witness["g"] == p


def test_the_certificate_holds_the_model_as_it_was_given(report):
    saved = json.loads(json.dumps(report.certificate))
    statement = saved["results"]["p1"]["statement"]
    assert statement["function"]["box"] == {"z": "[0, 1]", "p": "[1/2, 1)"}
    assert statement["roles"].items() >= {"answer": "z", "ability": "p", "spammer": "1/2"}.items()
    confirmed = check_certificate(saved)
    assert confirmed.statuses == {name: verdict.status for name, verdict in report.items()}
    assert confirmed.subject.partition(" on ")[2] == report.subject.partition(" on ")[2]


@pytest.mark.parametrize(
    "change",
    [{"spammer": "3/5"}, {"spammer": "0"}, {"slice": {"q": "p/2"}}, {"ability": "[3/5, 1)"}],
)
def test_evidence_for_one_reading_of_the_model_serves_no_other(report, change):
    _, checked = confirm(report.certificate)["axiom2"]
    with pytest.raises(InvalidCertificate):
        check(statement_of(varied(TWO_COIN, **change), "axiom2"), True, checked.steps)


@pytest.mark.parametrize(
    "roles",
    [None, [], {"answer": "z"}, {"answer": "p", "ability": "z", "spammer": "0"}, {"slice": 1}],
)
def test_damaged_roles_are_refused(report, roles):
    saved = copy.deepcopy(report.certificate)
    entry = saved["results"]["p1"]["statement"]
    entry["roles"] = {**entry["roles"], **roles} if roles and "slice" in roles else roles
    with pytest.raises(InputError, match=r"damaged|needs an answer in"):
        check_certificate(saved)


def test_the_properties_begin_at_the_spammer_and_convexity_covers_the_whole_range():
    wide = verify(Objective(GLAD, "(-oo, oo)"))
    assert statuses(wide) == "pppppr"
    assert "w ≥ 0" in wide.notes[0]
    assert check_certificate(wide.certificate).statuses["p1"] == "proved"
    cubic = [verify(Objective("w**3 - x", r), "convex") for r in ("[0, 1]", "[-1, 1]")]
    assert [statuses(report) for report in cubic] == ["p", "r"]
    with pytest.raises(DomainError, match="w = -1"):
        Objective("log(1 + w) - x", "[-1, 1]")


@pytest.mark.parametrize(
    ("ability", "expected", "reason"),
    [
        ("(0, oo)", "uupuur", "leaves out"),
        ("[1, 2]", "uupuur", "leaves out"),
        ("[-1, 0]", "upuupr", "has none"),
        ("[-2, -1]", "uuuuur", "leaves out"),
    ],
)
def test_a_range_without_the_spammer_gets_the_answers_that_it_can(ability, expected, reason):
    report = verify(Objective(GLAD, ability))
    assert statuses(report) == expected
    assert reason in report["axiom1"].explanation
    assert check_certificate(report.certificate).statuses["axiom1"] == "unknown"


@pytest.mark.parametrize(
    ("value", "note"),
    [
        ("2*w + a", "the full model is not convex on"),
        ("a**2*(w - x)", "the full model is not convex on"),
        ("w*x", "not affine in q"),
        ("sqrt(w)", "not affine in q"),
        ("Abs(w - 1/2)", "not affine in q"),
    ],
)
def test_only_an_affine_slice_carries_a_refutation_to_the_full_model(value, note):
    loss = Objective("q - 9*x*w", parameters={"a": "[1, 2]"}, slice={"q": value})
    assert note in verify(loss, "convex").notes[-1]


def test_a_convex_slice_says_nothing_of_the_full_model():
    assert "slice alone" in verify(Objective("w*q - x", slice={"q": "w"}), "convex").notes[0]


def test_nothing_cancels_on_the_slice():
    with pytest.raises(DomainError, match="at w = 0"):
        Objective("x*q/w", slice={"q": "w"})


def test_names_may_be_swapped_or_taken_by_parameters():
    swapped = Objective("x*(1 - 2*w)", variables=("w", "x"))
    displaced = Objective(
        "w*p*(x - 2*z)", variables="z,p", parameters={"w": "[1, 2]", "x": "[1, 1]"}
    )
    assert statuses(verify(swapped)) == statuses(verify(displaced)) == "pppppr"
    assert statuses(verify(displaced.standard)) == "pppppr"


def test_roles_come_in_any_notation():
    z, p, q = (cp.Variable(name=name) for name in "zpq")
    for formula, variables, sliced in (
        (lambda z, p, q: -z * np.log(p) - (1 - z) * np.log(1 - q), "z, p", {"q": lambda p: p}),
        (-z * cp.log(p) - (1 - z) * cp.log(1 - q), (z, p), {q: p}),
    ):
        loss = Objective(formula, "[0.5, 1)", variables=variables, spammer=0.5, slice=sliced)
        assert statuses(verify(loss, "p2, convex")) == "pr"
        assert sympy.expand(loss.expr - TWO_COIN.expr) == 0


def test_the_domain_of_a_cvxpy_atom_binds_an_objective():
    x, w = cp.Variable(name="x"), cp.Variable(name="w")
    assert Objective(x - cp.log(1 - w)).ability == "[0, 1)"
    with pytest.raises(DomainError):
        Objective(cp.power(x - w, 3))


def test_conditions_after_latex_narrow_the_ability():
    loss = Objective(r"x - \log(1 - w), \quad x \in [0, 1], \; w \in [0, 1)")
    assert (loss.formula, loss.ability) == ("x - log(1 - w)", "[0, 1)")


def test_the_standard_form_is_the_same_loss():
    (z, p), (x, w) = TWO_COIN.variables, TWO_COIN.standard.variables
    assert TWO_COIN.standard.ability == "[0, 1/2)"
    assert TWO_COIN.standard.expr == TWO_COIN.expr.subs({z: x, p: w + sympy.S.Half})
    assert function_of(TWO_COIN.standard).is_objective
    with pytest.raises(InputError, match=r"objective\.standard"):
        function_of(TWO_COIN)
    with pytest.raises(InputError, match="must hold the spammer"):
        Objective(GLAD, "(0, 1]").standard  # noqa: B018


def test_an_objective_with_roles_survives_pickling():
    assert pickle.loads(pickle.dumps(TWO_COIN)) == TWO_COIN != varied(TWO_COIN, spammer=0.6)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"variables": "x"}, "the answer and then the ability"),
        ({"variables": 3}, "the answer and then the ability"),
        ({"variables": ("x", "x")}, "both the answer and the ability"),
        ({"spammer": "pi"}, "rational"),
        ({"spammer": None}, "rational"),
        ({"slice": ["q"]}, "maps names"),
        ({"slice": "q"}, "a name and a formula"),
        ({"slice": {"w": "1"}}, "has a range"),
        ({"slice": {"r": "1", "q": "w"}}, "sets r, which the formula does not have"),
        ({"slice": {"q": "r"}}, "Unknown name r"),
        ({"slice": {"q": 10**9}}, "limit is 1,000"),
        ({"ability": "[0, pi]", "slice": {"q": 1}}, "rational"),
    ],
)
def test_bad_roles_are_refused_with_the_cause(keywords, message):
    with pytest.raises(InputError, match=message):
        Objective("x + (1 + w)**q", **keywords)


def run(*arguments):
    return CliRunner().invoke(main, ["verify", *arguments])


def test_the_command_takes_roles():
    result = run(
        r"$-z\log\theta_{1,1} - (1 - z)\log\theta_{0,1}$",
        *("--variables", r"z, \theta_{1,1}", "--ability", r"[\frac12, 1)", "--spammer", "0.5"),
        *("--slice", r"\theta_{0,1} = 1 - \theta_{1,1}", "--json"),
    )
    printed = json.loads(result.stdout)
    assert printed["results"]["p2"]["status"] == "proved"
    assert "on the slice theta_01 = 1 - theta_11" in printed["subject"]
    assert "not convex" in printed["notes"][0]


def test_an_ability_that_never_occurs_is_noted_twice():
    ranges = ("--parameter", "a=(-oo,oo)", "--parameter", "b=(0,oo)")
    result = run("x*softplus(-a*b) + (1-x)*softplus(a*b)", *ranges)
    assert "w never occurs" in result.stderr
    assert "w never occurs" in result.stdout
