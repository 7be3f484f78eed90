"""A sum over the entries is least where each of its terms is."""

from __future__ import annotations

from functools import partial
from typing import Any

from axioms.kernel.arrays import shape
from axioms.kernel.goals import Sequent, Sign
from axioms.kernel.logic import Domain
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.arrays.reduction import atoms_of, freed, in_variables
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, flipped
from axioms.kernel.statements.answers import BOUND, INFINITE, OTHER, SLACK, is_infinite
from axioms.kernel.terms import NOUGHT, ONE, Term, apply, mul, node, replace, substitute, tidy, var
from axioms.printing.answers import possible
from axioms.prover.arrays import facts, forms
from axioms.prover.state import Proof, Search, Stuck
from axioms.solve.cases import Case, Values, explore
from axioms.solve.tactics import Tactics, exactly
from axioms.solve.vectors.problems import Problem, Solution, by_one_entry, unless
from axioms.solve.vectors.trees import leaves


class _Separable:
    def __init__(self, problem: Problem, f: Term, tilt: Term, conditions: list[Fact]) -> None:
        self.problem, self.f, self.tilt, self.conditions = problem, f, tilt, conditions
        region = problem.region.uncut(frozenset({problem.x.value.name}))
        everything = node("add", (problem.entry, f, tilt, *dict(conditions)))
        _, box, variables = freed(everything, region, tuple(range(len(region.facts))))
        tactics, self.kinds = self._scalar(variables, problem.entry), set[bool]()
        # The answer's own array comes last, so that the cases are told by it.
        own = {variables[t].value for t in atoms_of(tilt) if t is not problem.entry}
        names = sorted(box.box.keys() - tactics.moving, key=lambda name: name in own)
        context = Region({name: box.box[name] for name in names}, box.facts)

        def value(case: Case) -> Values:
            found = tactics.optimum(case)
            self.kinds.update([] if is_infinite(found.value) else [found.attained])
            return (found.value,)

        def point(case: Case) -> Values:
            found = tactics.optimum(case)
            return tuple(found.place.values()) if found.attained else (INFINITE,)

        back = {variable.value: atom for atom, variable in variables.items()}
        self.value, self.point = (
            substitute(explore(each, context)[0], back) for each in (value, point)
        )

    def _scalar(self, variables: dict[Term, Term], entry: Term) -> Tactics:
        """The tactics for one term, with these variables for its atoms."""

        def plain(term: Term) -> Term:
            return in_variables(replace(term, {self.problem.entry: entry}), variables)

        name = variables.get(entry, entry).value
        conditions = tuple((plain(term), signs) for term, signs in self.conditions)
        domain = Domain(((name, self.problem.x.value.range),), conditions)
        return Tactics(plain(self.f), domain, plain(self.tilt))

    def sign(self, search: Search, goal: Sign) -> Proof:
        """Write the term as one sum, and bound each of its terms as a function of one number."""
        problem, each, places = self.problem, goal.term, self.problem.places
        if not goal.region.names.isdisjoint(place.value.name for place in places):
            raise Stuck(goal)
        for place in places:
            sums = forms.sums_by_length(each).get(place.args[0], [])
            sums.sort(key=lambda total: problem.x not in total.symbols)
            if not (weights := forms.linear_in(each, sums, problem.region)):
                raise Stuck(goal)
            each = forms.each_of(weights, place, forms.put(each, dict.fromkeys(weights, NOUGHT)))
        whole = problem.over("sum", each)
        steps = [("rewrite", goal.term, whole)] * (whole is not goal.term) + [("termwise",)] * len(
            places
        )
        proof, inner = facts.after(search, goal, steps)
        more, inner = facts.informed(search, inner)
        plain = (
            k
            for k, (fact, _) in enumerate(inner.region.facts)
            if not problem.moving(fact) or problem.moving(fact) == [problem.entry]
        )
        kept = tuple(k for k in plain if k in facts.relevant(inner))
        variables = freed(inner.term, inner.region, kept)[2]
        last = exactly
        if (
            problem.entry in variables
            and set(atoms_of(self.f, self.tilt, *dict(self.conditions))) <= variables.keys()
        ):
            last = self._scalar(variables, problem.entry).prove
        return proof + more + search.by(inner, "abstract", kept, last=partial(last, search))

    def entrywise(self, search: Search, goal: Sequent, rest: Term) -> Proof:
        """Each entry comes within its share of the slack, or one of them passes the whole bound."""
        problem, z = self.problem, var(OTHER)
        each = replace(self.f + self.tilt, {problem.entry: z})
        if SLACK in goal.region.box:
            share = var(SLACK) / mul(*shape(problem.x))
            target = leaves(self.value, lambda v: NOUGHT if is_infinite(v) else v + share)
            closing: Any = self._with(self.sign, search)
        else:
            usual = leaves(self.value, lambda v: NOUGHT if is_infinite(v) else v + 1) or NOUGHT
            falls = leaves(self.value, lambda v: ONE if is_infinite(v) else NOUGHT) or ONE
            depth = var(BOUND) + apply("abs", problem.over("sum", usual) + rest)
            target = usual - falls * depth
            count = problem.over("sum", falls)
            total = problem.over("sum", usual) + rest + var(BOUND) - count * depth
            closing = partial(self._one_falls, search, count, total)
        assert target is not None
        step = ("entrywise", OTHER, problem.over("table", each - target))
        *needs, sums, scalar = search.apply(goal, *step)
        variables = freed(
            each - target,
            problem.region.extended({OTHER: problem.x.value.range, **goal.region.box}),
            (),
        )[2]
        proof = [step, *(s for need in needs for s in search.prove(need)), *closing(sums)]
        return proof + self._scalar(variables, z).prove(search, scalar)

    def _with(self, tactic: Any, search: Search) -> Any:
        return lambda goal: search.first(
            goal, [partial(tactic, search, goal), partial(search.prove, goal)], 0.9
        )

    def _one_falls(self, search: Search, count: Term, total: Term, goal: Sign) -> Proof:
        """The `total` is what the term comes to, in the `count` of the entries that fall."""
        some = Sign(count - 1, goal.region, NONNEGATIVE)
        search.remember(some, self._with(by_one_entry, search)(some))
        steps = [("rewrite", goal.term, total), ("lemmas", (some.term,), (some.signs,))]
        proof, known = facts.after(search, goal, steps)
        return proof + search.by(known, "abstract", (len(known.region.facts) - 1,))


def solve(problem: Problem) -> Solution | None:
    f, tilt = problem.by_entry(problem.f), problem.by_entry(problem.tilt)
    if f is None or tilt is None:
        return None
    conditions: list[Fact] = []
    for condition in problem.domain.conditions:
        alone = problem.region.with_facts([condition])
        found = next(facts.instances(alone, problem.entry), None)
        if found is None or problem.moving(found.term) != [problem.entry]:
            return None
        conditions.append((found.term, found.signs))
    parts, rest = _Separable(problem, f[0], tilt[0], conditions), f[1] + tilt[1]
    guards = []
    for path, (value,) in possible(parts.value):
        if is_infinite(value):
            guard, signs = path[-1] if path else (ONE, POSITIVE)
            side = 1 if 1 in signs else -1
            guards.append(
                (problem.over("sup", guard * side), signs if side > 0 else flipped(signs))
            )
    finite = leaves(parts.value, lambda value: None if is_infinite(value) else value * problem.side)
    if finite is None:
        value = -INFINITE
    else:
        value = unless(
            guards,
            (NOUGHT if finite is NOUGHT else problem.over("sum", tidy(finite)) * problem.side)
            + rest,
        )
    point = leaves(parts.point, lambda at: None if at is INFINITE else at)
    table = problem.over("table", tidy(point)) if point and False not in parts.kinds else None
    return Solution(problem, value, table, parts.sign, (), partial(parts.entrywise, rest=rest))
