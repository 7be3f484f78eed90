"""Goals that the scalar exporter closes, with a variable for each sum and entry."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from flint import fmpq

from axioms.atoms.written import minus
from axioms.coq.arrays.scope import Scope, range_text
from axioms.coq.arrays.terms import FOLDS, OPERATIONS, body_at, ends, swapped
from axioms.coq.proofs.task import Context, Task
from axioms.coq.script import Script
from axioms.coq.terms import RELATIONS, Declined, Fact, bounds, lowered
from axioms.kernel import arrays, regions
from axioms.kernel.arrays import STRUCTURES
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import About, Sign
from axioms.kernel.intervals import (
    INFINITY,
    MINUS_INFINITY,
    REALS,
    Interval,
    meet,
    with_signs,
)
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of, variables_for
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, ZERO, Signs
from axioms.kernel.terms import INDEXED, NOUGHT, ONE, Term, is_integer, tidy, walk

_FINEST = 1024  # An end with a larger denominator is a rounded one, which Coq may not reach.


def parts(*terms: Term) -> list[Term]:
    """The variables, sums and entries of which the terms are scalar functions."""
    found = (sub for term in terms for sub in walk(term, lambda sub: sub.op not in INDEXED))
    return list(dict.fromkeys(sub for sub in found if sub.op in INDEXED or sub.op == "var"))


def about(scope: Scope, term: Term) -> list[regions.Fact]:
    """The facts that speak of nothing but the term's parts."""
    own = set(parts(term))
    return [fact for fact in scope.facts if set(parts(fact[0])) <= own]


class Scalar:
    """A term and some facts with a variable for each part, and the box that those stay in.

    The `first` parts lead. If `needed` is given, only those sums and entries get a range.
    """

    def __init__(
        self,
        scope: Scope,
        term: Term,
        facts: Iterable[regions.Fact] = (),
        names: Mapping[Term, Term] | None = None,
        first: Sequence[Term] = (),
        needed: Iterable[Term] | None = None,
    ) -> None:
        self.scope, self.known = scope, [f for f in dict.fromkeys(facts) if f in scope.facts]
        self.parts = parts(*first, term, *(fact for fact, _ in self.known))
        names = dict(names or {})
        others = (part for part in self.parts if part.op != "var" and part not in names)
        names |= variables_for(others, [*scope.symbols, *(v.value for v in names.values())])
        self.names = {part: str(names.get(part, part).value) for part in self.parts}
        ranged = set(self.parts if needed is None else needed)
        self.box = {
            name: range_of(scope, part) if part in ranged or part.op == "var" else REALS
            for part, name in self.names.items()
        }
        self.term = swapped(term, names)
        self.facts = [(swapped(fact, names), signs) for fact, signs in self.known]

    @property
    def region(self) -> Region:
        return Region(self.box).assuming((tidy(term), signs) for term, signs in self.facts)

    def lemma(
        self,
        claim: str,
        guide: Derivation | None,
        kind: type[About],
        *fields: Any,
        prove: Callable[[Task], None] | None = None,
    ) -> str:
        """The name of the lemma that `claim` states of the region {0} and the term {1}."""
        script, term = self.scope.script, lowered(self.term)
        key = claim, term, repr(self.box), tuple(self.facts)
        if key not in script.lemmas:
            own, name = Script(self.box), script.name("L")
            facts = [Fact(lowered(fact), signs) for fact, signs in self.facts]
            ranges = [fact for each in self.box.items() for fact in bounds(*each)]
            own.write(f"assert ({name} : {claim}). {{{{", [*ranges, *facts], term)
            if kind is not Sign:
                own.write("split; [apply polyhedron; checked |].")
            # The guide's box may have more variables, of which this lemma says nothing.
            spare = dict.fromkeys(guide.goal.region.box if guide else (), REALS)
            context = Context(own, spare | self.box)
            for fact in facts:
                context.note(fact, context.assumed)
            task = Task.of(context, kind, term, *fields)
            task.tidy_up()
            prove(task) if prove else task.prove(guide)
            own.write("}}")
            script.libraries |= own.libraries
            script.lemmas[key] = name, own
        return script.lemmas[key][0]

    def satisfied(self, scope: Scope) -> str:
        """The proof that the parts lie in the region. It may first add claims to the scope."""
        proofs = []
        for part, name in self.names.items():
            if sides := ends(self.box[name]):
                proof, text = ranged(scope, part, self.box[name]), range_text(self.box[name])
                proofs += [
                    f"(ranged_nth {text} {k} {scope(part)} {proof})" for k in range(len(sides))
                ]
        proofs += [scope.facts[fact] for fact in self.known]
        return "".join(f"(conj {proof} " for proof in proofs) + "I" + ")" * len(proofs)

    def close(self, lemma: str, signs: Signs, guide: Derivation | None = None) -> None:
        name = self.lemma(f"Sign {RELATIONS[signs]} {{0}} {{1}}", guide, Sign, signs)
        values = "; ".join(map(self.scope, self.parts))
        self.scope.write(f"exact ({lemma} {name} [{values}] {self.satisfied(self.scope)}).")


def scalar_sign(scope: Scope, term: Term, signs: Signs) -> None:
    """Close the goal that a term has a sign."""
    Scalar(scope, term, about(scope, term)).close("sign_at", signs)


def comparison(scope: Scope, left: Term, signs: Signs, right: Term) -> Scalar:
    """An identity needs no range for what is only added and multiplied."""
    gap = minus(left, right)
    calls = [sub for sub in walk(gap, _is_polynomial) if not _is_polynomial(sub)]
    needed = atoms_of(*(call for call in calls if call.op not in INDEXED))
    return Scalar(scope, gap, about(scope, gap), needed=needed if signs == ZERO else None)


def compares(scope: Scope, left: Term, signs: Signs, right: Term) -> None:
    """Close the goal that two terms stand in this relation."""
    comparison(scope, left, signs, right).close("compared_at", signs)


def _is_polynomial(term: Term) -> bool:
    is_power = term.op == "pow" and is_integer(term.args[1]) and term.args[1].value >= 0
    return is_power or term.op in ("add", "mul")


def _is_own(place: Term, length: Term) -> bool:
    """Whether the place is an index into this very axis, or an entry of a map to it."""
    source = place.args[0] if place.op == "entry" else place
    return source.op in ("index", "map") and tidy(source.args[-1]) is tidy(length)


def _guards(scope: Scope) -> list[Term]:
    """The whole numbers that are known to be ≥ 0."""
    known = (term for term, signs in scope.facts if signs == NONNEGATIVE and arrays.is_whole(term))
    return [term for term in known if all(part.op in ("size", "index") for part in parts(term))]


def is_placed(scope: Scope, place: Term, length: Term) -> bool:
    """Whether a place is on an axis, by one guard or bound on each side."""
    if _is_own(place, length):
        return True
    if any(part.op not in ("size", "index") for part in parts(place)):
        return False
    known = [NOUGHT, *_guards(scope), *(tidy(k.args[0]) - k for k in parts(place) if k.args)]
    gaps = tidy(place) - ONE, tidy(length) - tidy(place)
    return all(
        any(Region({}, (), (gap - k).symbols).signs(gap - k) <= NONNEGATIVE for k in known)
        for gap in gaps
    )


def placed(scope: Scope, place: Term, length: Term) -> str:
    """The proof that a place is on an axis."""
    if not is_placed(scope, place, length):
        raise Declined("The Coq library cannot tell that an entry is within its array.")
    if _is_own(place, length):
        proof = scope.symbols[(place.args[0] if place.op == "entry" else place).value.name].ranged
        return at_places(scope, proof, place) if place.op == "entry" else proof
    if (place, length) not in scope.shown:
        name, _ = scope.claim(f"(1 <= {scope.whole(place)} <= {scope.whole(length)})%nat")
        for guard in _guards(scope):
            fact = guard, NONNEGATIVE
            scope.write(f"in_integers ({scope.facts[fact]} : {scope.holds(*fact)}).")
        scope.write("lia.")
        scope.shown[place, length] = name
    return scope.shown[place, length]


def counted(scope: Scope, *terms: Term) -> list[regions.Fact]:
    """Add the facts that no index among the terms' parts is beyond its axis."""
    facts = [(tidy(k.args[0]) - k, NONNEGATIVE) for k in atoms_of(*terms) if k.op == "index"]
    for fact in facts:
        scope.facts[fact] = f"(ltac:(whole) : {scope.holds(*fact)})"
    return facts


def at_places(scope: Scope, proof: str, entry: Term) -> str:
    """What is known of each entry of an array is known of this one."""
    pairs = zip(entry.args[1:], arrays.shape(entry.args[0]), strict=True)
    return f"({proof} {' '.join(f'{scope.whole(p)} {placed(scope, p, n)}' for p, n in pairs)})"


def structured(scope: Scope, matrix: Term, structure: str) -> str:
    """The proof that a matrix has a structure, from that of its own."""
    if not (proof := scope.symbols[matrix.value.name].structure):
        raise Declined("The Coq library cannot confirm that data is symmetric or definite.")
    for _ in range(STRUCTURES.index(structure), STRUCTURES.index(matrix.value.structure)):
        proof = f"(proj1 {proof})"
    return proof


def whole_range(size: Term) -> Interval:
    low, high, low_open, high_open = size.value.range
    first = fmpq(low.floor() + 1 if low_open else low.ceil())
    if not isinstance(high, fmpq):
        return Interval(first, INFINITY, False, True)
    return Interval(first, fmpq(high.ceil() - 1 if high_open else high.floor()))


def range_of(scope: Scope, part: Term) -> Interval:
    """A range that `ranged` can prove."""
    if part.op == "var":
        return scope.symbols[part.value].range
    if part.op == "entry" and part.args[0].op == "array":
        pairs = zip(part.args[1:], part.args[0].args, strict=True)
        is_inside = all(is_placed(scope, *pair) for pair in pairs)
        return scope.symbols[part.args[0].value.name].range if is_inside else REALS
    if part.op not in FOLDS:
        scope(part)  # It declines what has no notation.
        return whole_range(part) if part.op == "size" else arrays.COUNTING
    index = scope.new_index(part.args[0])
    inner, body = scope.with_index(index, "i"), body_at(part, index)
    scalar = Scalar(inner, body, about(inner, body))
    each = scalar.region.enclose(tidy(scalar.term)) or REALS
    found = with_signs(each.signs) if part.op != "prod" or each.signs <= NONNEGATIVE else REALS
    for end, half, side in (
        (each.low, Interval(each.low, INFINITY, each.low_open, True), NONNEGATIVE),
        (each.high, Interval(MINUS_INFINITY, each.high, True, each.high_open), NONPOSITIVE),
    ):
        kept = part.op == "sup" or (part.op == "sum" and half.signs <= side)
        if kept and isinstance(end, fmpq) and end.q <= _FINEST:
            found = meet(found, half)
    return found


def ranged(scope: Scope, part: Term, interval: Interval) -> str:
    """The proof that a part is in its range."""
    if part.op == "var":
        return scope.symbols[part.value].ranged
    if part.op == "entry" and part.args[0].op == "array":
        return at_places(scope, scope.symbols[part.args[0].value.name].ranged, part)
    if (part, interval) not in scope.shown:
        name, inner = scope.claim(f"ranged {range_text(interval)} {scope(part)}")
        if part.op in FOLDS:
            length = part.args[0]
            scope.apply(kept(scope, part, interval, length), scope.long(length))
            index = scope.new_index(length)
            stays(inner.opened(index), body_at(part, index), interval)
        else:
            if part.op == "entry":
                scope.write(f"pose proof {placed(inner, part, part.args[0].args[1])}.")
            scope.write("counting.")
        scope.shown[part, interval] = name
    return scope.shown[part, interval]


def kept(scope: Scope, binder: Term, interval: Interval, count: Term) -> str:
    """The lemma that the fold of the first few terms is in a range if each term is."""
    operation = OPERATIONS.get(binder.op, OPERATIONS["sum"])
    what = f"{operation} (ranged {range_text(interval)}) {scope.whole(count)} {scope.terms(binder)}"
    return f"kept {what} ltac:(keeping)"


def stays(
    scope: Scope,
    term: Term,
    interval: Interval,
    prove: Callable[[Scope, Term, Signs], None] = scalar_sign,
) -> None:
    """Close the goal that a term is in a range."""
    scope.apply("by_bounds", range_text(interval), scope(term))
    for signs, level in ends(interval):
        scope.write("split; [easy | split].")
        prove(scope.copy(), minus(term, level), signs)
    scope.write("exact I.")
