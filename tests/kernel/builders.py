"""Goals from short text, for the rows in `uses/`."""

from axioms.kernel import goals, logic
from axioms.kernel.regions import Region
from axioms.kernel.signs import RELATIONS
from axioms.syntax.ranges import parse_interval
from axioms.syntax.scalars import parse

X, XW = frozenset("x"), frozenset("xw")


def term(text):
    return parse(text, "xwau", ["f"]).term


def written(text):
    return parse(text, "xwau").written


def region(where=(), **box):
    """x is in [−1, 1] unless it is given another range."""
    box = {name: parse_interval(text) for name, text in {"x": "[-1, 1]", **box}.items()}
    return Region(box, [(term(where[0]), RELATIONS[where[1]])] if where else [])


def sign(text, relation, **box):
    return goals.Sign(term(text), region(**box), RELATIONS[relation])


def somewhere(text, relation, **box):
    return goals.closed(logic.somewhere(term(text), RELATIONS[relation], region(**box)), region())


def defined(text, smooth=frozenset(), **box):
    return goals.Defined(written(text), region(**box), smooth)


def continuous(text, **box):
    return goals.Continuous(term(text), region(**box), X)


def rising(text, strict=False, **box):
    return goals.Rising(term(text), region(**box), X, strict)


def slope(text, relation, **box):
    return goals.Slope(term(text), region(**box), "x", RELATIONS[relation])


def convex(text, **box):
    return goals.Convex(term(text), region(**box), XW if "w" in box else X)


def nonconvex(text, **box):
    return goals.Not(term(text), region(**box), XW if "w" in box else X, "convex")


def semidefinite(*rows):
    return goals.Semidefinite(tuple(tuple(term(str(t)) for t in row) for row in rows), region())


def has(name, text, w="[0, 1]"):
    return goals.Has(term(text), region(x="[0, 1]", w=w), name)


def lacks(name, text):
    return goals.Not(term(text), region(x="[0, 1]", w="[0, 1]"), XW, name)


def follows(conclusion):
    """The conclusion is positive, given that f(u) ≥ 0 for all u."""
    nonnegative = goals.Hypothesis(("u",), parse("f(u) >= 0", "u", ["f"], claim=True).term)
    box = {"x": "(-oo, oo)", "f()": "(-oo, oo)"}
    return goals.Follows(term(conclusion), region(**box), (nonnegative,))
