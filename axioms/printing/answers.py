"""What each kind of answer says, whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from axioms.atoms.written import minus
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import ANY, Signs, flipped
from axioms.kernel.statements.answers import (
    Answered,
    Conjugate,
    ConvexSet,
    Extremum,
    Prox,
    Subdifferential,
    When,
    cases,
)
from axioms.kernel.terms import NOUGHT, ONE, Term, add, coefficient, node, var
from axioms.printing.conditions import logic
from axioms.printing.folding import folded
from axioms.printing.statements import Phrase, about, listed, on_domain, says, whole


@about.register
def _(statement: Answered) -> Phrase:
    return [folded(statement.function.formula.written), *on_domain(statement.function)]


@about.register
def _(statement: When) -> Phrase:
    return about(statement.where())


@about.register
def _(statement: ConvexSet) -> Phrase:
    _, *rest = on_domain(statement.function)
    return ["the set of ", *rest]


@says.register
def _(statement: Extremum) -> Phrase:
    low, high = statement.answers
    bound = "supremum" if statement.largest else "infimum"
    if low is not high:
        return [f"{bound} from ", folded(low), " to ", folded(high)]
    kind = statement.name if statement.attained else bound
    return [f"{kind} = ", folded(low), ", not attained" * (statement.attained is False)]


@says.register
def _(statement: Conjugate) -> Phrase:
    return ["conjugate at ", var(statement.dual), " = ", folded(statement.value)]


@says.register
def _(statement: Prox) -> Phrase:
    step: Phrase = [" with step ", var(statement.step), " > 0"]
    return ["prox at ", var(statement.centre), *step, " = ", folded(statement.value)]


@says.register
def _(statement: Subdifferential) -> Phrase:
    return ["subgradients from (", folded(statement.low), ") to (", folded(statement.high), ")"]


def _compared(guard: Term) -> Term:
    """As a − b, which prints as a comparison of a with b."""
    addends = guard.args if guard.op == "add" else (guard,)
    left = add(*(t for t in addends if t.names and coefficient(t)[0] > 0))
    return guard if left in (NOUGHT, guard) else minus(left, left - guard)


def _where(statement: When, verdict: Term) -> list[Phrase]:
    found: list[Phrase] = []
    for facts, (value,) in possible(statement.verdict):
        condition = ONE
        for guard, signs in reversed(facts):
            condition = node("if", (_compared(guard), condition, NOUGHT), signs)
        found += [[logic(folded(condition))]] * (value is verdict)
    return found


@says.register
def _(statement: When) -> Phrase:
    modulus: Phrase = [" with modulus ", folded(statement.modulus)] if statement.modulus else []
    never: Phrase = ["False"]
    holds, fails = (listed("", _where(statement, v), " or ") or never for v in (ONE, NOUGHT))
    function = statement.function
    fixed = {s.value.name for s in function.symbols if not s.value.values} - function.moving
    others = sorted(fixed.union(function.parameters).difference(statement.asked))
    every = listed(" for all ", ([var(name)] for name in others))
    return [statement.wanted, *modulus, *every, " if ", *holds, ", and not if ", *fails]


@whole.register
def _(statement: Answered | When) -> Phrase:
    return ["for ", *about(statement), ": ", *says(statement)]


@whole.register
def _(statement: ConvexSet) -> Phrase:
    return ["convexity of ", *about(statement)]


def possible(*answers: Term) -> Iterator[tuple[list[Fact], tuple[Term, ...]]]:
    """The cases that do not plainly contradict themselves, with the conditions that they need."""
    for facts, values in cases(*answers):
        if all(signs for _, signs in needed(facts)):
            yield needed(facts), values


def needed(facts: Sequence[Fact]) -> list[Fact]:
    """The conditions of a case, but for a bound that a later one makes tighter."""

    def follows(fact: Fact, later: Fact) -> bool:
        gap = fact[0] - later[0]
        signs = ANY if gap.names else Region({}).signs(gap)
        return len(signs) == 1 and signs <= fact[1] and not flipped(signs) & later[1]

    joined: dict[Term, Signs] = {}
    for guard, signs in facts:
        joined[guard] = joined.get(guard, ANY) & signs
    facts = list(joined.items())
    return [
        f for k, f in enumerate(facts) if not any(follows(f, later) for later in facts[k + 1 :])
    ]
