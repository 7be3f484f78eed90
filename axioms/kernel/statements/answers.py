"""Answers: a minimum, a conjugate, a prox, a subdifferential, a range of a parameter, a convex set.

An answer is a term whose outermost branches are its cases, and a case may be ±`INFINITE`. The
function is +∞ outside its domain.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

from axioms.kernel import arrays, terms
from axioms.kernel.goals import ConvexRegion, Goal, closed, goals_of
from axioms.kernel.intervals import REALS, with_signs
from axioms.kernel.logic import (
    And,
    Compare,
    Domain,
    Exists,
    ForAll,
    Proposition,
    any_of,
    constants,
    negation,
    roles,
    substituted,
)
from axioms.kernel.matrices import inner
from axioms.kernel.regions import Fact
from axioms.kernel.rules.registry import defined, inside, require
from axioms.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.statements.function import Formula, Function
from axioms.kernel.statements.inequalities import Holds
from axioms.kernel.statements.shapes import Shape
from axioms.kernel.statements.statement import Statement
from axioms.kernel.terms import HALF, NOUGHT, ONE, Term, entry, node, tidy, var

INFINITE = var("∞")
SLACK, BOUND, SLOPE, OTHER, ALONG = "#ε", "#M", "#s", "#z", "#t"  # The names of bound variables.
_TRUE, _FALSE = And(()), Compare(NOUGHT, POSITIVE)


def cases(*answers: Term) -> Iterator[tuple[tuple[Fact, ...], tuple[Term, ...]]]:
    """Conditions that cover every point between them, with what the terms are under each."""
    top = next((term for term in answers if term.op == "if"), None)
    if top is None:
        yield (), tuple(map(tidy, answers))
        return
    for side, signs in ((1, top.value), (2, ANY - top.value)):
        same = (t.op == "if" and (t.args[0], t.value) == (top.args[0], top.value) for t in answers)
        taken = (t.args[side] if yes else t for t, yes in zip(answers, same, strict=True))
        for facts, values in cases(*taken):
            yield ((tidy(top.args[0]), signs), *facts), values


def is_infinite(term: Term) -> bool:
    return term is INFINITE or term is -INFINITE


def _finite(term: Term) -> Term:
    if term.op == "if":
        return node("if", (term.args[0], *map(_finite, term.args[1:])), term.value)
    return NOUGHT if is_infinite(tidy(term)) else term


def like(variable: Term, name: str) -> Term:
    """A new real variable, or a new real array of the same shape."""
    return arrays.array(name, variable.args) if variable.axes else var(name)


def _joined(domain: Domain, *variables: Term, conditions: tuple[Fact, ...] = ()) -> Domain:
    ranges = tuple((v.value, REALS) for v in variables if not v.axes)
    symbols = tuple(v for v in variables if v.axes)
    return Domain(domain.ranges + ranges, domain.conditions + conditions, domain.symbols + symbols)


def _positive(name: str) -> Domain:
    return Domain(((name, with_signs(POSITIVE)),))


def _infimum(term: Term, domain: Domain, low: Term, high: Term, attained: bool | None) -> And:
    """The term is never below `low`, and it reaches `high` or comes as near to it as one likes."""
    above = Compare(term - low, POSITIVE if attained is False else NONNEGATIVE)
    bound = _TRUE if low is -INFINITE else ForAll(domain, _FALSE if low is INFINITE else above)
    if is_infinite(high):
        falls = ForAll(_positive(BOUND), Exists(domain, Compare(term + var(BOUND), NEGATIVE)))
        return And((bound, _TRUE if high is INFINITE else falls))
    reaches = Exists(domain, Compare(term - high, NONPOSITIVE))
    nears = ForAll(_positive(SLACK), Exists(domain, Compare(term - high - var(SLACK), NEGATIVE)))
    options = (reaches, nears) if attained is None else (reaches if attained else nears,)
    return And((bound, any_of(options)))


@dataclass(frozen=True)
class Answered(Statement):
    """For all values of what is `given`, what the answer's case `says` is true."""

    function: Function

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    def domain(self) -> Domain:
        return roles(self.function.fibred, self.function.moving)[1]

    @property
    def given(self) -> Domain:
        return roles(self.function.fibred, self.function.moving)[0]

    @property
    def variable(self) -> Term:
        variables = list(self.domain.variables.values())
        require(len(variables) == 1, "This needs one variable, which may be an array.")
        require(not variables[0].axes or not variables[0].value.structure, "It has a structure.")
        return variables[0]

    def _new(self, name: str) -> Term:
        require(name.isidentifier(), "A name is no identifier.")
        return like(self.variable, name)

    @property
    @abstractmethod
    def answers(self) -> tuple[Term, ...]: ...

    @abstractmethod
    def says(self, *values: Term) -> Proposition: ...

    def _case(self, facts: tuple[Fact, ...], *values: Term) -> Proposition:
        return ForAll(_joined(self.given, conditions=facts), self.says(*values))

    def goals_in(self, facts: tuple[Fact, ...], *values: Term) -> list[Goal]:
        return goals_of(self._case(facts, *values), constants(self.function.region))

    def premises(self) -> list[Goal]:
        context = self.given.within(constants(self.function.region))
        return [*self.function.defined(), *(defined(_finite(t), context) for t in self.answers)]

    def claims(self) -> list[Goal]:
        return [g for facts, values in cases(*self.answers) for g in self.goals_in(facts, *values)]

    def denial(self) -> Goal:
        """It is wrong for values that meet every condition on the parameters, even a late one."""
        own = tuple(c for c in self.domain.conditions if not c[0].names & self.function.moving)
        wrong = (negation(self._case(own + c, *values)) for c, values in cases(*self.answers))
        return closed(any_of(wrong), self.function.region)


@dataclass(frozen=True)
class Extremum(Answered):
    """The infimum or, if `largest`, the supremum lies from `low` to `high`. If `attained` is True
    some point is as good as the worse end, and if it is False none is as good as the better."""

    low: Term
    high: Term
    largest: bool = False
    attained: bool | None = None

    @property
    def name(self) -> str:
        return "maximum" if self.largest else "minimum"

    @property
    def answers(self) -> tuple[Term, ...]:
        require(not self.low.axes and not self.high.axes, "A bound is an array.")
        return self.low, self.high

    def says(self, *values: Term) -> Proposition:
        f, (low, high) = self.function.formula.term, values
        f, low, high = (-f, -high, -low) if self.largest else (f, low, high)
        return _infimum(f, self.domain, low, high, self.attained)


@dataclass(frozen=True)
class Conjugate(Answered):
    """The supremum of y·x − f(x) is `value`, where y is called `dual`."""

    dual: str
    value: Term

    @property
    def given(self) -> Domain:
        return _joined(super().given, self._new(self.dual))

    @property
    def answers(self) -> tuple[Term, ...]:
        return (self.value,)

    def says(self, *values: Term) -> Proposition:
        term = self.function.formula.term - inner(self._new(self.dual), self.variable)
        return _infimum(term, self.domain, -values[0], -values[0], None)


def _supports(f: Term, variable: Term, at: Term, linear: Term) -> Compare:
    """f(x) ≥ f(at) + `linear`."""
    return Compare(f - terms.replace(f, {variable: at}) - linear, NONNEGATIVE)


@dataclass(frozen=True)
class Prox(Answered):
    """f is convex, p = `value` is in its domain, and (v − p)/t is a subgradient there. So p alone
    minimises f(x) + ‖x − v‖²/(2t). `centre` and `step` are what v and t > 0 are called."""

    centre: str
    step: str
    value: Term

    @property
    def given(self) -> Domain:
        require(self.step.isidentifier(), "A name is no identifier.")
        given = _joined(super().given, self._new(self.centre))
        return replace(given, ranges=_positive(self.step).ranges + given.ranges)

    @property
    def answers(self) -> tuple[Term, ...]:
        require(INFINITE.value not in self.value.names, "A point is infinite.")
        require(arrays.shape(self.value) == arrays.shape(self.variable), "It has another shape.")
        return (self.value,)

    def premises(self) -> list[Goal]:
        return [*super().premises(), *Shape(self.function, "convex").goals(True)]

    def says(self, *values: Term) -> Proposition:
        (p,), x, v, domain = values, self.variable, self._new(self.centre), self.domain
        places = tuple(arrays.index(f"#i{k}", n) for k, n in enumerate(arrays.shape(x)))
        interval = x.value.range if x.axes else dict(domain.ranges)[x.value]
        ends = inside(
            entry(p, *places),
            interval,
            self.function.fibred.extended(symbols=[*p.symbols, *places]),
        )
        in_range = [ForAll(Domain(symbols=places), Compare(end.term, end.signs)) for end in ends]
        meets = [substituted(Compare(*condition), {x: p}) for condition in domain.conditions]
        linear = arrays.over(
            "sum",
            arrays.shape(x),
            lambda *i: (entry(v, *i) - entry(p, *i)) * (entry(x, *i) - entry(p, *i)),
        )
        supports = _supports(self.function.formula.term, x, p, linear / var(self.step))
        return And((*in_range, *meets, ForAll(domain, supports)))


@dataclass(frozen=True)
class Subdifferential(Answered):
    """At each x of the domain, the real numbers from `low` to `high`, and no others, are
    subgradients: slopes s with f(z) ≥ f(x) + s·(z − x) for every z."""

    low: Term
    high: Term

    @property
    def given(self) -> Domain:
        require(not self.variable.axes, "The variable is an array.")
        region = self.function.region
        return Domain.of(region, region.names, region.facts)

    @property
    def answers(self) -> tuple[Term, ...]:
        return self.low, self.high

    @property
    def other(self) -> tuple[Term, Domain]:
        """The function of z, and its domain."""
        renamed, ((_, interval),) = {self.variable: var(OTHER)}, self.domain.ranges
        conditions = tuple((terms.replace(t, renamed), s) for t, s in self.domain.conditions)
        return terms.replace(self.function.formula.term, renamed), Domain(
            ((OTHER, interval),), conditions
        )

    def says(self, *values: Term) -> Proposition:
        (low, high), (f, domain), x, s = values, self.other, self.variable, var(SLOPE)
        is_slope = ForAll(domain, _supports(f, var(OTHER), x, s * (var(OTHER) - x)))

        def each(conditions: list[Fact], body: Proposition) -> Proposition:
            return ForAll(Domain(((SLOPE, REALS),), tuple(conditions)), body)

        if low is INFINITE or high is -INFINITE:
            return each([], negation(is_slope))
        gaps = [gap for gap, end in ((s - low, low), (high - s, high)) if not is_infinite(end)]
        within = each([(gap, NONNEGATIVE) for gap in gaps], is_slope)
        if low is high:
            within = substituted(is_slope, {s: low})
        return And((within, *(each([(gap, NEGATIVE)], negation(is_slope)) for gap in gaps)))


@dataclass(frozen=True)
class When(Statement):
    """The function has the `wanted` shape, or its inequality "holds", where `verdict` is 1, and it
    has not where that is 0. Its other cases are open. It depends on the `asked` parameters alone:
    as ever, the property is to hold for all values of any others."""

    function: Function
    wanted: str
    asked: tuple[str, ...]
    verdict: Term
    modulus: Term | None = None

    @property
    def name(self) -> str:
        return "when"

    @property
    def given(self) -> Domain:
        return Domain.of(self.function.region, self.asked)

    def where(self, facts: tuple[Fact, ...] = ()) -> Shape | Holds:
        """The property, for the values of the parameters that meet these conditions."""
        more = (Formula(node("if", (term, ONE, NOUGHT), signs)) for term, signs in facts)
        function = replace(self.function, where=(*self.function.where, *more))
        return (
            Holds(function)
            if self.wanted == "holds"
            else Shape(function, self.wanted, self.modulus)
        )

    def premises(self) -> list[Goal]:
        require(set(self.asked) <= self.function.parameters.keys(), "That is no parameter.")
        context = self.given.within(constants(self.function.region))
        return [*self.where().premises(), defined(self.verdict, context)]

    def goals_in(self, facts: tuple[Fact, ...], verdict: Term) -> list[Goal]:
        if verdict is not NOUGHT:
            return self.where(facts).claims() if verdict is ONE else []
        require(not self.function.loses_parameters, "The domain may be empty.")
        region, failure = self.function.region, self.where().failure(self.asked)
        return goals_of(ForAll(Domain.of(region, self.asked, facts), failure), constants(region))

    def claims(self) -> list[Goal]:
        return [g for facts, (v,) in cases(self.verdict) for g in self.goals_in(facts, v)]

    def denial(self) -> Goal:
        region, failure = self.function.region, self.where().failure(self.asked)
        opposites = {ONE: failure, NOUGHT: negation(failure)}
        own = tuple(fact for fact in region.facts if fact[0].names <= set(self.asked))
        each = ((Domain.of(region, self.asked, own + c), v) for c, (v,) in cases(self.verdict))
        return closed(any_of(Exists(d, opposites[v]) for d, v in each if v in opposites), region)


@dataclass(frozen=True)
class ConvexSet(Statement):
    """For each value of the parameters, the function's domain is convex."""

    function: Function

    @property
    def name(self) -> str:
        return "convex-set"

    def premises(self) -> list[Goal]:
        return [*self.function.domain()]

    def claims(self) -> list[Goal]:
        region, moving = self.function.region, self.function.moving
        return [ConvexRegion(region, moving)] * (region.uncut(moving) != region)

    def denial(self) -> Goal:
        """Two of its points have a midpoint that fails a condition."""
        region = self.function.region
        own = Domain.of(region, self.function.moving)
        twins = {var(name): var(f"{name}′") for name, _ in own.ranges}
        for x in own.symbols:
            twins[x] = arrays.array(f"{x.value.name}′", x.args, x.value.range, x.value.structure)
        both = region.extended(
            {f"{name}′": i for name, i in own.ranges}, (t for t in twins.values() if t.axes)
        )
        facts = (*region.facts, *((terms.replace(t, twins), s) for t, s in region.facts))
        middle = {x: arrays.mixed(x, HALF.value, twin, HALF.value) for x, twin in twins.items()}
        fails = (Compare(terms.replace(t, middle), ANY - signs) for t, signs in region.facts)
        return closed(Exists(Domain.of(both, both.names, facts), any_of(fails)), region)


ANSWERS = (Extremum, Conjugate, Prox, Subdifferential, When, ConvexSet)
