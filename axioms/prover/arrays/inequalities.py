"""Signs of terms with sums: gather facts about the sums, until a scalar goal is enough."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from flint import fmpq

from axioms.kernel.arrays import at
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import NONNEGATIVE, NONZERO, ZERO, flipped
from axioms.kernel.sums import normal
from axioms.kernel.terms import (
    BRANCHES,
    INDEXED,
    NOUGHT,
    Term,
    sides,
    walk,
)
from axioms.prover.arrays import (
    adding,
    classical,
    constants,
    facts,
    forms,
    induction,
    matrices,
    rewriting,
)
from axioms.prover.arrays.classical import Lemmas
from axioms.prover.arrays.facts import after, as_scalar
from axioms.prover.arrays.hunting import vanishes
from axioms.prover.arrays.samples import seems, signs_seen
from axioms.prover.signs.tactics import by_cases
from axioms.prover.state import Attempt, Proof, Search, Stuck


def prove_sign(search: Search, goal: Sign) -> Proof:
    term, region = goal.term, goal.region
    if region.signs(term) <= goal.signs:
        return [("enclose", 64)]
    if rewriting.count_of_entries(goal) == 0 and any(sub.op == "list" for sub in walk(term)):
        return search.by(goal, "written_out")  # A witness.
    if goal.signs == ZERO or (0 in goal.signs and signs_seen(term, region) == ZERO):
        with suppress(Stuck):
            return search.by(goal, "identity")
    if matrices.is_numeric(term):
        return matrices.computed(search, goal)
    search.burn(3, goal)
    if not seems(term, region, goal.signs) or (0 not in goal.signs and vanishes(term, region)):
        raise Stuck(goal)
    return search.first(goal, _attempts(search, goal), share=0.8)


def _attempts(search: Search, goal: Sign) -> Iterator[Attempt]:
    term, region = goal.term, goal.region
    for instance in facts.instances(region, term):
        if instance.term is term and instance.signs <= goal.signs:
            yield partial(facts.by_instance, search, goal, instance)
    if term.op in ("sum", "sup") and goal.signs != NONZERO:
        inner, place = opened(region, term.args[0])
        if seems(at(term, place), inner, goal.signs):
            yield partial(search.by, goal, "termwise")
    # A divisor is shown not to be 0 by the first conditions, which the later ones obscure.
    earlier = region.with_facts(region.facts[:-1])
    if term.op == "sum" and 0 not in goal.signs and earlier.facts and not vanishes(term, earlier):
        yield partial(search.by, goal, "forget", tuple(range(len(earlier.facts))))
    yield from (partial(search.chain, goal, steps) for steps in constants.through_a_norm(goal))
    yield from rewriting.preparations(search, goal)
    yield from matrices.for_sign(search, goal, partial(_from_facts, search))
    yield partial(_from_facts, search, goal)
    with suppress(TooLarge):
        if (plain := normal(term)) is not term:
            yield partial(
                search.by, goal, "rewrite", term, plain, last=partial(_from_facts, search)
            )
    yield from _by_cases(search, goal)
    if goal.signs == ZERO and not adding.depth(region):
        yield partial(search.by, goal, "lemmas", (term, term), (NONNEGATIVE, flipped(NONNEGATIVE)))
    yield partial(induction.for_sign, search, goal)
    yield from rewriting.last_resorts(search, goal)


def _by_cases(search: Search, goal: Sign) -> Iterator[Attempt]:
    """Take apart an absolute value or a maximum of two that has a sum in it."""
    for sub in reversed(walk(goal.term, lambda sub: sub.op not in INDEXED)):
        if sub.op in BRANCHES and any(atom.op == "sum" for atom in atoms_of(sides(sub)[0])):
            yield partial(by_cases, search, goal, sides(sub)[0])
            return


def _from_facts(search: Search, goal: Sign) -> Proof:
    proof, known = facts.informed(search, goal)
    more, known = _with_maxima(search, known)

    def attempt(lemmas: Lemmas) -> Proof:
        steps, last = after(search, known, lemmas)
        is_evident = last.region.signs(last.term) <= last.signs
        return steps + (search.prove(last) if is_evident else as_scalar(search, last))

    attempts = (partial(attempt, lemmas) for lemmas in chain([()], _lemmas(search, known)))
    if more:
        attempts = chain(attempts, _by_cases(search, known))  # type: ignore[assignment]
    return proof + more + search.first(known, attempts, share=0.5)


def _lemmas(search: Search, goal: Sign) -> Iterator[Lemmas]:
    yield from adding.with_a_multiplier(search, goal)
    yield from adding.termwise(search, goal, tangents=False)
    yield from classical.cauchy_schwarz(goal)
    yield from classical.hoelder(goal)
    yield from classical.minkowski(goal)
    yield from adding.without_a_square(search, goal)
    yield from adding.termwise(search, goal, tangents=True)
    yield from _multiples(search, goal)
    yield from classical.jensen(search, goal)
    yield from classical.terms_below_sums(goal)
    yield from adding.weighted_conditions(search, goal)
    yield from _stronger(goal)


def _with_maxima(search: Search, goal: Sign) -> tuple[Proof, Sign]:
    """A maximum that the claim bounds from above is attained somewhere. Any other is at least its
    term at each place that is spoken of."""
    proof, done = Proof(), set[Term]()
    for _ in range(2):
        for whole in (a for a in atoms_of(goal.term) if a.op == "sup" and a not in done):
            if _hinders(goal, whole):
                done.add(whole)
                more, goal = after(search, goal, [("attained", whole)])
                one = whole - goal.region.facts[-1][0]
                last, goal = after(search, goal, [("rewrite", whole, one)])
                proof += more + last
    for whole in (atom for atom in atoms_of(goal.term) if atom.op == "sup"):
        for place in facts.places_for(whole, goal.term):
            with suppress(Stuck):
                more, goal = after(search, goal, [("one_term", whole, place)])
                proof += more
    return proof, goal


def _hinders(goal: Sign, atom: Term) -> bool:
    """Whether the claim gets harder as the atom grows."""
    change = forms.put(goal.term, {atom: atom + fmpq(1, 64)}) - goal.term
    seen = signs_seen(change, goal.region.whole) - ZERO
    return len(goal.signs - ZERO) == 1 and seen == flipped(goal.signs - ZERO)


def _stronger(goal: Sign) -> Iterator[Lemmas]:
    """A claim that is easier to add up and implies this one: with one term for a maximum of sums,
    or with the bars of an absolute value inside its sum."""
    term, region = goal.term, goal.region
    for whole in (atom for atom in atoms_of(term) if atom.op == "sup" and adding.sums_in(atom)):
        for place in facts.places_for(whole, term):
            if seems(other := forms.put(term, {whole: at(whole, place)}), region, goal.signs):
                yield [("lemmas", (other,), (goal.signs,))]
    if (other := forms.inside_bars(term)) not in (term, NOUGHT) and seems(
        other, region, goal.signs
    ):
        yield [("lemmas", (term - other, other), (goal.signs | ZERO, goal.signs))]


def _multiples(search: Search, goal: Sign) -> Iterator[Lemmas]:
    """A sum is known through the facts' sums if it is linear in them, as a softmax's is."""
    for whole in atoms_of(goal.term):
        with suppress(TooLarge):
            if whole.op == "sum" and normal(whole) is not whole:
                yield [("lemmas", (whole - normal(whole),), (ZERO,))]
