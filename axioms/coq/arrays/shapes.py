"""The rules for what a term with arrays does along a segment."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from axioms.atoms.written import opposite, plus, times
from axioms.coq.arrays.goals import SHAPES, Step, composition, follow, follows
from axioms.coq.arrays.scalars import Scalar, about, at_places, parts
from axioms.coq.arrays.scope import Scope, Symbol, range_text
from axioms.coq.arrays.terms import OPERATIONS, body_at
from axioms.coq.terms import RELATIONS, Declined, compared, negated
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Along, Convex, Quasiconvex, Rising, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.rules.arrays.reduction import freed
from axioms.kernel.signs import NONZERO
from axioms.kernel.terms import NOUGHT, Term, var


def straight(scope: Scope, term: Term) -> str:
    """The proof that a term which is affine as written is affine."""
    args, w = term.args, scope.weight
    if not term.names & scope.moving:
        return f"(straight_fixed {w} {scope(term)})"
    if term.op == "var" and (motion := scope.symbols[term.value].motion):
        return motion
    if term.op == "entry":
        places = " ".join(map(scope.whole, args[1:]))
        return f"({scope.symbols[args[0].value.name].motion} {places})"
    if term.op == "sum":
        index, name = scope.new_index(NOUGHT), scope.script.name("i")
        each = straight(scope.with_index(index, name), body_at(term, index))
        return f"(straight_sum {w} {scope.whole(args[0])} (fun {name} : nat => {each}))"
    if term.op == "add":
        proof = straight(scope, args[0])
        for arg in args[1:]:
            proof = f"(straight_plus {w} {proof} {straight(scope, arg)})"
        return proof
    if term.op == "if" and not args[0].names & scope.moving:
        sides = " ".join(map(scope, compared(args[0]) or (args[0], NOUGHT)))
        branches = " ".join(straight(scope, arg) for arg in args[1:])
        return f"(straight_choose {w} {RELATIONS[term.value]} {sides} {branches})"
    moving = [k for k, arg in enumerate(args) if arg.names & scope.moving]
    if term.op != "mul" or len(moving) > 1:
        raise Declined("A term is affine only once it is simplified.")
    proof, before = straight(scope, args[moving[0]]), args[: moving[0]]
    if negated(term):
        return f"(straight_opp {w} {proof})"
    if before:
        proof = f"(straight_left {w} ({' * '.join(map(scope, before))}) {proof})"
    for arg in args[moving[0] + 1 :]:
        proof = f"(straight_right {w} {scope(arg)} {proof})"
    return proof


@follows("affine", Convex)
def affine(step: Step) -> None:
    scope = step.scope
    proof = straight(scope, step.term)
    scope.write(f"generalize (affine_chord {scope.weight} {proof}). exact (fun H => H).")


def _joins(step: Step, operation: str) -> str:
    """The lemma that an operation keeps the goal's shape."""
    name, *weight = step.shape.strip("()").split()
    return f"({' '.join([f'{name}_{operation}', *weight])})"


@follows("termwise", *SHAPES)
def termwise(step: Step) -> None:
    scope, whole = step.scope, step.term
    index, terms = step.index(length := whole.args[0]), scope.notation.function(whole)
    lemma = _joins(step, OPERATIONS[whole.op])
    scope.apply("termwise", lemma, scope.whole(length), scope.anywhere(terms), scope.long(length))
    follow(scope.opened(index), body_at(whole, index), step.guide.children[0])


@follows("combine", Convex)
@follows("larger", Quasiconvex)
def combine(step: Step) -> None:
    scope, args, guides = step.scope, step.term.args, step.guide.children
    if step.term.op == "mul":
        weight, part = (Step(scope, step.term, guide).goal.term for guide in guides)
        step.becomes(times(weight, part))
        scope.apply("chord_times", scope.weight, scope(weight), scope.path(part), holes=2)
        follow(scope.at_any_point(), weight, guides[0])
        follow(scope, part, guides[1])
        return
    lemma = _joins(step, "Rplus" if step.term.op == "add" else "Rmax")
    for k in range(len(args) - 1, 0, -1):
        scope.apply(lemma, scope.path(plus(*args[:k])), scope.path(args[k]), holes=2)
    for arg, guide in zip(args, guides, strict=True):
        follow(scope, arg, guide)


@follows("from_convex", Quasiconvex)
def from_convex(step: Step) -> None:
    step.scope.apply("chord_ends", step.scope.weight, step.scope.path(step.term))
    step.by(step.guide.children[0])


@follows("whole_box", Convex, Quasiconvex)
@follows("jointly", Convex)
def unchanged(step: Step, *_: object) -> None:
    """What holds on more segments holds on this one."""
    step.by(step.guide.children[-1])


def scalar_of(
    scope: Scope, term: Term, moving: frozenset[str], names: dict[Term, Term], facts: list[Term]
) -> tuple[Scalar, list[Term]]:
    """The scalar goal on a convex region, and its parts that move, which lead."""
    given = [fact for fact in scope.facts if fact[0] in facts] + about(scope, term)
    flat = [
        (fact, signs)
        for fact, signs in given
        if is_affine(fact, moving) and not (signs == NONZERO and fact.names & moving)
    ]
    movers = [part for part in parts(term, *(fact for fact, _ in flat)) if part.names & moving]
    movers.sort(key=lambda part: str(names.get(part, part).value))  # As the scalar exporter does.
    return Scalar(scope, term, flat, names, movers), movers


def listed(scope: Scope, scalar: Scalar, movers: list[Term]) -> tuple[str, str]:
    """The parts that move, as functions of the point, and the others."""
    paths = "; ".join(map(scope.path, movers))
    return f"[{paths}]", f"[{'; '.join(map(scope, scalar.parts[len(movers) :]))}]"


@follows("abstract", *SHAPES)
def abstract(step: Step, kept: tuple[int, ...]) -> None:
    scope, goal, guide = step.scope, step.goal, step.guide.children[-1]
    assert isinstance(goal, Along)
    names, facts = freed(step.term, goal.region, kept)[2], [goal.region.facts[k][0] for k in kept]
    scalar, movers = scalar_of(scope, step.term, goal.moving | scope.moving, names, facts)
    moving = frozenset(scalar.names[mover] for mover in movers)
    paths, rest = listed(scope, scalar, movers)
    if not movers:
        scope.write("apply Rle_refl." if isinstance(goal, Rising) else "unmoved.")
        return
    if isinstance(goal, Rising):
        claim = "ConvexSet [0%nat] {0} /\\ Rising 0 false {0} {1}"
        lemma = scalar.lemma(claim, guide, Rising, moving, False)
        motion = scope.symbols[goal.variable].motion
        scope.apply("rising_at", lemma, scope.path(movers[0]), rest, motion)
    else:
        numbers = f"(seq 0 {len(movers)})"
        claim = f"ConvexSet {numbers} {{0}} /\\ {type(goal).__name__} {numbers} {{0}} {{1}}"
        lemma = scalar.lemma(claim, guide, type(goal), moving)
        scope.apply(
            "shape_at", lemma, scope.weight, paths, rest, "eq_refl", all_straight(scope, movers)
        )
    inner = scope.at_any_point()
    scope.write(f"exact {scalar.satisfied(inner)}.")


def all_straight(scope: Scope, terms: list[Term]) -> str:
    proofs = "".join(f"(Forall_cons {scope.path(term)} {straight(scope, term)} " for term in terms)
    return f"{proofs}(Forall_nil (On (straight {scope.weight}))){')' * len(terms)}"


def _moving(scope: Scope, name: str) -> Scope:
    """Coq's goal is for every path z in the variable's range that moves in some way."""
    moved, motion, ranged = map(scope.script.name, "zHH")
    scope.write(f"intros {moved} {motion} {ranged}.")
    place, interval = scope.point, scope.symbols[name].range
    return scope.having(
        name, Symbol(f"{moved} {place}", interval, f"({ranged} {place})", motion), moves=True
    )


def _taken_out(
    scope: Scope,
    lemma: str,
    outer: Term,
    name: str,
    up: bool,
    inner: Callable[[], None],
    rises: Derivation,
) -> None:
    """Apply a lemma for a monotone function of the term for which a variable stands. `inner` shows
    that term's shape. The lemma's last premise is the goal that is left."""
    symbol = scope.symbols[name]
    function = scope.anywhere(scope.having(name, Symbol("z"))(outer), "z")
    arguments = range_text(symbol.range), function, scope.path(var(name))
    scope.apply(lemma, str(up).lower(), *arguments, scope.anywhere(symbol.ranged), holes=3)
    inner()
    fixed = replace(scope.at_any_point(), moving=frozenset(), on_segment=True)
    fixed.point = scope.script.name("p")
    follow(_moving(fixed, name), outer if up else opposite(outer), rises)


def nonaffine(
    scope: Scope, outer: Term, name: str, up: bool, inner: Callable[[], None], rises: Derivation
) -> Scope:
    """The goal that is left is the outer term's convexity, with the variable moving freely."""
    _taken_out(scope, f"chord_compose {scope.weight}", outer, name, up, inner, rises)
    return _moving(scope, name)


def _turned(scope: Scope, term: Term, side: int, guide: Derivation) -> Callable[[], None]:
    return lambda: follow(scope, term if side > 0 else opposite(term), guide)


@follows("compose", Convex)
def compose(
    step: Step,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    curvature_signs: tuple[int, ...],
) -> None:
    given = dict(zip(names, zip(inners, ranges, strict=True), strict=True))
    scope, guides = composition(step, outer, given, step.guides(Sign)), step.guides(*SHAPES)
    for name, inner, curvature_sign in zip(names, inners, curvature_signs, strict=True):
        if curvature_sign:
            own = _turned(step.scope, inner, curvature_sign, next(guides))
            scope = nonaffine(scope, outer, name, curvature_sign > 0, own, next(guides))
        else:
            scope.symbols[name] = replace(scope.symbols[name], motion=straight(step.scope, inner))
    follow(scope, outer, next(guides))


@follows("monotone_of", Quasiconvex)
def monotone_of(
    step: Step, outer: Term, name: str, inner: Term, interval: Interval, curvature_sign: int
) -> None:
    scope = composition(step, outer, {name: (inner, interval)}, step.guides(Sign))
    first, *guides = step.guides(*SHAPES)
    if curvature_sign:
        own = _turned(step.scope, inner, curvature_sign, guides[0])
        _taken_out(scope, "ends_compose", outer, name, curvature_sign > 0, own, first)
        scope.write("easy.")
    else:
        scope.symbols[name] = replace(scope.symbols[name], motion=straight(step.scope, inner))
        follow(scope, outer, first)


@follows("chain", Rising)
def chain(
    step: Step,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    directions: tuple[int, ...],
) -> None:
    given = dict(zip(names, zip(inners, ranges, strict=True), strict=True))
    scope, guides = composition(step, outer, given, step.guides(Sign)), step.guides(Rising)
    for name, inner, direction in zip(names, inners, directions, strict=True):
        rises = next(guides)
        if direction == 1 and inner.op == "entry" and inner.args[0].op == "array":
            own = _entry_rises(step.scope, inner)
        else:
            own = _turned(step.scope, inner, direction, next(guides))
        _taken_out(scope, "rising_compose", outer, name, direction > 0, own, rises)
        value, ranged = map(scope.script.name, "zH")
        scope.write(f"intros {value} {ranged}.")
        scope = scope.having(name, Symbol(value, scope.symbols[name].range, ranged))
    scope.write("apply Rle_refl.")


def _entry_rises(scope: Scope, entry: Term) -> Callable[[], None]:
    def prove() -> None:
        name = entry.args[0].value.name
        if name not in scope.moving:
            scope.write("apply Rle_refl.")
            return
        proof = at_places(scope.copy(), scope.symbols[name].motion, entry)
        scope.write(f"exact ({scope.anywhere(proof)} First).")

    return prove
