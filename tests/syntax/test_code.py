import functools
import math
from math import exp

import numpy as np
import pytest
import scipy.sparse
import scipy.special
from scipy import stats
from scipy.special import expit

from axioms import DomainError, FormulaError, Objective
from axioms.syntax.problems import pose

EPSILON = 0.1


def term(given, names=()):
    return pose(given, dict.fromkeys(names, "(-oo, oo)")).as_written.formula.term


def _softplus(u):
    return math.log1p(exp(u))


def _focal(p, gamma=2, *, alpha=0.25):
    p = np.clip(p, EPSILON, 1 - EPSILON)
    if gamma > 1 and alpha < 0.5:
        return -alpha * (1 - p) ** gamma * np.log(p)


def _imports_late(x):
    from math import pi, sqrt

    return sqrt(2 * pi) * x


class _Loss:
    def __call__(self, x):
        return self.inner(x) + math.cos(x)

    def inner(self, x):
        return np.exp(x) + np.where(x > 0, x, 0)


@pytest.mark.parametrize(
    ("function", "text"),
    [
        (lambda x, w: np.log(1 + np.exp(-w * (2 * x - 1))), "log(1 + exp(-w*(2*x - 1)))"),
        (
            lambda x, w: _softplus(x) - math.log(expit(w), 2),
            "log1p(exp(x)) - log(sigmoid(w))/log(2)",
        ),
        (lambda x: x / x + 0 * x, "x/x + 0*x"),
        (
            lambda x: 0.1 * x + (1 - 0.9) + x ** (1 / 3) + 2**0.5,
            "0.1*x + 1 - 0.9 + x**(1/3) + 2**0.5",
        ),
        (lambda x: np.log(2) * np.pi * math.e**x, "log(2)*pi*exp(x)"),
        (lambda x: 0.30000000000000004 * x, "0.30000000000000004*x"),
        (lambda x: max(0, 1 - x) + abs(x) + min([x, 2]), "Max(0, 1 - x) + Abs(x) + Min(x, 2)"),
        (lambda x: sum(x**k for k in range(1, max(2, 3))), "x**1 + x**2"),
        (
            lambda x: np.where((x > 0) & ~(x > 1), x, 0),
            "Piecewise((x, (x > 0) & (~(x > 1))), (0, True))",
        ),
        (lambda x: (x > 0) * x, "Piecewise((1, x > 0), (0, True))*x"),
        (lambda x, w: -stats.norm.logcdf(x, scale=w), "-log(Phi(x/w))"),
        (lambda x, w: scipy.special.logsumexp([x, w]), "log(exp(x) + exp(w))"),
        (lambda x, w: np.array([1, 2.5]) @ np.array([x, w]), "1*x + 2.5*w"),
        (_focal, "-0.25*(1 - Min(Max(p, 0.1), 1 - 0.1))**2*log(Min(Max(p, 0.1), 1 - 0.1))"),
        (_imports_late, "sqrt(2*pi)*x"),
        (functools.partial(lambda a, x: math.exp(a * x), 3), "exp(3*x)"),
        (_Loss(), "exp(x) + Piecewise((x, x > 0), (0, True)) + cos(x)"),
        (np.exp, "exp(x)"),
        (math.exp, "exp(x)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_function_is_traced_with_its_numbers_as_written(function, text):
    assert term(function) is term(text)


def test_tracing_leaves_the_function_as_it_was():
    term(_softplus)
    assert _softplus(0.0) == math.log(2)


def test_a_function_with_no_source_is_read_by_its_floats():
    function = lambda x: x ** (1 / 3) + 0.1 * math.exp(x)  # noqa: E731
    function.__module__ = None
    function.__code__ = function.__code__.replace(co_filename="<stdin>")
    assert term(function) is term("x**(1/3) + 0.1*exp(x)")


def test_an_argument_with_a_range_loses_its_default():
    assert term(lambda x, a=2: a * x, ["x", "a"]) is term("a*x")


@pytest.mark.parametrize(
    ("formula", "names", "text"),
    [
        (lambda v: v[0] * np.sum(np.abs(v)), ["v_0", "v_1"], "v_0*(Abs(v_0) + Abs(v_1))"),
        (
            lambda v: np.where(v > 0, v, 0).sum(),
            ["v0", "v1"],
            "Piecewise((v0, v0 > 0), (0, True)) + Piecewise((v1, v1 > 0), (0, True))",
        ),
        ("np.log(np.exp(v).sum())", [], "log(Sum(exp(v[i]), (i, 1, n)))"),
        (lambda v, a: a * np.dot(v, v), ["a"], "a*Sum(v[i]*v[i], (i, 1, n))"),
        (lambda v: np.mean(v), ["v"], "Sum(v[i], (i, 1, n))/n"),
        (lambda v: np.mean(v * np.log(v)), ["v[i]"], "Sum(v[i]*log(v[i]), (i, 1, n))/n"),
        (
            "np.linalg.norm(v) + sum(v)",
            ["v[i]"],
            "sqrt(Sum(v[i]**2, (i, 1, n))) + Sum(v[i], (i, 1, n))",
        ),
    ],
)
def test_a_vector_is_written_out_or_summed_for_every_length(formula, names, text):
    assert term(formula, names) is term(text)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, w: x if x > w else w, "np.where"),
        (lambda x, w: np.where(0 < x < 1, x, w), "np.where"),
        (lambda x, w: np.floor(x), "floor cannot be traced"),
        (lambda x, w: math.floor(x), "needs a float"),
        (lambda x, w: np.exp(x, where=w), "these arguments"),
        (lambda x, w: [x, w], "one number"),
        (lambda x, w: None, "real number"),
        (lambda x, w: x * np.inf, "finite"),
        (lambda x, w: x.upper(), "AttributeError"),
        (lambda z, p: z * p, "Unknown name z"),
    ],
)
def test_what_cannot_be_traced_is_refused_with_the_cause(function, message):
    with pytest.raises(FormulaError, match=message):
        Objective(function)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("np.log(1 + numpy.exp(-w*x)) + math.pi", "log(1 + exp(-w*x)) + pi"),
        ("lambda x, w: scipy.special.expit(x)^2", "sigmoid(x)**2"),
        ("-log(expit(x)) + maximum(x, 0.10)", "-log(sigmoid(x)) + Max(x, 0.10)"),
        ("np.where(x > 0, w/w, 1e-3)", "Piecewise((w/w, x > 0), (1e-3, True))"),
        ("Piecewise((np.sqrt(x), x > 0), (0, True))", "Piecewise((sqrt(x), x > 0), (0, True))"),
        ("np.max([x, w]) + norm.cdf(x)", "Max(x, w) + Phi(x)"),
        ("Sum(np.exp(x[i]), (i, 1, n))", "Sum(exp(x[i]), (i, 1, n))"),
        ("np.clip(x, a_min=0, a_max=np.inf)", "Max(x, 0)"),
    ],
)
def test_text_may_use_the_libraries_names(typed, text):
    assert term(typed) is term(text)


@pytest.mark.parametrize(
    ("typed", "marked", "advice"),
    [
        ("x + np.lgo(w)", "np.lgo", "Did you mean log"),
        ("np.sum(x, dtype=1)", "np.sum(x, dtype=1)", "dtype"),
        ("os.getcwd()", "os.getcwd", "Use numbers"),
    ],
)
def test_a_mistake_in_such_text_is_marked(typed, marked, advice):
    with pytest.raises(FormulaError) as error:
        term(typed)
    _, shown, marks, next_step = str(error.value).splitlines()
    assert shown[marks.index("^") : len(marks)] == marked
    assert advice in next_step


def test_nothing_cancels_in_a_function():
    with pytest.raises(DomainError, match="at w = 0"):
        Objective(lambda x, w: x * w / w)


def quiet(x):
    with np.errstate(divide="ignore"):
        return np.log(np.atleast_1d(x).astype(float)) + np.ones_like(x)


def forgiving(x):
    try:
        return math.log(x) if x > 1 else x
    except ValueError:
        return 0.0


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (quiet, "log(x) + 1"),
        (lambda x: (x[1] - x[0] ** 2) ** 2, "(x_1 - x_0**2)**2"),
        (lambda x: x.clip(0, 1) if isinstance(x, float) else -x, "Min(Max(x, 0), 1)"),
        (np.vectorize(lambda x: x * x), "x*x"),
        (lambda x, y: np.stack([x, y]).max() + np.diff([x, y])[0], "Max(x, y) + y - x"),
        (
            lambda x: np.piecewise(x, [x < 1, x < 0], [np.exp, 2, 3]),
            "Piecewise((2, x < 0), (Piecewise((exp(x), x < 1), (3, True)), True))",
        ),
        (lambda x, y: np.inner(np.cumsum([x, y]), [2, 3]), "x*2 + (x + y)*3"),
        (lambda x: x + np.finfo(float).bits, "x + 64"),
        ("f = lambda x: exp(x)", "exp(x)"),
        ("def f(x):\n    return np.exp(x)", "exp(x)"),
        ("max([x, y]) + logsumexp([x, 0])", "Max(x, y) + log(exp(x) + exp(0))"),
        ("np.array([x, y]) @ np.array([3, 2])", "x*3 + y*2"),
    ],
)
def test_code_is_read_as_it_is_commonly_written(code, text):
    assert term(code) is term(text)


@pytest.mark.parametrize(
    ("code", "names", "message"),
    [
        (forgiving, [], "only one branch"),
        ("np.max(x, 0)", ["x"], "np.maximum"),
        ("np.sum(x, y)", [], "is an axis"),
        (lambda x: np.asarray(x, dtype=int), [], "are real"),
        ("np.exp(x) % y", [], "not code"),
    ],
)
def test_code_that_would_be_misread_is_refused(code, names, message):
    with pytest.raises(FormulaError, match=message):
        term(code, names)


def test_vectors_of_known_lengths_are_joined():
    joined = term(lambda x: np.hstack([np.concatenate([x, x]), 3]).max(), ["x_0", "x_1"])
    assert joined is term("Max(x_0, x_1, x_0, x_1, 3)")


def test_a_slice_may_be_text_and_settle_the_spammer():
    loss = Objective("-z*log(p/K)", "[1/3, 1)", variables="z,p", spammer="1/K", slice="K=3")
    assert (loss.spammer, loss.slice) == ("1/3", {"K": "3"})


def test_a_loss_in_other_names_is_told_of_variables():
    with pytest.raises(FormulaError, match="variables="):
        Objective(r"L(z, p) = (z - p)^{2}")


def shifted(u):
    u -= 1
    return u


def test_a_change_in_place_is_read_only_where_no_other_name_sees_it():
    assert term(lambda x: shifted(x) * x) is term("(x - 1)*x")
    assert term(lambda x: shifted(np.array(x)) @ x) is term("(x - 1)@x")
    for function in (lambda x: shifted(x) @ x, lambda x: np.sum(shifted(x[1:])) + np.sum(x)):
        with pytest.raises(FormulaError, match="in place"):
            term(function)


def test_a_sparse_matrix_is_data():
    A = scipy.sparse.csr_matrix([[1.0, 0], [2, 3]])
    assert term(lambda x: np.sum(A.T @ (A @ x))) is term("7*x_0 + 15*x_1 + 4*x_0")
