"""Each kind of goal as a clause."""

from axioms.kernel.goals import (
    Along,
    Continuous,
    Convex,
    ConvexRegion,
    Defined,
    Follows,
    Has,
    Not,
    NowhereAffine,
    Quasiconvex,
    Rising,
    Semidefinite,
    Sequent,
    Sign,
    Slope,
    goals_of,
)
from axioms.kernel.logic import Or
from axioms.kernel.terms import tidy
from axioms.prose.layout import listed
from axioms.prose.names import NAMELESS, Name
from axioms.prose.pen import Pen
from axioms.prose.registry import goal_wording
from axioms.prose.steps import is_absurd
from axioms.prose.vocabulary import fits
from axioms.prover.witnesses.quantified import (
    OfShape,
    Somewhere,
    as_failure,
    as_modulus,
    as_somewhere,
)

TITLES = {"axiom1": "Axiom 1", "axiom2": "Axiom 2", "p1": "P1", "p2": "P2", "p3": "P3"}
_OPPOSITES = {
    "convex": "concave",
    "strictly-convex": "strictly-concave",
    "quasiconvex": "quasiconcave",
    "increasing": "decreasing",
}


def adjective(shape: str, name: Name = NAMELESS) -> str:
    """What is said of a name, if its goal's term has the shape."""
    shape = _OPPOSITES.get(shape, shape) if name.negated else shape
    return shape.replace("ly-", "ly ").replace("quasi", "quasi-")


def moving(pen: Pen, goal: Along | OfShape) -> str:
    """ " in x", if the term has other variables too that the claim did not call fixed."""
    names = [pen.variable(name) for name in pen.in_order(goal.moving & goal.term.names)]
    fixed = {symbol.value.name for symbol in goal.term.symbols if symbol.op != "array"}
    if goal.term.names <= goal.moving | pen.parameters | fixed or not names:
        return ""
    return f" in ${names[0]}$" if len(names) == 1 else f" in $({', '.join(names)})$"


@goal_wording(Sign)
def _sign(pen: Pen, goal: Sign | Somewhere, name: Name) -> str:
    if isinstance(goal, Sign) and is_absurd(goal):
        return "there is no such point"
    where, relation = " at some point" * isinstance(goal, Somewhere), pen.relation(name, goal.signs)
    if not name and not fits(goal.term):
        return f"a term too long to print is ${relation}${where}"
    return f"${pen.equation(name, goal.term)} {relation}${where}"


@goal_wording(Slope)
def _slope(pen: Pen, goal: Slope, name: Name) -> str:
    subject, variable = pen.subject(name, goal.term), pen.variable(goal.variable)
    return f"the slope of {subject} in ${variable}$ is ${pen.relation(name, goal.signs)}$"


@goal_wording(Rising)
def _rising(pen: Pen, goal: Rising, name: Name) -> str:
    falls = name.negated
    verb = (
        ("strictly increases", "strictly decreases")
        if goal.strict
        else ("never decreases", "never increases")
    )
    is_array = goal.variable not in goal.region.box
    variable = f" with {'any entry of ' * is_array}${pen.variable(goal.variable)}$"
    variable *= is_array or bool(moving(pen, goal))
    return f"{pen.subject(name, goal.term)} {verb[falls]}{variable}"


@goal_wording(Defined)
def _defined(pen: Pen, goal: Defined, name: Name) -> str:
    term = tidy(goal.term)
    subject = pen.subject(name or pen.name_of(term), term)
    return f"{subject} is {'smooth' if goal.smooth else 'defined'}"


@goal_wording(Continuous, Convex, Quasiconvex)
def _shape(pen: Pen, goal: Along, name: Name) -> str:
    shape = adjective(type(goal).__name__.lower(), name)
    return f"{pen.subject(name, goal.term)} is {shape}{moving(pen, goal)}"


@goal_wording(NowhereAffine)
def _curved(pen: Pen, goal: NowhereAffine, name: Name) -> str:
    return f"{pen.subject(name, goal.term)} is affine{moving(pen, goal)} on no segment"


@goal_wording(Semidefinite)
def _semidefinite(pen: Pen, goal: Semidefinite, name: Name) -> str:
    return "the Hessian is positive semidefinite"


@goal_wording(ConvexRegion)
def _convex_region(pen: Pen, goal: ConvexRegion, name: Name) -> str:
    return "the domain is convex"


@goal_wording(Has)
def _has(pen: Pen, goal: Has, name: Name) -> str:
    return f"{pen.subject(name, goal.term)} satisfies {TITLES[goal.name]}"


@goal_wording(Not)
def _not(pen: Pen, goal: Not | OfShape, name: Name) -> str:
    subject = pen.subject(name, goal.term)
    if goal.name in TITLES:
        return f"{subject} violates {TITLES[goal.name]}"
    always = isinstance(goal, Not) and goal.term.names - goal.moving
    return f"{subject} is {'never' if always else 'not'} {adjective(goal.name, name)}"


@goal_wording(Sequent)
def _sequent(pen: Pen, goal: Sequent, name: Name) -> str:
    if somewhere := as_somewhere(goal):
        return _sign(pen, somewhere, name or pen.name_of(somewhere.term))
    if failure := as_failure(goal):
        return _not(pen, failure, name or pen.name_of(failure.term))
    if some := as_modulus(goal):
        subject = pen.subject(name or pen.name_of(some.term), some.term)
        return f"{subject} is {adjective(some.name)}{moving(pen, some)}"
    if isinstance(claim := goal.proposition, Or):
        options = (goals_of(part, goal.region) for part in claim.parts)
        return listed((listed(map(pen.claim, goals)) for goals in options), "or")
    bound = listed(f"${pen.variable(each)}$" for each in claim.domain.variables)
    body = goals_of(claim.body, claim.domain.within(goal.region))
    return f"{listed(map(pen.claim, body))} for some {bound}"


@goal_wording(Follows)
def _follows(pen: Pen, goal: Follows, name: Name) -> str:
    return "the conclusion follows"
