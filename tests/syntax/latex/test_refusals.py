"""What has two readings is refused with both, and what cannot be read is refused with its place."""

import random
import re

import pytest

from axioms import FormulaError
from axioms.syntax import latex
from axioms.syntax.tree import Context


def refusal(text, claim=False):
    with pytest.raises(FormulaError) as error:
        latex.read(text, Context({"v": 1}, claim))
    return str(error.value)


@pytest.mark.parametrize(
    ("text", "marked", "advice"),
    [
        (r"1 + \log x y", r"\log x y", r"\log(x y) or \log(x) y"),
        (r"\log p/q", r"\log p/q", r"\log(p /q) or \log(p) /q"),
        (r"\log 2\cosh x - x", r"\log 2\cosh x", r"\log(2 \cosh x) or \log(2) \cosh x"),
        (r"\log\frac1n\sum_i x_i", r"\log\frac1n\sum_i x_i", r"\log(\frac1n \sum_i x_i) or"),
        (r"\ln 2\, x", r"\ln 2\, x", r"\ln(2 x) or \ln(2) x"),
        (r"1 - \sigma(u)", r"\sigma(u)", r"sigmoid} for the function, or \sigma \cdot (u)"),
        (r"\operatorname{Var}(x + 1)", r"\operatorname{Var}(x + 1)", "its definition"),
        (r"1 - F(-xw)\,", "F(-xw)", "its definition"),
        (r"\sum_i f_i(x)", "f_i(x)", "its definition"),
        (r"\sum_i v(i)", "v(i)", r"v_i or v \cdot (i)"),
        (r"x^2/2\sigma^2", r"/2\sigma^2", r"/(2 \sigma^2) or /2 \cdot \sigma^2"),
        (r"\log(1+x)^2", r"\log(1+x)^2", r"\log((1+x)^2) or (\log(1+x))^2"),
        (r"\operatorname{tr}(A)^{-1}", r"\operatorname{tr}(A)^{-1}", r"((A)^{-1}) or"),
        ("$x^12$", "12", "{12} for the number, or {1} 2"),
        (r"2\frac{1}{2}x", r"2\frac{1}{2}", r"2 + \frac{1}{2} or"),
        ("$1e-5x$", "1e", r"1 \cdot 10^{-5}"),
        ("$x2 + 1$", "x2", r"x_{2} or x \cdot 2"),
        (r"\Phi^{-1}(x)", r"\Phi^{-1}", "inverse"),
        (r"2{x + y}", "{x + y}", "(x + y) in brackets"),
        (r"1 - \underbrace{x - y}_{z}", "{x - y}", "(x - y) in brackets"),
        (r"{xy}^2", "{xy}^2", "(xy)^2 or xy^2"),
        (r"|a|b|c|", "|a|b|c|", r"|a| \cdot b |c| or \left|a |b| c\right|"),
        (r"x^2 \, dx", "dx", "Leave it out"),
        (r"\frac1n \sum_{i,j} x_{ij}", r"\sum_{i,j}", "limits"),
        (r"\prod_i x_i / c", r"\prod_i x_i / c", r"(\prod_i x_i) / c"),
        (r"\log\sum_i x_i / c", r"\sum_i x_i / c", r"\sum_i (x_i / c) or"),
        (r"\sum_i a_i + b_i", "b_i", "brackets"),
        (r"\sum_{j \ne y} (s_j - s_y)", r"\sum_{j \ne y}", r"_{j : j \ne y} for one"),
        (r"\sum_i \|x - x_i\|", "x_i", "a letter of its own"),
        (r"\sum_i (x_i - \bar{x})^2", r"\bar{x}", "for the mean"),
        (r"\|Ax \odot y\|", r"Ax \odot y", r"(Ax) \odot y or A(x \odot y)"),
        (r"\|x - x^k\|", "x^k", "x_{k} for a point or (x)^{k}"),
        (r"x'Ax", "x'A", r"x^\top A or x' \cdot A"),
        (r"x^T y + T", "^T", r"^\top"),
        (r"xy, \quad 0 \le x, y \le 1", r"0 \le x, y \le 1", r"0 \le x \le 1, 0 \le y \le 1 or"),
        (r"x + \loss", r"\loss", "macro"),
        (r"\frac{1}{x", "{", "Close"),
        (r"x \quad y", "y", "Compare"),
        (r"f &= x, x>0 \\ &= 0, x<0", r"x>0 \\ &= 0", "cases"),
    ],
)
def test_a_doubt_is_marked_and_comes_with_its_readings(text, marked, advice):
    _, shown, marks, next_step = refusal(text).splitlines()
    assert shown[marks.index("^") : len(marks)] == marked
    assert advice in next_step


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"p^{(y)} (1-p)^{(1-y)}", "for a power or"),
        (r"x^{(1)} - x_1", "both"),
        (r"x_{12} - x_{1,2}", "both"),
        (r"\mathbf{x} + x", "two fonts of x"),
        (r"\sum_i x^{(i)} \sum_j x_j", "above and below"),
        (r"\hat{f}(x) + f'(x)", "a function or a factor"),
        (r"E\{x\}", "a function or a factor"),
        (r"\operatorname{rank} X", "Unknown function rank"),
        ("$floor(x + 1)$", "or f l o o r"),
        ("$pi x$", r"\pi or p i"),
        (r"-\log x \text{ nats}", 'the word "nats"'),
        (r"\text{maximize } x", "Leave out the prose"),
        (r"1 + \max_x xy", "extremum over a variable"),
        (r"\min (x - 1)^2 + y", "the function to optimise"),
        (r"x_1 + x_3 + \dots + x_n", "these dots"),
        (r"1 - x_1 + \dots + x_n", "these dots"),
        (r"\log x_1 \cdots x_n", "ambiguous"),
        (r"|\mathbf{x} - \mathbf{y}|", "for the length"),
        (r"x \star y", "Cannot read"),
        (r"\sqrt(x + 1) y", "Cannot read"),
        (r"$x % 2$", "Cannot read %"),
        (r"x (x > 0)", "where a value belongs"),
        ("$n!!$", "Cannot read !!"),
        ("$x!=0$", "for a factorial"),
        (r"\log(0,5x)", "decimals with a point"),
        *((rf"\|v\|_{order}", "not a p-norm") for order in ("A", "0", "*", "{2,1}", r"{\rm TV}")),
        (r"\sum_{z \in \{0, 2\}} z", "these limits"),
        (r"\sum_i x_{(i)}", "this subscript"),
        (r"x, x \in \mathbb{Z}", r"Cannot read \mathbb{Z}"),
        (r"x, x \in \mathbb{R}^*", "this set"),
        (r"y = x^2, y \le 1", "says something of y"),
        (r"f(x > 0) = x^3", "says something of x"),
        (r"x^2 \to 0", "Cannot read"),
        (r"\ln{(1 + x)}^2", "ambiguous"),
        (r"x \mathrm{d}x", "differential"),
        (r"\begin{cases} 0 & \text{else} \\ x & x > 0 \end{cases}", "Write it last"),
        (r"p \text{ where } p = q + 1, q = p", "defined by itself"),
        (r"\sqrt{" * 101 + "x" + "}" * 101, "limit is 100"),
    ],
    ids=lambda value: value[:24],
)
def test_a_formula_that_would_be_misread_is_refused(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\forall x > 0, x < 2, y > 0", "with a colon"),
        (r"x^2 \le 1 \quad -1 \le x \le 1", "a comma"),
        (r"e^x > 1 \; x > 0", "a comma"),
        (r"x \in \mathbb{R}^n", "cannot be claimed"),
        (r"X \succeq 1", "Multiply the number by I"),
        (r"\sum_i x_i^2 \ge x_i x_j, i \ne j", "condition on indices"),
    ],
)
def test_a_claim_that_would_be_misread_is_refused(text, message):
    assert message in refusal(text, claim=True)


def test_any_run_of_commands_is_read_or_refused_without_a_traceback():
    pieces = re.findall(
        r"\S+",
        r"""x x y A i n T I e 1 2 0 + - / ^ _ _i ^2 ^T { } { } ( ) [ ] | \| , = < \le \in \succ ' !
        \log \max \min \sum \sum_i \prod_{i=1}^n \frac \sqrt \hat \mathbf \mathbb{R} \mathbb{1}
        \dots \underbrace \underset \left( \right) \quad \forall : \text{where} \odot \cdot \top
        \det \begin{cases} \end{cases} & \\ \implies \over \infty \langle \rangle
        \lambda_{\max} \psi""",
    )
    choose, read = random.Random(0), 0
    for _ in range(3000):
        text = " ".join(choose.choices(pieces, k=choose.randint(1, 6)))
        try:
            read += bool(latex.read(text, Context({}, choose.random() < 0.3)))
        except FormulaError:
            continue
    assert read > 100
