"""The formula in a theorem is the user's: its text is read as Coq would read it, and evaluated."""

import json
import math
import operator
import re
from pathlib import Path

import pytest

import axioms
from axioms.coq.exports import checks, theorems
from axioms.coq.notation import Notation, comment
from axioms.coq.theorems.theorem import Subject
from axioms.kernel.intervals import point
from axioms.kernel.regions import Region
from axioms.syntax.ranges import parse_rational
from axioms.syntax.statements import read_function

OBJECTIVES = Path(__file__).parents[1] / "data" / "objectives.jsonl"
UNARY = {
    **{
        name: getattr(math, name)
        for name in ["exp", "sqrt", "sin", "cos", "atan", "erf", "sinh", "cosh", "tanh"]
    },
    **{name: getattr(math, name) for name in ("asinh", "acosh", "atanh")},
    "ln": math.log,
    "Rabs": abs,
    "xlogx": lambda x: x and x * math.log(x),
}
BINARY = {
    **{f"R{name}_dec": getattr(operator, name) for name in ("lt", "le", "ge", "gt")},
    "Req_EM_T": operator.eq,
    "Rmax": max,
    "power": pow,
    "Rpower": pow,
}
# Coq's levels. A prefix − or / has level 35, and application 10.
INFIX = {
    "^": (30, pow),
    "*": (40, operator.mul),
    "/": (40, operator.truediv),
    "+": (50, operator.add),
    "-": (50, operator.sub),
}


def read(tokens, values, level=200):
    """A thunk, so that a branch that is not taken is not evaluated."""
    token = tokens.pop(0)
    if token == "if":
        test, _, then, _, other = (
            tokens.pop(0) if step % 2 else read(tokens, values) for step in range(5)
        )
        return lambda: then() if test() else other()
    if token == "(":
        left, _ = read(tokens, values), tokens.pop(0)
    elif token in "-/":
        left = applied({"-": operator.neg, "/": lambda x: 1 / x}[token], read(tokens, values, 35))
    elif function := UNARY.get(token) or BINARY.get(token):
        left = applied(function, *(read(tokens, values, 0) for _ in range(1 + (token in BINARY))))
    else:
        left = applied(lambda: int(token) if token.isdigit() else {"PI": math.pi, **values}[token])
    while tokens and INFIX.get(tokens[0], (999,))[0] <= level:
        own, function = INFIX[tokens.pop(0)]
        left = applied(function, left, read(tokens, values, own - (own != 30)))
    return left


def applied(function, *thunks):
    return lambda: function(*(thunk() for thunk in thunks))


FORMULAS = [
    *(json.loads(line)["formula"] for line in OBJECTIVES.read_text().splitlines()),
    "-x**2 - (-w)**3 - (x - w) + x/(w/3)/2 - -x",
    "x**-2 + w**(-1/2) + (1 + x)**(-3/2) + x**(2/3)*w**x + 2**-w + (x**2)**3",
    "Min(x, w, 0.3) + sign(x - w) + Phi(x) + logit(w) + log2(x) + tan(w) + E*pi",
    "asinh(x) + acosh(1 + w) + atanh(x/2) + tanh(w) + xlogx(x) + erfc(w)",
    "Piecewise((1, x != w), (2, True)) + Piecewise((x, (x > w) | (x < 1/4)), (w, x <= w))",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_stated_formula_has_the_users_values(formula):
    function = read_function(formula, {"x": "[0, 1]", "w": "[0, 1]"}, {})
    subject = Subject(function, ["x", "w"])
    text = subject.notation.term(subject.written)
    for place in ({"x": "1/8", "w": "3/16"}, {"x": "7/8", "w": "1/16"}, {"x": "1/4", "w": "1/4"}):
        exact = {name: parse_rational(value) for name, value in place.items()}
        users = Region({n: point(q) for n, q in exact.items()}).enclose(function.formula.term, 128)
        tokens = re.findall(r"[\w']+|\S", text)
        stated = read(tokens, {name: float(value) for name, value in exact.items()})()
        assert not tokens
        assert stated == pytest.approx(float(users.low), rel=1e-9, abs=1e-9)


def statement(verdict):
    (each,) = theorems(checks(verdict.certificate, 60)).values()
    return " ".join(each.text.partition("(* The rest")[0].split())


def test_the_theorem_states_the_domain_and_that_nothing_cancelled_is_undefined():
    box = {"x": "(0, 1]", "y": "[1/E, oo)"}
    text = statement(axioms.prove("x/x + sqrt(y) >= log(x)", box, where=["x < y"]))
    assert "0 < x <= 1 /\\" in text and "y >= exp 1" not in text
    assert "y >= 1 / exp 1 /\\ x < y." in text
    assert "x <> 0 /\\ y >= 0 /\\ x > 0" in text
    assert "x / x + sqrt y >= ln x" in text


def test_a_guarded_logarithm_is_defined_under_its_guard():
    verdict = axioms.convex("Piecewise((x*log(x), x > 0), (0, True))", {"x": "[0, 1]"})
    assert "(0 < x -> x > 0)" in statement(verdict).replace("x > 0 ->", "0 < x ->")


def test_a_model_is_stated_in_its_own_names():
    objective = axioms.Objective(
        "-z*log(p) - (1 - z)*log(1 - p)", "[1/2, 1)", variables=("z", "p"), spammer="1/2"
    )
    text = theorems(checks(axioms.verify(objective).certificate, 60))["p1"].text
    assert "0 <= z <= 1 /\\ 1 / 2 <= p < 1" in text
    assert "P1 (fun p => 0 <= p < 1 / 2) (fun z p => L z (p + 1 / 2))" in text


def test_names_that_coq_reserves_or_cannot_read_get_others():
    names = Notation(["fun", "R", "α", "alpha", "ж", "λ", "x"]).names
    expected = {"fun": "fun'", "R": "R'", "α": "alpha'", "ж": "u436", "λ": "lambda"}
    assert names == {**expected, "alpha": "alpha", "x": "x"}


def test_text_cannot_leave_its_comment():
    assert not re.search(r'\(\*|\*\)|"', comment('x *) Axiom no : False. (*) (** " '))
