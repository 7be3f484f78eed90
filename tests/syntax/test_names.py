"""Which names a formula may use, and how long it may be."""

import pytest

import axioms
from axioms import FormulaError
from axioms.atoms import RESERVED, TEXT
from axioms.kernel.terms import var
from axioms.syntax.scalars import parse

UNIT = {"x": "[0, 1]"}
RELEASED = (
    "exp log erf atan tanh sinh cosh sin cos xlogx abs ln log1p log2 log10 expm1 sqrt tan arctan "
    "erfc sigmoid softplus logit relu sign heaviside max min piecewise pi true false oo"
)
# As the first release wrote it.
SAVED = {
    "format": 1,
    "formula": "gamma*x**2 + sum*x",
    "box": {"x": "[0, 1]"},
    "parameters": {"gamma": "[0, 1]", "sum": "[-1, 1]"},
    "results": {
        "convex": {
            "status": "proved",
            "evidence": {
                "for": "59bc301055a8d633",
                "terms": [],
                "steps": [
                    ["evident"],
                    ["combine"],
                    ["affine"],
                    ["combine"],
                    ["enclose", 64],
                    ["hessian", []],
                    ["composed"],
                    ["evident"],
                    ["minors"],
                    ["enclose", 64],
                ],
            },
        }
    },
}


def test_only_the_names_of_format_1_are_reserved():
    assert set(RELEASED.split()) == RESERVED


@pytest.mark.parametrize("name", [*sorted({*TEXT} - RESERVED), "Gamma", "sum", "Sum"])
def test_a_declared_name_hides_a_later_function(name):
    assert parse(f"{name}*x", ["x", name]).term is var(name) * var("x")
    with pytest.raises(FormulaError, match="A product needs its sign"):
        parse(f"{name}(x + 1)", ["x", name])


def test_a_parameter_called_gamma_still_works_in_an_old_certificate():
    assert axioms.check_certificate(SAVED).statuses == {"convex": "proved"}
    verdict = axioms.convex("gamma*gammaln(x + 1)", UNIT, parameters={"gamma": "[0, 1]"})
    assert verdict.status == "proved"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("L(x, w) = b*exp(a*pi) + E*lambda + π*b", ["b", "a", "lambda"]),
        ("0 < gamma*digamma(y) <= Piecewise((z, True))", ["gamma", "y", "z"]),
    ],
)
def test_free_names_are_neither_called_nor_constants(text, names):
    assert parse(text, claim="<" in text).written.names == set(names)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("logsumexp(x, 2*x, 0)", "log(exp(x) + exp(2*x) + 1)"),
        ("arcsin(x) + arccos(x)*arctanh(x)", "asin(x) + acos(x)*atanh(x)"),
        ("psi(x) + trigamma(x)", "polygamma(0, x) + polygamma(1, x)"),
        ("gammaln(x) + lgamma(x) + log(Gamma(x))", "3*loggamma(x)"),
    ],
)
def test_synonyms_are_one_term(typed, clean):
    assert parse(typed, "x").term is parse(clean, "x").term


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("polygamma(x)", "takes 2 arguments"),
        ("polygamma(1/2, x)", "number from 0 to 12"),
        ("polygamma(13, x)", "number from 0 to 12"),
        ("LambertW(x, -1)", "principal branch"),
    ],
)
def test_a_special_function_says_what_it_takes(text, message):
    with pytest.raises(FormulaError, match=message):
        parse(text, "x")


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        ("x+" * 2999 + "x**2", "proved"),
        ("x-" * 4997 + "x**2", "refuted"),
        ("1*" * 3000 + "x**2", "proved"),
        ("Piecewise((x**2, " + "&".join(f"(x<{k + 2})" for k in range(300)) + "))", "proved"),
        (
            "Piecewise(" + "".join(f"({k}, x < {k}/100), " for k in range(100)) + "(0, True))",
            "refuted",
        ),
    ],
    ids=["sum", "difference", "product", "conditions", "pieces"],
)
def test_a_long_flat_formula_is_not_a_deep_one(formula, status):
    assert axioms.convex(formula, UNIT, timeout=60).status == status
