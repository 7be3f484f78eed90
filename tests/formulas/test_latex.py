import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sympy

from axioms import DomainError, FormulaError, Objective, convex, prove
from axioms.atoms.symbolic import to_sympy, to_text
from axioms.formulas.boxes import name_of, range_of
from axioms.formulas.inputs import read_problem
from axioms.formulas.notations import translate
from axioms.formulas.parser import parse

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        ("$w(2x-1)$", "w*(2*x - 1)"),
        (r"\frac{w}{w} + 0 x", "w/w + 0*x"),
        (r"\frac12 x^2 + \frac1{2x} + \tfrac ab + {a \over b}", "1/2*x**2 + 1/(2*x) + a/b + a/b"),
        (r"\[L(x, w; 1) = nx \log (1 + e^{-w}), \tag{1}\]", "n*x*log(1 + exp(-w))"),
        (r"p(y \mid \alpha_i) := \sqrt{\alpha_i \beta_{j,1}}.", "sqrt(alpha_i*beta_j1)"),
        (r"g : z \mapsto \sqrt[3]{z}", "z**(1/3)"),
        (
            r"\hat\theta_1 x' + \bar{y}_i + t^* + u^{(2)}",
            "theta_hat_1*x_prime + y_bar_i + t_star + u_2",
        ),
        (r"\left|x-|y|\right| + |x||y|", "Abs(x - Abs(y)) + Abs(x)*Abs(y)"),
        (r"\max\{0, 1-x\}^2 + [1-x]_+", "Max(0, 1 - x)**2 + Max(1 - x, 0)"),
        (r"-\log\Phi\big(w(x-\tfrac12)\big)", "-log(Phi(w*(x - 1/2)))"),
        (r"\ln\Gamma(a) + \psi(a) + \psi^{(1)}(a)", "ln(gamma(a)) + digamma(a) + polygamma(1, a)"),
        (r"\mathrm{B}(a, b)", "gamma(a)*gamma(b)/gamma(a + b)"),
        (r"\sin^2 x + \cos 2x + \tan^{-1} x", "sin(x)**2 + cos(2*x) + atan(x)"),
        (r"x\log x \log\log y^2 \cdot z", "x*log(x)*log(log(y**2))*z"),
        (r"\log_2 x + \log x/\log 3 + \log(x) y", "log(x)/log(2) + log(x)/log(3) + log(x)*y"),
        (r"\exp\left\{-x\right\} \exp[y] \exp{x y}", "exp(-x)*exp(y)*exp(x*y)"),
        (r"2\mathrm{e}^{-x} + 10^{-3} x² + 1\,000", "2*exp(-x) + 10**(-3)*x**2 + 1000"),
        (r"\theta(1-\theta) + \pi(1-x) + \pi_1", "theta*(1 - theta) + pi*(1 - x) + pi_1"),
        (
            r"\operatorname{softplus}(x) + \text{ReLU}(x) + n!",
            "softplus(x) + relu(x) + gamma(n + 1)",
        ),
        (r"x\,\mathbb{1}\{x > 0\}", "x*Piecewise((1, x > 0), (0, True))"),
        (
            r"\begin{cases} x^2, & \text{if $|x|\le 1$} \\ 2|x|-1 & \text{otherwise.}\end{cases}",
            "Piecewise((x**2, Abs(x) <= 1), (2*Abs(x) - 1, True))",
        ),
        (
            r"\left\{\begin{array}{ll} 0 & x \in [0, 1), y > 0\\ x & x<0 \end{array}\right.",
            "Piecewise((0, (0 <= x < 1) & (y > 0)), (x, x < 0))",
        ),
        (r"\begin{align*} L &= x \\ &\quad + y \\ & \times z \end{align*}", "x + y*z"),
        (r"\log\sum_{i=1}^ne^{x_i}", "log(Sum(exp(x[i]), (i, 1, n)))"),
        (r"\sum_i -p_i \log p_i + c", "Sum(-p[i]*log(p[i]), (i, 1, n)) + c"),
        (r"\sum_{1 \le i \le m} x_i", "Sum(x[i], (i, 1, m))"),
        (r"\sum_{i,j=1}^2 a_{ij}", "a_11 + a_12 + a_21 + a_22"),
        (r"\sum_i x_i / \sum_i y_i", "Sum(x[i], (i, 1, n))/Sum(y[i], (i, 1, n))"),
        (r"\sum_{k=0}^{1} k s_{j,k} + \prod_{i=1}^2 y_i", "0*s_j0 + 1*s_j1 + y_1*y_2"),
    ],
)
def test_latex_is_read_as_a_paper_means_it(latex, text):
    assert translate(latex).text == text


@pytest.mark.parametrize(
    ("latex", "names", "text"),
    [
        (r"\sigma(2x - 1)", ["sigma", "x"], "sigma*(2*x - 1)"),
        (r"\alpha x_{1} + \varepsilon lam", ["α", "x1", "epsilon", "lam"], "α*x1 + epsilon*lam"),
        (r"e^x + \mathrm{e}^x", ["e", "x"], "e**x + exp(x)"),
        (
            r"\|w\|_2^2 + w^\top x",
            ["w[i]", "x[i]"],
            "Sum(w[i]**2, (i, 1, n)) + Sum(w[i]*x[i], (i, 1, n))",
        ),
    ],
)
def test_a_declared_name_settles_the_reading(latex, names, text):
    assert translate(latex, names).text == text


@pytest.mark.parametrize(
    ("latex", "marked", "advice"),
    [
        (r"1 + \log x y", r"\log x y", r"\log(x y) or \log(x) y"),
        (r"\log p/q", r"\log p/q", r"\log(p /q) or \log(p) /q"),
        (r"1 - \sigma(u)", r"\sigma(u)", r"sigmoid} for the function, or \sigma \cdot (u)"),
        (r"\operatorname{Var}(x + 1)", r"\operatorname{Var}(x + 1)", "its definition"),
        (r"x^2/2\sigma^2", r"/2\sigma^2", r"/(2 \sigma^2) or /2 \cdot \sigma^2"),
        (r"\log(1+x)^2", r"\log(1+x)^2", r"\log((1+x)^2) or (\log(1+x))^2"),
        ("$x^12$", "12", "{12} for the number, or {1} 2"),
        (r"2\frac{1}{2}x", r"2\frac{1}{2}", r"2 + \frac{1}{2} or"),
        ("$1e-5x$", "1e", r"1 \cdot 10^{-5}"),
        (r"\Phi^{-1}(x)", r"\Phi^{-1}", "inverse"),
        (r"x + \loss", r"\loss", "macro"),
        (r"x_1 + \cdots + x_n", r"\cdots", r"\sum"),
        (r"\frac{1}{x", "{", "Close"),
        (r"\|w\|^2", r"\|w\|", "x[i]"),
        (r"\log(0,5x)\cdot 0,5", "5", "Compare"),
        (r"x \quad y", "y", "Compare"),
        (r"1 - F(-xw)\,", "F(-xw)", "its definition"),
        (r"f &= x, x>0 \\ &= 0, x<0", r"x>0 \\ &= 0", "cases"),
    ],
)
def test_what_is_ambiguous_is_marked_and_comes_with_its_readings(latex, marked, advice):
    with pytest.raises(FormulaError) as error:
        translate(latex)
    _, shown, marks, next_step = str(error.value).splitlines()
    assert shown[marks.index("^") : len(marks)] == marked
    assert advice in next_step


def test_nothing_cancels_on_the_way():
    with pytest.raises(DomainError, match="at w = 0"):
        Objective(r"x \frac{w}{w}")


def test_two_letters_never_become_one_name():
    with pytest.raises(FormulaError, match="both varphi and phi"):
        translate(r"\varphi - \phi", ["phi"])


@pytest.mark.parametrize("text", ["\frac{1}{x}", "$(x\right)$", "$x\theta_1$", "\beta + x"])
def test_latex_that_python_unescaped_is_recognised(text):
    with pytest.raises(FormulaError, match="raw string"):
        translate(text)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        ("$y = 2x$", "y == 2*x"),
        ("y = 2*x", "y == 2*x"),
        ("exp(x) = np.clip(y, a_min=0)", "exp(x) == Max(y, 0)"),
        (r"x(1-x) = \frac14", "x*(1 - x) == 1/4"),
        (r"f(x) = x\log x \geq -1/e", "x*log(x) >= -1/exp(1)"),
        (r"0 < p \leq q \ne 1", "0 < p <= q != 1"),
    ],
)
def test_a_claim_keeps_its_equations(latex, text):
    assert translate(latex, claim=True).text == text


def test_conditions_after_a_formula_are_its_domain():
    problem = read_problem(
        r"\frac{x^2}{y}, \quad x, y > 0, \; x \le y", {r"\theta": r"\mathbb{R}_+"}
    )
    assert problem.ranges == {"theta": "[0, oo)", "x": "(0, oo)", "y": "(0, oo)"}
    assert problem.where == ("x <= y",)


@pytest.mark.parametrize("top", ["3", "K"])
def test_a_range_for_the_summed_name_covers_every_entry(top):
    cubes = rf"\sum_{{k=1}}^{top} p_k^3"
    assert convex(cubes, {"p_k": "[0, 1]"}).status == "proved"
    assert convex(cubes, {"p_k": "[-1, 1]"}).status == "refuted"


def test_a_condition_on_the_summed_name_covers_every_entry():
    assert convex(r"\sum_k p_k^3, \quad p_k > 0").status == "proved"
    assert convex(r"\sum_k p_k^3", where="$p_k > 0$").status == "proved"
    with pytest.raises(FormulaError, match="outside"):
        convex(r"\sum_i a_i + b_i")
    with pytest.raises(FormulaError, match="is a vector"):
        translate(r"\sum_i (x_i - x)^2", ["x[i]"])


def test_every_part_of_a_claim_is_claimed():
    assert prove("$x, y > 0$", {"x": "[1, 2]"}).status == "refuted"


def test_names_and_ranges_may_be_latex():
    assert name_of(r"$\hat{\alpha}_{i}$") == "alpha_hat_i"
    assert range_of(r"\left[\frac12, +\infty\right)") == "[1/2, oo)"


@pytest.mark.parametrize(
    ("latex", "limit"),
    [
        (r"\sqrt{" * 101 + "x" + "}" * 101, "100"),
        (r"\log" * 2000 + " x", "100"),
        (r"\alpha+" * 1500 + "x", "10,000"),
        (r"\sum_{i=1}^{999}\sum_{j=1}^{999}\sum_{k=1}^{999} x", "10,000"),
        (r"\sum_{i=1}^{99999999999} x", "1,000"),
        (r"x^{1001}", "1,000"),
    ],
    ids=lambda value: value[:16],
)
def test_the_limits_are_those_of_plain_text(latex, limit):
    with pytest.raises(FormulaError, match=f"limit is {limit}"):
        Objective(latex)


def test_nesting_within_the_limit_is_read():
    assert translate(r"\sqrt{" * 95 + "x" + "}" * 95).text.count("sqrt") == 95


def _corpus():
    paths = [*ROOT.glob("tests/data/**/*.jsonl"), *ROOT.glob("benchmarks/corpus/*.jsonl")]
    cases = (json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines())
    return {
        case["formula"]: [*case.get("box", "xw"), *case.get("parameters", ())]
        for case in cases
        if "formula" in case
    }


def test_every_corpus_formula_survives_sympy_latex():
    corpus = {text: names for text, names in _corpus().items() if "[" not in "".join(names)}
    assert len(corpus) > 150
    sides = {  # Each side of a claim by itself, since SymPy would rearrange the whole.
        side: names
        for text, names in corpus.items()
        for side in ([text] if "Piecewise" in text else re.split("[<>=]=?", text))
    }
    for formula, names in sides.items():
        expression = to_sympy(parse(formula, names).term)
        read = parse(translate(f"${sympy.latex(expression)}$", names).text, names).term
        direct = parse(to_text(expression), names).term
        assert read is direct or to_sympy(read) == to_sympy(direct), formula


def test_every_corpus_sum_survives_sympy_latex():
    corpus = {text: names for text, names in _corpus().items() if "Sum(" in text}
    assert corpus
    for formula, names in corpus.items():
        symbols = {name: sympy.Symbol(name) for name in names}
        symbols |= {stem: sympy.IndexedBase(stem) for stem in re.findall(r"(\w+)\[", formula)}
        if "logsumexp" not in formula and "==" not in formula:
            expression = sympy.sympify(formula, symbols)
            read = translate(sympy.latex(expression), names, claim=True).text
            ours, theirs = (sympy.sympify(text, symbols) for text in (read, str(expression)))
            # Two sums may have changed places.
            assert ours == theirs or (ours - theirs).subs("n", 2).doit() == 0, formula


def test_plain_text_loads_no_other_notation():
    program = (
        "import sys, axioms; axioms.Objective('w*(1 - 2*x) + Phi(x)');"
        "print([m for m in sys.modules if 'lark' in m or 'cvxpy' in m or 'formulas.python' in m])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"
