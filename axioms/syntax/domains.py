"""What a notation's own conditions, and an end that the user closed, mean for a formula."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from axioms.atoms.written import log, minus, raised, times
from axioms.kernel.intervals import REALS
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import defined
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import NONPOSITIVE
from axioms.kernel.statements import Function
from axioms.kernel.statements.function import comparisons
from axioms.kernel.terms import MINUS_ONE, Term, node, tidy, under_binders, walk


def folded(function: Function, implied: range, kept: Collection[str] = ()) -> Function:
    """The same domain with fewer of the `implied` conditions.

    A bound on one name narrows its range, unless that is to be `kept`, and a condition that
    interval arithmetic shows on all of the box is dropped.
    """
    if not implied:
        return function
    region = Region({**function.box, **function.parameters}, (), function.symbols)
    facts = {}
    for k in implied:
        written = comparisons(function.where[k].written) or []
        needs = (need for t, _ in written for _, need in conditions(defined(t, region)))
        if written and all(need.region.signs(need.term) <= need.signs for need in needs):
            facts[k] = [(tidy(term), signs) for term, signs in written]
            narrowed = region.assuming(facts[k])
            if not narrowed.facts and all(narrowed.box[name] == region.box[name] for name in kept):
                region = narrowed
    where = (
        condition
        for k, condition in enumerate(function.where)
        if not facts.get(k) or not all(region.signs(term) <= signs for term, signs in facts[k])
    )
    box, parameters = (
        {n: region.box[n] for n in part} for part in (function.box, function.parameters)
    )
    return replace(function, box=box, parameters=parameters, where=tuple(where))


def _factors(term: Term) -> Iterator[Term]:
    for factor in term.args if term.op == "mul" else ():
        yield from _factors(factor)
    if term.op != "mul":
        yield term


def with_closed_ends(function: Function, unranged: Collection[str]) -> Function:
    """u·log u, and u·log(u/v), are 0 where an end that the user closed lets u be 0."""
    if not any(sub.op == "log" for sub in walk(function.formula.written)):
        return function
    region = function.region
    free = {name for name in unranged if region.box.get(name, REALS) == REALS}

    def reaches_zero(u: Term) -> bool:
        every = any(
            f.op == "sup" and f.args[1] is -tidy(u) and s == NONPOSITIVE for f, s in region.facts
        )
        return every or (not u.names & free and region.signs(tidy(u)) == {0, 1})

    def continued(u: Term, logarithm: Term) -> Term | None:
        inner = list(_factors(logarithm.args[0]))
        whole = tidy(logarithm.args[0]) is tidy(u)
        inverse = next((f for f in inner if f.args == (u, MINUS_ONE) and f.op == "pow"), None)
        if not (whole or inverse or u in inner) or not reaches_zero(u):
            return None
        if whole:
            return node("xlogx", (u,))
        inner.remove(inverse or u)
        rest = times(*inner)
        if inverse:
            return minus(times(u, log(rest)), node("xlogx", (u,)))
        is_quotient = rest.op == "pow" and rest.args[1] is MINUS_ONE
        return minus(
            node("xlogx", (u,)), times(u, log(rest.args[0] if is_quotient else raised(rest, -1)))
        )

    def change(term: Term, _: int) -> Term | None:
        if term.op == "if" and not term.indexed and comparisons(term) is None:
            return term  # The user has guarded it.
        factors = list(_factors(term)) if term.op == "mul" else []
        for logarithm in (factor for factor in factors if factor.op == "log"):
            for u in (factor for factor in factors if factor.names and factor is not logarithm):
                if new := continued(u, logarithm):
                    factors.remove(u)
                    factors[factors.index(logarithm)] = new
                    return under_binders(times(*factors), change, simplify=False)
        return None

    written = under_binders(function.formula.written, change, simplify=False)
    return replace(function, formula=replace(function.formula, written=written))
