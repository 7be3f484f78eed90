"""The search for counterexamples to shapes, and the prover against it."""

from random import Random

import pytest

import axioms
from axioms.kernel.statements import SHAPES
from axioms.search import counterexample

BROKEN = {
    "convex": "x**3",
    "concave": "x**3",
    "strictly-convex": "Abs(x)",
    "strictly-concave": "-Abs(x)",
    "strongly-convex": "x**4",
    "smooth": "x**4",
    "lipschitz": "x**2",
    "increasing": "x**2",
    "decreasing": "x**2",
    "quasiconvex": "-x**2",
    "quasiconcave": "x**2",
    "log-convex": "2 - x**2",
    "log-concave": "1 + x**2",
}
ATOMS = ["{}", "({})**2", "({})**3", "exp({})", "Abs({})", "softplus({})", "sqrt(1 + ({})**2)"]
ATOMS += ["sigmoid({})", "Max({}, 0)**2", "log(9 + {})", "1/(5 + {})"]
FORMS = ["x", "y", "x + y", "x - y", "2*x - 1"]
REGIONS = [(), (), ("x + y <= 1",), ("x < y",), ("x + 2*y == 1",), ("x**2 + y**2 <= 1",)]


def modulus(name):
    return {"modulus": 1} if SHAPES[name].has_modulus else {}


@pytest.mark.parametrize("name", SHAPES)
def test_each_property_has_its_counterexample(name):
    find = counterexample(BROKEN[name], name, {"x": "[-1, 1]"}, **modulus(name))
    assert (find.property, find.strength, find.variables) == (name, "confirmed", ("x",))
    assert all(-1 <= x <= 1 for (x,) in find.points)


def test_a_find_lies_in_the_region():
    simplex = {"box": dict.fromkeys("xy", "[0, 1]"), "where": "x + y == 1"}
    assert [sum(point) for point in counterexample("x*y", "convex", **simplex).points] == [1] * 3
    ((x, y),) = counterexample("x*y <= 1/5", "holds", **simplex).points
    assert 5 * x * y > 1
    assert counterexample("x*y <= 1/4", "holds", **simplex, examples=60) is None


def test_a_loss_can_be_searched_for_any_shape():
    assert counterexample(axioms.Objective("x*w"), "quasi-convex").variables == ("x", "w")
    with pytest.raises(axioms.InputError, match="give a modulus"):
        counterexample(axioms.Objective("x*w"), "smooth")


def random_statement(random, name):
    parts = [random.choice(ATOMS).format(random.choice(FORMS)) for _ in range(random.randint(1, 2))]
    formula = random.choice([" + ", " + ", "*"]).join(f"({part})" for part in parts)
    formula = random.choice(["{}", "{}", "-({})", "exp(-({}))", "{} + x**2 + y**2"]).format(formula)
    box = {variable: random.choice(["[0, 1]", "[-1, 1]", "(0, 1)"]) for variable in "xy"}
    return (formula, name, box), {"where": random.choice(REGIONS), **modulus(name)}


@pytest.mark.parametrize("name", SHAPES)
def test_the_search_never_breaks_what_the_prover_proves(name):
    random, proved = Random(name), 0
    for _ in range(80):
        arguments, options = random_statement(random, name)
        if name.endswith("creasing") and "==" in str(options["where"]):
            continue  # Nothing can move alone there.
        if axioms.decide(*arguments, **options, timeout=0.5).status == "proved":
            assert counterexample(*arguments, **options, examples=30) is None, (arguments, options)
            if (proved := proved + 1) == 2:
                return
    pytest.fail("Too few statements were proved to test anything.")
