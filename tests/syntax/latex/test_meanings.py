"""A formula in LaTeX has the value that NumPy computes from its meaning."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.special
import sympy

from axioms import FormulaError
from axioms.atoms.floats import evaluate
from axioms.kernel.terms import walk
from axioms.syntax.problems import pose

ROOT = Path(__file__).parents[3]
LIBRARY = {**vars(scipy.special), **vars(np), **vars(np.linalg), "trace": np.trace}
REALS = "(-oo, oo)"


class Point(dict):
    """Random values in (0.1, 0.9). Unless told, the names of `VECTORS` and capitals are arrays."""

    VECTORS = ("u", "v", "b", "q")

    def __init__(self, **values):
        super().__init__(n=3, m=3, **values)

    def __missing__(self, name):
        if name in LIBRARY and name not in ("e", "beta", "psi"):
            return LIBRARY[name]
        shape = (3, 3) if name[0].isupper() else (3,) if name in self.VECTORS else ()
        value = np.random.default_rng(list(name.encode())).uniform(0.1, 0.9, shape)
        return value @ value.T + np.eye(3) if name == "P" else value


def value_of(term, point):
    values = {name: point[name] for name in term.names if name.isidentifier()}
    for symbol in (sub for sub in walk(term) if sub.op in ("array", "size")):
        name = symbol.value.name
        values[name] = 3 if symbol.op == "size" else point[name]
        assert np.ndim(values[name]) == len(symbol.args), name
    return evaluate(term, values)


def meant(code, point):
    return pytest.approx(eval(code, {"__builtins__": {}}, point))


def rows(table):
    return [line.strip().split(" :: ") for line in table.strip().splitlines()]


SCALARS = r"""
    $w(2x-1)$ :: w*(2*x - 1)
    \frac12 x^2 + \frac1{2x} + \tfrac ay + {a \over y} :: x*x/2 + 1/(2*x) + 2*a/y
    \[L(x, w; 1) = ax \log (1 + e^{-w}), \tag{1}\] :: a*x*log1p(exp(-w))
    p(y \mid \alpha_i) := \sqrt{\alpha_i \beta_{j,1}}. :: sqrt(alpha_i*beta_j1)
    g : z \mapsto \sqrt[3]{z} :: cbrt(z)
    \hat\theta_1 x' + \bar{y}_i + t^* + z^{(2)} :: theta_hat_1*x_prime + y_bar_i + t_star + z_2
    x_{1,12} - x_{11,2} + x_{t-1} + x_{\max} :: x_1_12 - x_11_2 + x_t_minus_1 + x_max
    \left|2|x|-1\right| + |x||y| - |2|y|-3| :: abs(2*x - 1) + x*y - abs(2*y - 3)
    \max\{0, 1-x\}^2 + [y-x]_+ + (x-y)^+ :: (1 - x)**2 + abs(x - y)
    -\log\Phi\big(w(x-\tfrac12)\big) :: -log_ndtr(w*(x - 0.5))
    \ln\Gamma(a) + \psi(a) + \psi^{(1)}(a) :: gammaln(a) + digamma(a) + polygamma(1, a)
    \mathrm{B}(a, x) + {a \choose x} + a! :: exp(betaln(a, x)) + binom(a, x) + gamma(a + 1)
    \sin^2 x + \cos 2x + \tan^{-1} x :: sin(x)**2 + cos(2*x) + arctan(x)
    x\log x \log\log y^{-2} \cdot z :: x*log(x)*log(log(y**-2))*z
    \log_2 x + \log x/\log 3 + \log(x) y :: log2(x) + log(x)/log(3) + log(x)*y
    \exp\left\{-x\right\} \exp[y] \exp{x y} :: exp(y - x + x*y)
    2\mathrm{e}^{-x} + 10^{-3} x² + 1\,000 :: 2*exp(-x) + x*x/1000 + 1000
    \theta(1-\theta) + \pi(1-x) + \pi_1 :: theta*(1 - theta) + pi*(1 - x) + pi_1
    \operatorname{softplus}(x) + \text{ReLU}(x - 1) :: log1p(exp(x))
    x\,\mathbb{1}\{x > 0\} + 1_{y > 1} + 2[z < 1] + I(x > 2) :: x + 2
    \begin{cases} x^2, & \text{if $|x|\le 1$} \\ 2|x|-1 & \text{otherwise.}\end{cases} :: x*x
    \left\{\begin{array}{ll} 0 & x \in [0, 1), y > 1\\ x & x>0 \end{array}\right. :: x
    \begin{align*} L &= x \\ &\quad + y \\ & \times z \end{align*} :: x + y*z
    {\displaystyle f(x)=\ln {\bigl (}1+\mathrm {e} ^{x}{\bigr )}.} :: log1p(exp(x))
    {L={\begin{cases}{a}&{\text{for }}a != 0,\\1,&{\text{otherwise.}}\end{cases}}} :: a
    \boxed{loss \stackrel{\text{def}}{=} \textbf{x}^2} \qquad (3.1) :: x*x
    x^2 {\color{red} + \sqrt{x}} \underbrace{- \log x}_{\text{barrier}} :: x*x + sqrt(x) - log(x)
    \log p \text{ where } z = wx, p = e^z :: w*x
    \xi x + i :: xi*x + i
    \hat{y}(1 - \hat{y}) + x\{1 - x\} :: y_hat*(1 - y_hat) + x*(1 - x)
    $wxyz + yxw + xye^x$ :: w*x*y*z + y*x*w + x*y*exp(x)
    \sum_{z \in \{0, 1\}} z x + \prod_{k=1}^2 y_k :: x + y_1*y_2
    $x₁ x₂² - eˣ + √(x + 1)$ :: x_1*x_2**2 - exp(x) + sqrt(x + 1)
"""
ARRAYS = r"""
    \frac12\|Au-b\|_2^2 + \mu\lVert u\rVert_1 :: norm(A@u - b)**2/2 + mu*sum(u)
    ||Au - b||_\infty + \|u\|_{\ell_1} + \|v\|_3 :: norm(A@u - b, inf) + sum(u) + norm(v, 3)
    u^\top A v + u^Tb + \langle u, v\rangle + \mathbf{1}^\top u :: u@A@v + u@b + u@v + sum(u)
    (u - v)^{\mathsf{T}} A^{-1} (u - b) + u^T A^{-T} v :: (u - v)@inv(A)@(u - b) + v@inv(A)@u
    \operatorname{tr}(P^{-1} A) + \log|P| :: trace(inv(P)@A) + log(det(P))
    \frac{u \cdot v}{\|u\| \|v\|} :: u@v/norm(u)/norm(v)
    \sum_{i,k} \|A_i - B_k\|^2 :: sum((A[:, None] - B)**2)
    (1/2)u^TAu + q^Tu + c :: u@A@u/2 + q@u + c
    \mathbf{u} \cdot \mathbf{v} + \|\mathbf{A u}\| :: u@v + norm(A@u)
    \operatorname{tr}(A^2 B) + \mathbf{tr}(A u v^T) :: trace(A@A@B) + v@A@u
    \log\det(I + P) - \ln|\mathbf{B}^T \mathbf{B}| :: log(det(eye(3) + P)/det(B)**2)
    \log(e^{u_1} + \cdots + e^{u_n} + 1) - u_1 u_2 \cdots u_{n} :: log1p(sum(exp(u))) - prod(u)
    \max\{u_1 v_1, \ldots, u_n v_n\}, \quad u_1, \dots, u_n > 0 :: max(u*v)
    \lambda_{\max}(P) - \lambda_\text{min}(P), P \succ 0 :: ptp(eigvalsh(P))
    \sigma_{\max}(A) + \|A\|_* + \|A \odot B\|_F :: norm(A, 2) + norm(A, "nuc") + norm(A*B)
    \langle A, B \rangle + \|A\|_2 + \det \operatorname{diag}(u) :: sum(A*B) + norm(A, 2) + prod(u)
    \log\sum_{i=1}^ne^{u_i} + \sum_i -v_i \log v_i + c :: logsumexp(u) + sum(entr(v)) + c
    \frac1n \sum_i u_i + \sum v_k^2 :: mean(u) + v@v
    \sum_i u_i / \sum_i v_i + \prod_{1 \le i \le m} u_i :: sum(u)/sum(v) + prod(u)
    \max_i u_i - \min_{j = 1, \dots, n} (Av)_j :: max(u) - min(A@v)
    \sum_{i \in [m]} (b^{(i)} - u^\top A^{(i)})^2 :: norm(b - A@u)**2
    \sum_i \left(1 - b_i(u^\top A_i + c)\right)_+ :: sum(maximum(0, 1 - b*(A@u + c)))
    \sum_{i=1}^{n-1} |u_{i+1} - u_i| + u_1 u_n :: sum(abs(diff(u))) + u[0]*u[2]
    \sum_{i,j} A_{ij} u_i v_j + A_{12} :: u@A@v + A[0, 1]
    \sum_{i<j} A_{i,j} + 2\sum_{1 \le i \le j \le n} B_{ij} :: sum(triu(A, 1)) + 2*sum(triu(B))
    \sum_i \sum_{j \ne i} A_{ij} + \sum_{i : u_i > 1/2} v_i :: sum(A) - trace(A) + v@(u > 0.5)
"""


@pytest.mark.parametrize(("latex", "code"), rows(SCALARS) + rows(ARRAYS))
def test_latex_has_the_value_that_a_paper_means(latex, code):
    assert value_of(pose(latex).written, Point()) == meant(code, Point())


@pytest.mark.parametrize(
    ("latex", "names", "code"),
    [
        (r"\sigma(2x - 1)", "sigma x", "sigma*(2*x - 1)"),
        (r"\alpha x_{1} + \varepsilon lam", "α x1 epsilon lam", "α*x1 + epsilon*lam"),
        (r"e^x + \mathrm{e}^x", "e x", "e**x + exp(x)"),
        (r"x^T \cdot y", "x y T", "x**T*y"),
        (r"\|u - u_0\|^2", "", "norm(u - u_0)**2"),
        (r"\|u - u_k\| + u_{-1}", "", "norm(u - u_k) + u_minus_1"),
        (r"\sum_i (b^{(i)} - u_k^{(i)})^2, u_k^{(i)} > 0", "", "norm(b - u_k)**2"),
    ],
)
def test_a_range_settles_the_reading(latex, names, code):
    point = Point(T=0.3, u_0=np.arange(3), u_k=np.ones(3))
    written = pose(latex, dict.fromkeys(names.split(), "(0, oo)")).written
    assert value_of(written, point) == meant(code, point)


def test_what_is_added_to_a_vector_is_a_row_and_no_number_is_added_to_a_matrix():
    assert pose(r"\sum_i \|x_i - \mu\|").axes == {"x": 2, "mu": 1}
    assert pose(r"\|\sum_i w_i a_i - b\|").axes == {"w": 1, "a": 2, "b": 1}
    with pytest.raises(FormulaError, match="by I"):
        pose(r"\log\det(X + 1)")


def test_a_condition_is_about_the_formulas_own_names():
    (condition,) = pose(r"\sum_{i,j} a_{ij}", where=r"a_{12} > 0").conditions
    assert value_of(condition, Point(a=np.diag([1, 0], 1))) == 1
    with pytest.raises(FormulaError, match="has varepsilon, and not epsilon"):
        pose(r"\varepsilon^3", where=r"\epsilon > 0")


def test_an_n_beside_a_norm_must_be_a_length_or_have_a_range():
    with pytest.raises(FormulaError, match="the length of a vector"):
        pose(r"\|u\| / n")
    (vector,) = pose(r"\|u\| / n", where=r"u \in \mathbb{R}^n").arrays
    assert vector.args[0].value.name == "n"


def test_nesting_within_the_limit_is_read():
    written = pose(r"\sqrt{" * 95 + "x" + "}" * 95).written
    assert sum(sub.op == "pow" for sub in walk(written)) == 95


@pytest.mark.parametrize(
    ("latex", "conditions"),
    [
        (r"x^3, x \in \mathbb{R}^+", "x > 0"),
        (r"x^3 \quad \forall x \in \mathbb{R}_+", "x >= 0"),
        (r"e^x \ (x > 0)", "x > 0"),
        (r"x/y, \quad x, y > 0, \; x \le y", "x > 0; y > 0; x <= y"),
        (r"\text{minimize } xy \quad \text{s.t. } x \in (-\infty, 1]", "x <= 1"),
        (r"\forall x > 0: x < 1 \implies x^2 < 1", "x > 0; x < 1"),
        (r"\forall x, y: x^2 \ge -y^2", ""),
        (r"\sum_i u_i^3, \quad u_i \ge 0 \ \forall i", "u >= 0"),
        (r"\sum_i u_i^3, \quad u_i \ge 0, \ i = 2, \dots, n", "u[1:] >= 0"),
        (r"\min_{u \in \mathbb{R}^n_+} \|u\| \text{ s.t. } Au \preceq b", "u >= 0; A@u <= b"),
    ],
)
def test_conditions_around_a_formula_are_its_domain(latex, conditions):
    found = pose(latex, claim=latex.startswith(r"\forall")).conditions
    for numbers in np.random.default_rng(0).integers(-1, 3, (20, 5)):
        point = Point(x=numbers[0], y=numbers[1], u=numbers[2:])
        holds = [np.all(eval(code, {}, point)) for code in conditions.split("; ") if code]
        assert [bool(value_of(condition, point)) for condition in found] == holds


def test_a_heading_and_a_set_declare_roles_and_shapes():
    problem = pose(
        r"\underset{X \succ 0}{\min} \; t \det X + c, \quad X \in \mathbb{R}^{m \times m}"
    )
    (matrix,) = problem.arrays
    assert (matrix.value.structure, matrix.args[0].value.name) == ("pd", "m")
    assert (list(problem.box), list(problem.parameters)) == ([], ["c", "t"])
    assert pose(r"\det X", where=r"X \in \mathbb{S}^n_+").arrays[0].value.structure == "psd"


def test_a_claim_of_definiteness_is_not_assumed():
    claim = pose(r"P \succeq 0", {"P": r"\mathbb{S}^n"}, claim=True).written
    assert [value_of(claim, Point(P=sign * np.eye(3))) for sign in (1, -1)] == [1, 0]


def test_names_and_ranges_may_be_latex():
    box = {r"$\hat{\alpha}_{i}$": r"\left[\frac12, +\infty\right)", "u": r"\mathbb{R}^n_{++}"}
    problem = pose(r"\hat\alpha_i \|u\|", box)
    assert str(problem.box["alpha_hat_i"]) == "[1/2, oo)"
    assert str(problem.arrays[0].value.range) == "(0, oo)"


class Typesetter:
    """Random formulas, each with its value, in the many ways that papers print them."""

    def __init__(self, seed, names, point):
        self.pick, self.names, self.point = random.Random(seed).choice, names, point

    def wrapped(self, text):
        style = self.pick(["%s"] * 6 + [r"{\color{red} %s}", r"\textcolor{blue}{%s}", "{%s}"])
        return self.pick([style] * 8 + [r"\underbrace{%s}_{\text{a - b}}", r"\boxed{%s}"]) % text

    def sized(self, left, text, right):
        sizes = [("", "")] * 3 + [("left", "right"), ("bigl", "bigr"), ("Big", "Big")]
        before, after = (f"\\{size}" if size else "" for size in self.pick(sizes))
        return f"{before}{left} {text} {after}{right}"

    def bracket(self, text):
        left, right = self.pick(["()", "()", "[]", (r"\{", r"\}")])
        return self.sized(left, text, right)

    def sum(self, depth):
        text, value = self.product(depth)
        for _ in range(self.pick([0, 1, 1, 2])):
            (term, more), sign = self.product(depth), self.pick("+-−")
            text += self.pick([f" {sign} {self.wrapped(term)}", self.wrapped(f"{sign} {term}")])
            value += more if sign == "+" else -more
        return text, value

    def product(self, depth):
        if depth and self.pick(range(8)) == 0:
            return self.total()
        (left, a), (right, b) = self.factor(depth), self.factor(depth)
        number = self.pick(["", "", "2", "0.5", r"\frac{3}{2}"])
        a *= {"": 1, "2": 2, "0.5": 0.5}.get(number, 1.5)
        sign = self.pick([" ", r"\,", r" \cdot ", r"\times ", "·", None])
        return (f"{number} {left}", a) if sign is None else (f"{number} {left}{sign}{right}", a * b)

    def total(self):
        name, value = self.letter()
        index = self.pick([i for i in "ijk" if i != name])
        limits = self.pick(["_%s", "_{%s=1}^{K}", r"\limits_{%s \in [K]}", r"_{1\le %s\le K}"])
        entry = self.pick(["u_%s", "u_{%s}", "{u}_{%s}"]) % index
        return rf"\sum{limits % index} {name} {entry}^2", value * sum(self.point["u"] ** 2)

    def letter(self):
        at = self.pick(range(len(self.names)))
        return self.names[at], (0.3, -0.7, 1.1)[at]

    def factor(self, depth):
        kind = self.pick(range(9)) if depth else self.pick([0, 1])
        if kind < 2:
            name, value = self.letter()
            raised = self.pick(["^2", "^{2}", "²", " ^ 2"]) * kind
            return name + raised, value ** (1 + kind)
        (text, a), (other, b) = self.sum(depth - 1), self.sum(depth - 1)
        below = f"1 + {self.bracket(other)}^2"
        bars = self.pick([("|", "|"), (r"\lvert", r"\rvert"), (r"\vert", r"\vert")])
        bars = (r"\lvert", r"\rvert") if re.search(r"\||\\vert", text) else bars
        fraction = self.pick([r"\frac{%s}{%s}", r"\dfrac {%s} {%s}", r"{%s \over %s}"])
        return [
            (self.bracket(text), a),
            (self.sized(bars[0], text, bars[1]), abs(a)),
            (fraction % (text, below), a / (1 + b * b)),
            (r"\tanh" + self.bracket(text), np.tanh(a)),
            (r"\max" + self.bracket(f"{text}, {other}"), max(a, b)),
            (rf"\sqrt{{{below}}}", np.hypot(1, b)),
            (rf"\mathrm{{e}}^{{-{self.bracket(text)}^2}}", np.exp(-a * a)),
        ][kind - 2]


def read_back(seed, names):
    keys = [name.lstrip("\\") for name in names]
    point = Point()
    point.update(zip(keys, (0.3, -0.7, 1.1), strict=True))
    text, value = Typesetter(seed, names, point).sum(2)
    written = pose(f"${text}$", dict.fromkeys([*keys, "u[l]"], REALS)).written
    assert value_of(written, point) == pytest.approx(value), text


def test_random_formulas_are_read_back_however_they_are_printed():
    for seed in range(25):
        read_back(seed, ["x", "y", r"\alpha"])


@pytest.mark.parametrize("names", ["i n e", "d T I", r"W f \psi", r"\sigma \Gamma N"])
def test_renaming_a_variable_never_changes_the_meaning(names):
    for seed in range(6):
        read_back(seed, names.split())


def test_every_formula_of_the_corpus_survives_sympys_latex():
    from axioms.atoms.symbolic import to_sympy

    paths = [*ROOT.glob("tests/data/**/*.jsonl"), *ROOT.glob("benchmarks/corpus/*.jsonl")]
    cases = [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]
    cases = [case for case in cases if not any("[" in key for key in case.get("box") or ())]
    texts = {case["formula"] for case in cases if isinstance(case.get("formula"), str)}
    texts = {text for text in texts if re.fullmatch(r"[^\[<>=@]+", text)}
    assert len(texts) > 100
    for text in sorted(texts)[::3]:
        term = pose(text).written
        if any(sub.op == "array" for sub in walk(term)):
            continue
        point = {name: 0.2 + 0.1 * at for at, name in enumerate(sorted(term.names))}
        read = pose(f"${sympy.latex(to_sympy(term))}$", dict.fromkeys(point, REALS)).written
        assert evaluate(read, point) == pytest.approx(evaluate(term, point), nan_ok=True), text
