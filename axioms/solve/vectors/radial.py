"""A function of the distance from a centre, plus a linear one, is least along one ray."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from axioms.kernel.arrays import at
from axioms.kernel.calculus import derivative
from axioms.kernel.checker import Step
from axioms.kernel.goals import Sequent, Sign
from axioms.kernel.intervals import REALS, with_signs
from axioms.kernel.logic import Compare, Domain, Exists
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of, freed, in_variables
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.statements.answers import ALONG, INFINITE, is_infinite
from axioms.kernel.sums import normal
from axioms.kernel.terms import (
    HALF,
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    mul,
    node,
    replace,
    substitute,
    tidy,
    var,
)
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import facts, forms
from axioms.prover.state import Proof, Search, Stuck
from axioms.solve.cases import Case, Undecided, Unsolved, Values, explore
from axioms.solve.limits import growth
from axioms.solve.optima import FAR
from axioms.solve.simplifying import simplified
from axioms.solve.tactics import Tactics, exactly, with_step
from axioms.solve.vectors.problems import Problem, Solution
from axioms.solve.vectors.trees import leaves

_RADIUS, _LENGTH, _U, _W = "#r", "#ρ", "#u", "#w"


def _with_length(term: Term, total: Term, name: str) -> Term:
    """With a variable ≥ 0 for the root of a sum."""
    return replace(forms.put(term, {total: var(name) ** 2}), {apply("abs", var(name)): var(name)})


class _Radial:
    """x = centre + u, and the linear part is −scale·(way·u). Each is an entry of an array."""

    def __init__(self, problem: Problem, centre: Term, way: Term, scale: Term) -> None:
        self.problem, self.centre, self.way, self.scale = problem, centre, way, scale
        self.tactics: Tactics | None = None  # For the radius, if no sum or entry is a parameter.
        self.offset = problem.entry - centre
        self.squares, self.length, self.mixed = (
            problem.over("sum", t) for t in (self.offset**2, way**2, self.offset * way)
        )

    def _in_three_sums(self, total: Term) -> Term:
        """A sum of a quadratic form in u and the way, by the sums of their products."""
        problem, each = self.problem, total
        for place in problem.places:
            if each.op != "sum" or each.args[0] is not place.args[0]:
                return total
            each = at(each, place)
        plain = forms.Plain(
            node("add", (each, self.way, self.centre, problem.entry)), problem.region
        )
        term, way = (in_variables(t, plain.variables) for t in (each, self.way))
        own = {v.value for atom, v in plain.variables.items() if set(problem.places) & atom.symbols}
        term = substitute(
            term,
            {
                plain.variables[problem.entry].value: in_variables(self.centre, plain.variables)
                + var(_U)
            },
        )
        for name, slope, offset in scalar_forms.solutions(way):
            if name in own and slope.op == "num":
                term = substitute(term, {name: (var(_W) - offset) / slope})
                break
        if (slopes := [forms.slope(term, name) for name in (_U, _W)]) and None in slopes:
            return total
        u, w = (derivative(term, name) for name in (_U, _W))
        weights = [derivative(u, _U) / 2, derivative(w, _W) / 2, derivative(u, _W)]
        if any(weight.names & {*own, _U, _W} for weight in weights):
            return total
        sums = (self.squares, self.length, self.mixed)
        form = substitute(term, dict.fromkeys((_U, _W), 0)) + var(_U) * substitute(
            u, {_U: 0, _W: 0}
        )
        form += var(_W) * substitute(w, {_U: 0, _W: 0})
        if _U in form.names:
            return total
        rest = (
            NOUGHT
            if form is NOUGHT
            else problem.over("sum", plain.back(substitute(form, {_W: way})))
        )
        return add(normal(rest), *(plain.back(c) * t for c, t in zip(weights, sums, strict=True)))

    def collected(self, term: Term) -> Term:
        known = (self.squares, self.length, self.mixed)
        return forms.put(
            term, {t: self._in_three_sums(t) for t in atoms_of(term) if t not in known}
        )

    def sign(self, search: Search, goal: Sign) -> Proof:
        """Cauchy–Schwarz is all that ties the three sums."""
        steps: list[Step] = []
        for total in atoms_of(goal.term):
            if (
                total not in (self.squares, self.length, self.mixed)
                and (new := self._in_three_sums(total)) is not total
            ):
                steps.append(("rewrite", total, new))
        proof, known = facts.after(search, goal, steps)
        plain = forms.Plain(known.term, known.region)
        if self.mixed in plain.variables and (weight := plain.slope(self.mixed)):
            # The worst case is that of equality, where u lies along the way.
            product = self.squares**HALF * self.length**HALF
            worst, gap = forms.put(known.term, {self.mixed: product}), product - self.mixed
            both = node("add", (worst, node("mul", (-weight, gap))))
            steps = [
                ("lemmas", (gap, -weight, worst), (NONNEGATIVE,) * 3),
                ("rewrite", known.term, both),
            ]
            for part in (-weight, worst):
                need = Sign(part, known.region, NONNEGATIVE)
                search.remember(need, self._in_lengths(search, need))
            return proof + search.chain(known, steps)
        return proof + self._in_lengths(search, known)

    def _in_lengths(self, search: Search, goal: Sign) -> Proof:
        attempts = [
            partial(
                search.by, goal, "abstract", facts.relevant(goal), last=partial(exactly, search)
            )
        ]
        if self.tactics and self.squares in atoms_of(goal.term) and not goal.region.facts:
            attempts.insert(0, partial(self._on_the_ray, search, goal, self.tactics))
        return search.first(goal, attempts, 0.9)

    def _on_the_ray(self, search: Search, goal: Sign, tactics: Tactics) -> Proof:
        """With a variable for each length, this is the question that was solved."""
        term, steps = goal.term, list[Step]()
        for name, total in ((_RADIUS, self.squares), (_LENGTH, self.length)):
            term = _with_length(term, total, name)
            steps.append(("generalise", term, name, total**HALF, with_signs(NONNEGATIVE)))
        proof, goal = facts.after(search, goal, steps)
        return proof + search.by(goal, "abstract", (), last=partial(tactics.prove, search))

    def far(self, search: Search, goal: Sequent) -> Proof:
        claim = goal.proposition
        assert isinstance(claim, Exists) and isinstance(claim.body, Compare)
        path = self.problem.over("table", self.centre + self.way * var(ALONG))
        term = self.collected(-replace(claim.body.term, {self.problem.x: path}))
        along = goal.region.extended({ALONG: with_signs(POSITIVE)})
        plain, box, variables = freed(term, along, tuple(range(len(along.facts))))
        back = {variable.value: atom for atom, variable in variables.items()}
        with suppress(Unsolved, Undecided):
            case = Case(Region({n: i for n, i in box.box.items() if n != ALONG}, box.facts))
            found = growth(case, case.resolved(plain, FAR))
            step = (
                "approach",
                ALONG,
                (path,),
                substitute(found.scale, back),
                substitute(found.form, back),
            )
            return with_step(
                search,
                goal,
                step,
                partial(Solution(self.problem, NOUGHT, None, self.sign).prove, search),
            )
        raise Stuck(goal)


def _centre(problem: Problem, total: Term) -> Term | None:
    """c, if this is the sum of (x − c)²."""
    found = problem.by_entry(total)
    quadratic = found and problem.as_quadratic(found[0])
    if not quadratic or quadratic[0] is not ONE * 2:
        return None
    centre = -quadratic[1] / 2
    return centre if problem.over("sum", (problem.entry - centre) ** 2) is total else None


def _drawn_out(problem: Problem, slope: Term) -> tuple[Term, Term]:
    """(a, w) with slope = a·w, where a > 0 is the same for each entry."""
    plain, box, variables = freed(slope, problem.region, ())
    back = {variable.value: atom for atom, variable in variables.items()}
    factors = (substitute(t**k, back) for t, k in scalar_forms.factored(plain, box))
    common = mul(
        *(
            t
            for t in factors
            if t.symbols.isdisjoint(problem.places) and 0 not in problem.region.signs(t)
        )
    )
    scale = common * min(problem.region.signs(common))
    return scale, substitute(
        scalar_forms.expanded(plain / in_variables(scale, variables), box), back
    )


def solve(problem: Problem) -> Solution | None:
    term, conditions = problem.term, problem.domain.conditions
    nowhere_affine = (
        t for t in problem.moving(term) if not forms.linear_in(term, [t], problem.region)
    )
    totals = {*nowhere_affine, *(t for c, _ in conditions for t in problem.moving(c))}
    if len(totals) != 1 or problem.x.value.range != REALS:
        return None
    (total,), radius = totals, var(_RADIUS)
    centre = _centre(problem, total)
    apart = problem.by_entry(_with_length(term, total, _RADIUS))
    quadratic = apart and problem.as_quadratic(apart[0])
    if (
        centre is None
        or not apart
        or not quadratic
        or not quadratic[0].symbols.isdisjoint(problem.places)
    ):
        return None
    q, w, c = quadratic
    slope, start = -(w + q * centre), c + w * centre + q * centre**2 / 2
    scale, way = _drawn_out(problem, slope) if slope is not NOUGHT else (ONE, NOUGHT)
    radial = _Radial(problem, centre, way, scale)
    rest = NOUGHT if start is NOUGHT else problem.over("sum", start)
    parts = [apart[1], q * radius**2 / 2 - scale * var(_LENGTH) * radius]
    parts += [_with_length(condition, total, _RADIUS) for condition, _ in conditions]
    lengths = {_LENGTH: with_signs(NONNEGATIVE if way is not NOUGHT else ZERO)}
    region = problem.context.extended({_RADIUS: with_signs(NONNEGATIVE), **lengths})
    _, box, variables = freed(node("add", tuple(parts)), region, tuple(range(len(region.facts))))
    f, tilt, *cuts = (in_variables(part, variables) for part in parts)
    cut = tuple((t, signs) for t, (_, signs) in zip(cuts, conditions, strict=True))
    tactics = Tactics(f, Domain(((_RADIUS, box.box[_RADIUS]),), cut), tilt)
    radial.tactics = None if variables else tactics
    names = sorted(box.box.keys() - {_RADIUS}, key=lambda name: name == _LENGTH)
    context, kinds = Region({name: box.box[name] for name in names}, box.facts), set[bool]()

    def value(case: Case) -> Values:
        found = tactics.optimum(case)
        kinds.update([] if is_infinite(found.value) else [found.attained])
        return (found.value,)

    def stretch(case: Case) -> Values:
        found = tactics.optimum(case)
        return (
            simplified(case, found.place[_RADIUS] / var(_LENGTH)) if found.attained else INFINITE,
        )

    back = {v.value: atom for atom, v in variables.items()} | {_LENGTH: radial.length**HALF}
    (lowest,), factor = explore(value, context), NOUGHT
    if way is not NOUGHT:
        (tree,) = explore(stretch, context.assume(var(_LENGTH), POSITIVE))
        factor = leaves(tree, lambda k: None if k is INFINITE else k) or NOUGHT
        if not Case(context.assume(var(_LENGTH), ZERO)).agree(factor, factor):
            factor = node("if", (var(_LENGTH), factor, NOUGHT), POSITIVE)
    else:
        back[_LENGTH] = NOUGHT
    point = problem.over("table", centre + way * tidy(substitute(factor, back)))
    total_value = leaves(substitute(lowest, back), lambda v: v if is_infinite(v) else v + rest)
    assert total_value is not None
    return Solution(
        problem, total_value, None if False in kinds else point, radial.sign, (), radial.far
    )
