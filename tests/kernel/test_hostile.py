"""Evidence and formulas that are built to deceive, crash or stall the checker."""

import json
import subprocess
import sys

import pytest

from axioms.certificates import check_certificate
from axioms.errors import FormulaError, InputError, InvalidCertificate
from axioms.kernel.checker import check, close
from axioms.kernel.goals import Continuous
from axioms.kernel.intervals import REALS
from axioms.kernel.regions import Region
from axioms.kernel.statements import Satisfies
from axioms.output.saving import Writer
from axioms.syntax.ranges import parse_interval
from axioms.syntax.scalars import parse
from axioms.syntax.statements import read_entailment, read_function

UNIT_SQUARE = {"x": "[0, 1]", "w": "[0, 1]"}


def forged(terms, steps, name="convex", formula="x*w", box=UNIT_SQUARE):
    plain = Writer()
    plain.rows += terms
    statement = plain(Satisfies(read_function(formula, box, {}), name))
    result = {"status": "proved", "kind": "Satisfies", "statement": statement}
    return {
        "format": 3,
        "terms": plain.rows,
        "results": {name: result | {"steps": [["evident"], *steps]}},
    }


def test_an_exponent_cannot_be_rewritten_into_one_that_needs_a_positive_base():
    terms = [["num", "3"], ["num", "1"], ["num", "2"], ["add", 1, 2]]
    hessian = [["hessian", []], ["composed"], ["evident"], ["minors"]]
    cube = [["rewrite", 0, 3], ["evident"], ["evident"], ["identity"], ["enclose", 64]]
    with pytest.raises(InvalidCertificate):
        check_certificate(forged(terms, hessian + cube, formula="x**5", box={"x": "[-2, -1]"}))


def test_an_arbitrary_function_is_not_taken_for_continuous():
    goal = Continuous(
        parse("f(x)", "x", "f").term, Region({"x": REALS, "f()": REALS}), frozenset("x")
    )
    with pytest.raises(InvalidCertificate):
        close([goal], [("composed",)])


def test_a_conclusion_that_does_not_follow_is_refused():
    with pytest.raises(InvalidCertificate):
        check(
            read_entailment(("c",), ("f",), (), "f(c) > 0"), True, [("evident",), ("polynomial",)]
        )


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def squared(first, times):
    """Rows that square row number `first` again and again."""
    return [["mul", first + i, first + i] for i in range(times)]


MALFORMED = {
    "unknown variable": lambda: forged([["var", "z"]], [["turning", 0]], "p2"),
    "half a character": lambda: forged([["var", "\ud800"]], []),
    "half a character in a step": lambda: forged(
        [["var", "x"]], [["compose", 0, ["\ud800"], [0], ["[0, 1]"], [0]]]
    ),
    "deep product": lambda: forged(
        [["var", "x"], *(["mul", i, 0] for i in range(2000)), ["num", "3"], ["pow", 2000, 2001]],
        [["turning", 2002]],
        "p2",
    ),
    "huge number from a one-point range": lambda: forged(
        [],
        [],
        formula="x*" + "*".join(f"(w + {k})**6" for k in range(8)),
        box={"x": "[0, 1]", "w": "[1e999, 1e999]"},
    ),
    "deep list": lambda: forged([nested(100_000)], []),
    "term that refers to itself": lambda: forged([["exp", 0]], []),
    "true as a row number": lambda: forged([["pi"], ["pi"], ["exp", True]], []),
}


@pytest.mark.parametrize("case", MALFORMED)
def test_malformed_evidence_gets_an_error_of_ours(case):
    with pytest.raises((InvalidCertificate, InputError)):
        check_certificate(MALFORMED[case](), timeout=1)


STALLING = {
    "padded interval": lambda: forged(
        [["var", "x"]], [["generalise", 0, "z", 0, f"[{' ' * 10**6}0, ?]"]]
    ),
    "long product": lambda: forged(
        [["num", "7" * 7000], ["mul", *[0] * 200_000]],
        [["cases", 1, [">"]], ["evident"], ["enclose", 64]],
    ),
    "long sum": lambda: forged(
        [*(["num", f"1/{10**2000 + i}"] for i in range(3000)), ["add", *range(3000)]],
        [["rewrite", 3000, 3000]],
    ),
    "huge number": lambda: forged(
        [["num", "3"], *squared(0, 60), ["log", 60]], [["rewrite", 61, 61], ["evident"]]
    ),
    "huge degree": lambda: forged(
        [["var", "x"], ["num", "1"], ["add", 0, 1], *squared(2, 60)],
        [["cases", 62, [">"]], ["evident"], ["polynomial"]],
    ),
}
_REFUSES = """
import json, sys
from axioms.errors import InputError, InvalidCertificate
from axioms.certificates import check_certificate
try:
    check_certificate(json.load(sys.stdin), timeout=0.3)
except (InputError, InvalidCertificate):
    print("refused")
"""


@pytest.mark.parametrize("case", STALLING)
def test_evidence_that_would_run_for_ever_is_refused(case):
    # In a process of its own, since a call into FLINT or Z3 cannot be interrupted.
    command, text = [sys.executable, "-c", _REFUSES], json.dumps(STALLING[case]())
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=20)
    assert done.stdout.strip() == "refused", done.stderr[-500:]


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [("x²", "x**2"), ("10⁻³*x", "x/1000"), ("-x²³", "-(x**23)"), ("x²^3", "x**6"), ("x××2", None)],
)
def test_a_pasted_formula_is_never_given_another_meaning(pasted, typed):
    try:
        assert parse(pasted, "x").term is (typed and parse(typed, "x").term)
    except FormulaError:
        assert pasted in ("x²^3", "x××2")


@pytest.mark.parametrize("text", ["[0/0, 1]", "[0, (1/0)/(1/0)]", "[(-1)**0.5*(-1)**0.5, 0]"])
def test_an_end_that_is_undefined_is_refused(text):
    with pytest.raises(FormulaError):
        parse_interval(text)
