"""Deciding whether a property holds just where a given condition on its parameters does."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from axioms.kernel import clock
from axioms.kernel.checker import check
from axioms.kernel.logic import Or
from axioms.kernel.regions import Region
from axioms.kernel.signs import POSITIVE
from axioms.kernel.statements.answers import When, cases
from axioms.kernel.terms import HALF, ONE, Term, node, num, substitute, var
from axioms.prover.guesses.numeric import Samples
from axioms.prover.outcomes import Outcome
from axioms.prover.state import Proof, Search, Stuck
from axioms.solve.cases import Case
from axioms.solve.numbers import as_float
from axioms.solve.ranges import Finder
from axioms.solve.solving import FAILURES, proof_of, reason_for
from axioms.solve.tactics import with_step


def decide_ranges(claim: When, seconds: float, search: Search) -> Outcome:
    """Whether the property holds just where a user's condition does."""
    try:
        with clock.limit(seconds):
            premises = proof_of(search, claim.premises(), Search.prove)
            finder, truth = Finder(claim, search), HALF
            with suppress(*FAILURES), clock.limit(seconds / 2):
                truth = (finder.in_cases() if claim.asked[1:] else finder.in_ranges())[0].verdict
            with suppress(*FAILURES), clock.limit(clock.remaining() / 2):
                steps = proof_of(search, [claim.denial()], partial(_against, finder, truth), 2)
                return Outcome(claim, check(claim, False, premises + steps))
            steps = proof_of(search, claim.claims(), finder.prove)
            return Outcome(claim, check(claim, True, premises + steps))
    except FAILURES as error:
        stuck = error if isinstance(error, Stuck) else None
        return Outcome(claim, None, stuck, reason_for(error, seconds))


def _against(finder: Finder, truth: Term, search: Search, goal: Any) -> Proof:
    """Values of the parameters at which the claimed verdict is not the true one."""
    claimed, exact = finder.question.verdict, Case(Region({}))
    each = partial(_against, finder, truth, search)
    if isinstance(goal.proposition, Or):
        steps = (("choose", index) for index in range(len(goal.proposition.parts)))
        return search.first(
            goal, (partial(with_step, search, goal, step, each) for step in steps), 0.9
        )
    domain = goal.proposition.domain
    region = domain.within(goal.region)
    gap = node("add", (claimed, -truth))
    samples = Samples(region, gap)
    places = [
        {n: num(v) for n, v in p.items()} for p in samples.simplest_with(gap**2 - HALF, POSITIVE)
    ]
    if not finder.question.asked[1:]:
        ends = [-t + var(finder.name) for facts, _ in cases(claimed, truth) for t, _ in facts]
        marks = sorted({t for t in ends if not t.names}, key=as_float)
        places += [{finder.name: at} for at in (*marks, *((a + b) / 2 for a, b in pairwise(marks)))]
    wrong = (p for p in places if exact.resolved(substitute(gap, p)) in (ONE, -ONE))
    witnesses = (("witness", tuple(place[name] for name in domain.variables)) for place in wrong)
    return search.first(
        goal, (partial(with_step, search, goal, step, search.prove) for step in witnesses)
    )
