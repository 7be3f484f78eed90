import pickle

import pytest
import sympy

from axioms import DomainError, FormulaError, InputError, Objective

x, w = sympy.symbols("x w", real=True)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("−w*(2*x − 1)", "-w*(2*x - 1)"),
        ("–w × (2·x – 1)", "-w*(2*x - 1)"),
        ("w(2x - 1) + 2(x - 1)(w - 2)", "w*(2*x - 1) + 2*(x - 1)*(w - 2)"),
        ("x(1 - x)^2 + x^2 w + (x - 1)^2(w - 3)", "x*(1 - x)**2 + x**2*w + (x - 1)**2*(w - 3)"),
        (
            "|2|x| - 1| + |x| - 2|w| + |x||w|",
            "abs(2*abs(x) - 1) + abs(x) - 2*abs(w) + abs(x)*abs(w)",
        ),
        ("-eˣ + 2x²w + e⁻ʷ", "-exp(x) + 2*x**2*w + exp(-w)"),
        ("x if w > 0 else 1", "Piecewise((x, w > 0), (1, True))"),
        ("-x^2 + 2*w^3^2", "-(x**2) + 2*(w**9)"),
        ("x² + (1 + w)⁻¹", "x**2 + 1/(1 + w)"),
        ("  x +\r\n\tw\u00a0", "x + w"),
        ("L(x, w) = x*w", "x*w"),
        ("LOG(1 + Exp(X*W))", "ln(1 + E**(x*w))"),
        ("e^x + PI*w", "exp(x) + π*w"),
        ("0.1*x + 1e-3*w + .5", "x/10 + w/1000 + 1/2"),
        ("max(x, w, 0.5) + abs(x - w)", "Max(x, Max(w, 1/2)) + Abs(x - w)"),
        ("½·√(𝑥) + relu(𝑤 − x)", "sqrt(x)/2 + Max(0, w - x)"),
        ("log1p(x) + expm1(w) + log2(2 + x)", "log(1 + x) + exp(w) - 1 + log(2 + x)/log(2)"),
        ("logit(exp(-1 - x)) + tan(w)", "log(exp(-1 - x)/(1 - exp(-1 - x))) + sin(w)/cos(w)"),
        ("sigmoid(x) + softplus(w)", "1/(1 + exp(-x)) + log(1 + exp(w))"),
        ("Phi(x) + erfc(w)", "(1 + erf(x/sqrt(2)))/2 + 1 - erf(w)"),
        (
            "Piecewise((x, 0.2 < x ≤ 0.5), (w, True))",
            "Piecewise((x, (0.2 < x) & (x <= 0.5)), (w, True))",
        ),
        (
            "Piecewise((x, x > 0.5 or w > 0.5), (w, true))",
            "Piecewise((x, (x > 0.5) | (w > 0.5)), (w, True))",
        ),
    ],
)
def test_a_formula_as_people_type_it_means_the_same_as_a_clean_one(typed, clean):
    assert Objective(typed).expr == Objective(clean).expr


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("xlogx(x) + xlogx(w)", -sympy.log(2) / 2),
        ("sign(x) + 2*sign(-w) + Heaviside(x) + 4*Heaviside(w)", sympy.Rational(5, 2)),
        ("Piecewise((1, And(x < 1, Or(w > 1, w < 0))), (2, True))", 2),
        ("Min(x, w) - Max(x, w)", -sympy.S.Half),
        ("Piecewise((1, (x > 0) & (w > 0)), (2, ~(w > 1) | (x > 1)), (3, True))", 2),
        ("Piecewise((1, Eq(x, 0)), (2, True)) + Piecewise((4, w != 1/2), (8, True))", 9),
        ("2**-1**2*w - w/2/2 - x - 1", sympy.Rational(-7, 8)),
    ],
)
def test_the_value_at_a_point_is_the_mathematical_one(formula, value):
    assert Objective(formula).expr.subs({x: 0, w: sympy.S.Half}) == value


def test_sympy_goes_in_and_comes_out_in_the_same_symbols():
    a, b = sympy.symbols("x w")
    loss = Objective(0.1 * a**2 * sympy.exp(b), sympy.Interval.Ropen(0, 0.5))
    assert (loss.expr, loss.variables, loss.ability) == (
        a**2 * sympy.exp(b) / 10,
        (a, b),
        "[0, 1/2)",
    )
    assert list(loss.gradient()) == [a * sympy.exp(b) / 5, loss.expr]
    assert loss.hessian()[0, 1] == a * sympy.exp(b) / 5
    assert pickle.loads(pickle.dumps(loss)).expr == loss.expr


@pytest.mark.parametrize("name", ["e", "E", "pi", "x+1"])
def test_a_symbol_is_never_read_as_a_constant_or_a_formula(name):
    with pytest.raises(FormulaError, match=r"Unknown name|cannot name"):
        Objective(sympy.Symbol(name) * w)


def test_a_constant_is_never_read_as_a_symbol():
    assert Objective(sympy.E * x, parameters={sympy.Symbol("E"): "[-1, 1]"}).expr == sympy.E * x


def test_a_condition_that_sympy_rewrote_is_read_back():
    loss = Objective("Piecewise((1, Piecewise((x, x > w), (w, True)) > 1/2), (0, True))")
    again = Objective(loss.expr).expr
    assert [again.subs({x: a, w: b}) for a, b in ((0, 0), (1, 0), (0, 1))] == [0, 1, 1]


@pytest.mark.parametrize(
    ("formula", "marked", "advice"),
    [
        ("w + 1/2x", "1/2x", "(1)/(2)*(x), or (1)/((2)*(x))"),
        ("e^2x", "e^2x", "e**(2)*(x), or e**(2*(x))"),
        ("|x|w|x|", "|", "abs(x)w abs(x) or abs(x abs(w)x)"),
        ("x 2", "2", "Write *"),
        ("f(x)", "f", "f*(...)"),
        ("sin x", "sin", "with brackets"),
        ("x + foo", "foo", "The variables are"),
        ("1 + xw", "xw", "x*w"),
        ("λ − log(x)", "λ", "needs a range"),
        ("x − lgo(w)", "lgo", "Did you mean log"),
        ("X*x", "X", "Write x throughout"),
        ("phi(x)", "phi", "Write Phi"),
        ("log(1 + x", "(", "Add a )"),
        ("x) + (w", ")", "Remove it"),
        ("log(1,5*x)", "log(1,5*x)", "decimals with a point"),
        ("x # + w", "#", "Use numbers"),
        ("Piecewise((x, x > 0 & w < 1), (0, True))", "0 & w", "in brackets"),
        ("x.imag", "x.imag", "Use numbers"),
    ],
)
def test_a_mistake_is_marked_and_comes_with_the_next_step(formula, marked, advice):
    with pytest.raises(FormulaError) as error:
        Objective(formula)
    _, shown, marks, next_step = str(error.value).splitlines()
    assert shown[marks.index("^") : len(marks)] == marked
    assert advice in next_step


def test_code_in_a_formula_is_refused_and_never_run(tmp_path):
    target = tmp_path / "made"
    with pytest.raises(FormulaError, match="not code"):
        Objective(f"open({str(target)!r}, 'w')")
    assert not target.exists()


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        ("9**9**9**9", "1,000"),
        ("x**1001", "1,000"),
        ("((1 + x)**1000)**1000", "1,000"),
        ("(10**999)**999", "1,000 digits"),
        ("1e999999999*x", "1,000 digits"),
        ("9" * 5000, "1,000 digits"),
        ("10**999*" * 900 + "x", "1,000 digits"),
        ("x+" * 5000 + "x", "10,000"),
        ("exp(" * 101 + "x" + ")" * 101, "100"),
        ("(" * 3000 + "x" + ")" * 3000, "100"),
        ("-" * 9000 + "x", "100"),
    ],
    ids=lambda value: value[:16],
)
def test_input_past_a_limit_is_refused_with_the_limit(formula, limit):
    with pytest.raises(FormulaError, match=f"limit is {limit}"):
        Objective(formula)


def test_a_long_sum_is_not_a_deep_one():
    assert Objective("+".join(["x*w"] * 2000)).expr == 2000 * x * w


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("log(1 - w)", r'log\(1 - w\) is undefined at w = 1(.|\n)*ability="\[0, 1\)"'),
        ("w/w", "at w = 0"),
        ("x + 0*log(x)", "at x = 0(.|\n)*xlogx"),
        ("x**(2 + 0/w)", "at w = 0"),
        ("1/(7*x - 3)", "at x = 3/7"),
        ("1/(2*x**2 - 1)**2", "at x ≈ 0.707106"),
        ("1/cos(2*w)", "at w ≈ 0.785398"),
        ("log(1 - sin(pi*x/2))", "at x = 1"),
        ("1/(exp(w) - E)", "at w = 1"),
        ("sqrt(x - w)", "at x = 0, w = 1"),
        ("x**(-w)", "whole domain"),
        ("x**w", "at x = 0, w = 0"),
        ("Piecewise((x, w < 1))", "No piece applies at w = 1"),
        ("Piecewise((log(x - 1/2), x >= 1/2), (0, True))", "at x = 1/2"),
    ],
)
def test_a_point_without_a_value_is_named(formula, message):
    with pytest.raises(DomainError, match=message):
        Objective(formula)


@pytest.mark.parametrize("typed", ["[0, 1/2)", "[0,0.5)", " [ 0 ; 5e-1 ) "])
def test_an_ability_range_may_be_typed_in_several_ways(typed):
    assert Objective("x", typed).ability == "[0, 1/2)"


@pytest.mark.parametrize("ability", ["[0, 0]", "[1, 0]", "0, 1", "[0, pi]", "[0, 0,5]", 1])
def test_an_ability_range_is_an_interval_with_rational_ends(ability):
    with pytest.raises(InputError, match=r"interval|range"):
        Objective("x", ability)
