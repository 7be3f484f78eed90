"""What is printed equals what was checked: read back by the parsers, and compared at points."""

import random
import re
from fractions import Fraction

import mpmath
import pytest
from flint import fmpq
from hypothesis import example, given, settings
from hypothesis import strategies as st

import axioms
from axioms.kernel.intervals import Interval, point
from axioms.kernel.regions import Region
from axioms.kernel.terms import num, replace, tidy, var, walk
from axioms.printing import numbers
from axioms.printing.typeset import Printer
from axioms.prose.reasons import grounds, signs_of
from axioms.prose.terms.forms import alternatives
from axioms.prose.terms.idiom import Idiom
from axioms.syntax.scalars import parse

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
quickly = settings(max_examples=60, derandomize=True, deadline=None)


def from_text(text, names):
    """Printed text differs from typed text in its implicit products, bars and braces."""
    text = re.sub(rf"(?<![\w.])([\d.]+)(?=[^\W\d{RAISED}]|\()", r"\1*", text)
    text = re.sub(rf"([){RAISED}])\(", r"\1*(", text).replace("λ", "lambda ")
    while (simpler := re.sub(r"\|(?=[^\s|)])([^|]*[^\s|(])\|", r"Abs(\1)", text)) != text:
        text = simpler
    while braces := re.search(r"\{([^{}]*)\}", text):
        rows = (
            row.replace(" otherwise", " if True").split(" if ") for row in braces[1].split("; ")
        )
        pieces = ", ".join(f"({value}, {test.replace(' = ', ' == ')})" for value, test in rows)
        text = text.replace(braces[0], f"Piecewise({pieces})")
    return parse(text, names).term


def from_latex(source, names):
    plain = re.sub(r"\\allowbreak ?", "", source)
    for name, letter in (("lam", r"\lambda"), ("eps", r"\varepsilon")):
        plain = plain.replace(letter, rf"\mathit{{{name}}}") if name in names else plain
    return parse(f"${plain}$", names).term


def agree(first, second, box=None, tries=3):
    """At random points where both are defined, each lies within the other's enclosure."""
    rng, names = random.Random(0), sorted(first.names | second.names)
    for _ in range(tries):
        low, high = box or (fmpq(1, 10), fmpq(9, 20))
        place = Region({n: point(low + (high - low) * fmpq(rng.randint(1, 96), 97)) for n in names})
        a, b = (place.enclose(term, 128) for term in (first, second))
        if a and b and (a.high < b.low or b.high < a.low):
            return False
    return True


def printed_formulas(golden):
    for title, (_, passage) in golden.items():
        meanings = passage.pen.meanings
        for term, printed in dict(passage.pen.formulas).items():
            names = {*term.names, *(letter.value for letter in meanings)}
            readable = all(name.isidentifier() for name in names)
            readable &= not term.indexed and term.op not in ("shaped", "places")
            if readable and term.args and not re.search(" [=<>≤≥≠] [^{}]*$", printed.text):
                yield title, term, printed, sorted(names), meanings


def spelled_out(term, meanings):
    for letter, meaning in reversed(meanings.items()):
        term = replace(term, {letter: meaning})
    return term


def without_aliases(term):
    """A display term's calls, such as softplus, as the parser spells them out."""
    names = sorted(name for name in term.names if name.isidentifier())
    return from_text(Printer()(term).text, names) if "call" in {t.op for t in walk(term)} else term


def test_every_formula_in_text_equals_the_checked_one(golden):
    seen = 0
    for title, term, printed, names, meanings in printed_formulas(golden):
        meanings = {k: t for k, t in meanings.items() if k.value in printed.text or k is not term}
        if any("()" in name for t in meanings.values() for name in t.names):
            meanings = {letter: without_aliases(t) for letter, t in meanings.items()}
        read = spelled_out(from_text(printed.text, names), meanings)
        assert agree(read, spelled_out(tidy(term), meanings), tries=2), (title, printed.text)
        seen += 1
    assert seen > 500


def test_every_formula_in_latex_equals_the_text(golden):
    # The reader of LaTeX knows neither the polygamma functions' primes nor names such as log10.
    found = (e for e in printed_formulas(golden) if not re.search(r"\\psi|log\d|expm1", e[2].latex))
    distinct = {p.latex: (title, p, names) for title, _, p, names, _ in found}
    for title, printed, names in distinct.values():
        latex, text = from_latex(printed.latex, names), from_text(printed.text, names)
        assert agree(latex, text, tries=1), (title, printed.latex)


def test_the_comparison_notices_a_misprint():
    assert not agree(from_text("2x² − |x − 1|", ["x"]), parse("(2*x)**2 - Abs(x - 1)", ["x"]).term)


LEAVES = st.sampled_from(["x", "y", "2", "1/3", "1.388", "pi", "(1 - x)", "(x + y)/2"])
SHAPES = ["({} + {})", "({} - {})", "{}*{}", "{}/(2 + {}**2)", "Min({}, {})", "Max({}, -{})"]
UNARY = ["-{}", "({})**2", "({})**3", "exp(-{})", "softplus({})", "sigmoid({})", "Phi({})"]
UNARY += ["erfc({})", "Abs({})", "atan(-{})", "sqrt(1 + ({})**2)", "2**({})", "1/cosh({})"]
FORMULAS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(str.format, st.sampled_from(SHAPES), inner, inner)
        | st.builds(str.format, st.sampled_from(UNARY), inner)
    ),
    max_leaves=6,
)
SQUARE = Region(dict.fromkeys("xy", Interval(fmpq(1, 10), fmpq(9, 20))))


@quickly
@given(typed=FORMULAS, other=FORMULAS)
@example(typed="Min(x, x)", other="x")
def test_no_change_of_form_changes_a_value(typed, other):
    formula, idiom = parse(typed, "xy"), Idiom()
    assert agree(from_text(Printer()(idiom.learn(formula.written)).text, "xy"), formula.term)
    term = formula.term * parse(other, "xy").term - formula.term / 3
    for form in alternatives(term, SQUARE):
        assert agree(from_text(Printer()(idiom.shown(form)).text, "xy"), term)


@quickly
@given(typed=FORMULAS)
def test_each_reason_for_a_sign_is_true(typed):
    for form in alternatives(parse(typed, "xy").term, SQUARE):
        why = grounds(form, signs_of(form, SQUARE), SQUARE)
        bounds = [(b.term - b.number, b.signs) for each in why.bounds.values() for b in each]
        for x, y in ((fmpq(1, 10), fmpq(9, 20)), (fmpq(1, 3), fmpq(1, 7))):
            place = Region({"x": point(x), "y": point(y)})
            assert all(place.signs(t) & signs for t, signs in (*why.facts.items(), *bounds))


def number(text):
    mantissa, _, power = text.replace("−", "-").replace("…", "").partition("·")
    if not power and text[-1] in RAISED:
        mantissa, power = "-1" if text[0] == "−" else "1", text.lstrip("−")
    exponent = power[2:].translate(str.maketrans(RAISED, "0123456789-"))
    return Fraction(mantissa) * Fraction(10) ** int(exponent or 0)


@quickly
@given(top=st.integers(-(10**9), 10**9), bottom=st.integers(1, 10**6), scale=st.integers(-40, 40))
def test_a_bound_is_rounded_outward_and_stays_close(top, bottom, scale):
    exact = Fraction(top, bottom) * Fraction(10) ** scale
    value = fmpq(exact.numerator, exact.denominator)
    low, high = (number(numbers.bound(value, up=up)) for up in (False, True))
    assert low <= exact <= high
    assert high - low <= abs(exact) / 50


@pytest.mark.parametrize("constant", ["log(2)", "-exp(-40)", "pi*10**9", "2/3", "1 - exp(-30)"])
def test_the_digits_of_a_value_are_its_first_digits(constant):
    text = numbers.expansion(parse(constant, ()).term, 6)
    with mpmath.workdps(40):
        exact = {
            "log(2)": mpmath.log(2),
            "-exp(-40)": -mpmath.exp(-40),
            "pi*10**9": mpmath.pi * 10**9,
            "2/3": mpmath.mpf(2) / 3,
            "1 - exp(-30)": 1 - mpmath.exp(-30),
        }[constant]
        share = number(text) / Fraction(mpmath.nstr(exact, 35))
    assert "…" in text
    assert 1 - Fraction(1, 10**5) < share < 1


def test_a_finite_decimal_is_printed_whole():
    assert numbers.expansion(num(fmpq(1, 8)), 6) == "0.125"


def test_the_table_of_a_subdivision_bounds_the_true_derivative():
    proof = axioms.convex("-log(Phi(x))", {"x": "[-3, 3]"}).proof()
    flat = " ".join(proof.split())
    factor = from_text(re.search(r"with h = (.*?)\. Cut", flat)[1], "x")
    second = replace(from_text(re.search(r"f″ = (.*?) with", flat)[1], "xh"), {var("h"): factor})
    rows = re.findall(r"^ +(\S+) [<≤] x [<≤] (\S+) +\d+ +≥ (\S+)$", proof, re.MULTILINE)
    assert number(rows[0][0]) == -3 and number(rows[-1][1]) == 3
    for row in rows:
        low, high, least = (fmpq(q.numerator, q.denominator) for q in map(number, row))
        for x in (low + (high - low) * fmpq(k, 8) for k in range(9)):
            place = Region({"x": point(x)})
            true = mpmath.diff(lambda t: -mpmath.log(mpmath.ncdf(t)), float(x), 2)
            assert place.enclose(factor).low >= least > 0
            assert float(place.enclose(second).low) == pytest.approx(float(true))
