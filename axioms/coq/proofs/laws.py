"""Equations that write each function value in a term in the atoms of the kernel's normal form.

The kernel's `Algebra` says what each value comes to. A law of the library then proves it, from
identities between smaller terms.
"""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.proofs.task import Task
from axioms.coq.terms import (
    TWO,
    Declined,
    Fact,
    call,
    is_arithmetic,
    lowered,
    need,
    negated,
    raised,
)
from axioms.kernel.algebra import GENERATORS, Algebra, Polynomial, Ratio
from axioms.kernel.goals import Sign
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.spread import Spread
from axioms.kernel.terms import HALF, NOUGHT, ONE, PI, Term, node, num, walk

_MOST_POWER = 16  # A root of higher degree is compared by logarithms.
_QUARTER = times(PI, raised(TWO, -1))
# The value is π over this.
_ANGLES = {("asin", ONE): 2, ("asin", HALF): 6, ("atan", ONE): 4}
Call = tuple[object, ...]  # A lemma's name, then its arguments.


def _logarithm(term: Term) -> tuple[Term, list[Fact]]:
    """The library's `logarithm`: that of a product of powers, and what must be positive."""
    if term.op == "mul" and not negated(term):
        logarithms, needs = zip(*map(_logarithm, term.args), strict=True)
        return plus(*logarithms), [fact for some in needs for fact in some]
    if term.op == "pow":
        base, exponent = term.args
        whole = is_arithmetic(term)
        inner, facts = _logarithm(base) if whole else (call("log", base), [Fact(base, POSITIVE)])
        return times(exponent, inner), facts
    return (term.args[0], []) if term.op == "exp" else (call("log", term), [Fact(term, POSITIVE)])


def _unfolded(term: Term) -> Term | None:
    """The library's `unfolded`, for a function value."""
    first = term.args[0]
    match term.op:
        case "max":
            return times(HALF, plus(plus(*term.args), call("abs", minus(*term.args))))
        case "abs":
            return raised(raised(first, 2), HALF.value)
        case "xlogx":
            return times(first, call("log", first))
        case "asin" | "atan" if (term.op, first) in _ANGLES:
            return times(PI, raised(num(_ANGLES[term.op, first]), -1))
        case "sin" | "cos" | "asin" | "atan" | "erf" if inner := negated(first):
            return call("cos", inner) if term.op == "cos" else opposite(call(term.op, inner))
        case "sin" | "cos" if first is _QUARTER:
            return ONE if term.op == "sin" else NOUGHT
        case "sin" | "cos" if first.op == "add" and len(first.args) == 2:
            (sa, sb), (ca, cb) = ([call(f, arg) for arg in first.args] for f in ("sin", "cos"))
            if term.op == "sin":
                return plus(times(sa, cb), times(ca, sb))
            return minus(times(ca, cb), times(sa, sb))
    return None


class Equations(Algebra):
    """Without `laws` only values at equal arguments are identified, which is often enough."""

    def __init__(self, task: Task, laws: bool) -> None:
        super().__init__(task.context.region)
        self.task, self.script, self.laws = task, task.script, laws
        self.used: dict[Term, None] = {}
        self.settled: dict[Term, bool] = {}  # False while its equation is being proved.

    def cancels(self, term: Term) -> bool:
        """If the term cancels, close the goal that it is 0."""
        if not self.of(term).top.is_zero():
            return False
        self._prepare([term])
        self._close()
        return True

    def _convert(self, term: Term) -> Ratio:
        if (
            self.laws
            and term.op == "pow"
            and (root := term.args[0]).op == "pow"
            and is_arithmetic(term)
            and not is_arithmetic(root)
        ):
            # As the kernel has it, with no root left in the denominator.
            return self._power(
                self._known[root.args[0]], root.args[1].value * term.args[1].value, False
            )
        if self.laws and (at := self._angle(term)):
            return self._scale(self._atom(PI, PI), at / abs(at) / _ANGLES[term.op, num(abs(at))])
        if self.laws or is_arithmetic(term):
            return super()._convert(term)
        whole = not term.args or term.op == "if"
        return self._atom(
            term if whole else (term.op, str([self._known[a] for a in term.args])), term
        )

    def _angle(self, term: Term) -> fmpq | None:
        """The argument of an inverse circular function, if its value there is a known part of π."""
        if term.op in ("asin", "atan"):
            top, bottom = self._known[term.args[0]]
            if top.is_constant() and bottom.is_one() and not top.is_zero():
                at: fmpq = top.leading_coefficient()
                return at if (term.op, num(abs(at))) in _ANGLES else None
        return None

    def _close(self) -> None:
        self.script.apply("identity", list(self.used), checks=1)

    def _prepare(self, terms: Iterable[Term]) -> None:
        """Give Coq what it needs to bring these terms to normal form."""
        for sub in (sub for term in terms for sub in walk(term, is_arithmetic)):
            if is_arithmetic(sub):
                if (divisor := need(sub)) and divisor.term.op != "num":
                    self.task.have(divisor)
            elif sub not in self.settled:
                self.settled[sub] = False
                self._settle(sub)
                self.settled[sub] = True
            elif not self.settled[sub]:
                raise Declined("An identity's steps lead in a circle.")

    def _equation(self, left: Term, right: Term, law: Call, checks: int, *premises: Term) -> None:
        """Add left = right by a law, whose last premises say that these terms are 0."""
        self._prepare(premises)
        if not all(self.of(premise).top.is_zero() for premise in premises):
            raise Declined("An identity needs a law that the Coq library lacks.")
        self._prepare([right])
        self.script.apply("have", left, ZERO, right)
        self.script.apply(*law, checks=checks)  # type: ignore[arg-type]
        for _ in premises:
            self._close()

    def _own(self, index: int) -> Term:
        """The atom, written so that no simplifier has changed its operation."""
        if index in self.roots:
            base, degree = self.roots[index]
            return raised(lowered(self.expansion(base)), fmpq(1, degree))
        return lowered(self.atoms[index])

    def _polynomial(self, p: Polynomial) -> Term:
        """In the atoms alone."""
        return plus(
            *(
                times(num(c), *(raised(self._own(i), int(k)) for i, k in enumerate(powers) if k))
                for powers, c in p.terms()
            )
        )

    def _single(self, p: Polynomial) -> Term | None:
        return next((self._own(i) for i in list(self.atoms) if GENERATORS[i] == p), None)

    def _factored(self, value: Ratio, positive: bool) -> Term:
        """A value ≥ 0 as a product of powers of terms that are each ≥ 0."""
        if value.top.is_zero():
            return self._polynomial(value.top)
        parts = self._parts(value, positive)
        return times(*(raised(self._single(p) or lowered(self.term(p)), k) for p, k in parts))

    def _settle(self, term: Term) -> None:
        value = self.of(term)
        atom = self._single(value.top) if value.bottom.is_one() else None
        mirrored = self._single(-value.top) if value.bottom.is_one() else None
        exact = self.region.enclose(term)
        if atom is term:
            self.used[term] = None
            if self.laws:
                self._relate(term)
        elif atom and atom.op == "max":
            self._equation(term, atom, ("congruent_max",), 0, *map(minus, term.args, atom.args))
        elif atom and self._parallel(term, atom):
            self._congruent(term, atom.args[0])
        elif term.args and term.args[0].op == "num" and exact and exact.is_point:
            self._equation(term, num(exact.low), ("enclosure", []), 1)
        elif value.top.is_zero() and term.op != "log" and self.of(term.args[0]).top.is_zero():
            self._congruent(term, NOUGHT)
        elif self.laws and (at := self._angle(term)):
            self._congruent(term, num(at) if at > 0 else opposite(num(-at)), unless_same=True)
        elif mirrored and term.op in ("asin", "atan", "erf"):
            self._congruent(term, opposite(mirrored.args[0]), unless_same=True)
        elif term.op in ("sin", "cos"):
            turn = self.of(_QUARTER).top
            angle = self.of(term.args[0])
            quarters = int((2 * angle.top[turn.monoms()[0]]).floor()) * angle.bottom.is_one()
            if abs(quarters) > _MOST_POWER:
                raise Declined("An identity needs a law that the Coq library lacks.")
            angles = self._combination("sin", Ratio(angle.top - turn * quarters, angle.bottom))
            steps = [*((lowered(self._argument(u)), k) for u, k in angles), (_QUARTER, quarters)]
            first, *rest = [
                u if k > 0 else opposite(u) for u, k in steps for _ in range(abs(k))
            ] or [term]
            for step in rest:
                first = plus(first, step)
            self._congruent(term, first, unless_same=True)
        elif term.op == "log":
            product = self._factored(self.of(term.args[0]), True)
            logarithm, positive = _logarithm(product)
            self.task.have_all(positive)
            right = self._polynomial(value.top)
            right = times(right, raised(self._polynomial(value.bottom), -1))
            premises = minus(term.args[0], product), minus(logarithm, right)
            self._equation(term, right, ("log_of", product), 1, *premises)
        elif term.op in ("exp", "pow"):
            self._power_law(term, value)
        elif term.args and (plainer := _unfolded(term)):
            self._equation(term, plainer, ("unfolding",), 1)
        else:
            raise Declined("An identity needs a law that the Coq library lacks.")

    def _parallel(self, term: Term, other: Term) -> bool:
        """Whether both are the same function of equal arguments."""
        same = (
            term.op == other.op and term.args[1:] == other.args[1:] and term.op not in ("if", "max")
        )
        return same and self.of(minus(term.args[0], other.args[0])).top.is_zero()

    def _congruent(self, term: Term, argument: Term, *, unless_same: bool = False) -> None:
        if unless_same and argument is term.args[0] and (right := _unfolded(term)):
            self._equation(term, right, ("unfolding",), 1)
        else:
            other = node(term.op, (argument, *term.args[1:]))
            self._equation(term, other, ("congruent",), 0, minus(term.args[0], argument))

    def _power_law(self, term: Term, value: Ratio) -> None:
        base, n = term.args[0], term.args[-1].value
        if term.op == "pow" and max(n.p, n.q) <= _MOST_POWER:
            product = self._factored(value, self._positive(base))
            self.task.have_all([Fact(base, NONNEGATIVE), Fact(product, NONNEGATIVE)])
            premise = minus(raised(product, int(n.q)), raised(base, int(n.p)))
            self._equation(term, product, ("by_powers",), 1, premise)
            return
        product = self._factored(value, True)
        (left, some), (right, more) = _logarithm(term), _logarithm(product)
        self.task.have_all(some + more)
        self._equation(term, product, ("by_logarithms",), 1, minus(left, right))

    def _nonnegative(self, term: Term) -> None:
        """Show a term ≥ 0. Its sign may be plain only in a form that was met, such as a square."""
        value, task = self.of(term), self.task
        if not task.evident(term, NONNEGATIVE):
            for form in [met for met, own in self._known.items() if own == value]:
                if task.evident(form, NONNEGATIVE):
                    self.script.apply("have_sign", term, NONNEGATIVE)
                    (shown := task.sub(Sign, term, NONNEGATIVE)).become(form)
                    shown.prove()
                    task.context.note(Fact(term, NONNEGATIVE), task.context.shown)
                    break
        task.have(Fact(term, NONNEGATIVE))

    def _relate(self, atom: Term) -> None:
        """Add the relation, if any, by which powers of an atom are reduced."""
        self.settled[atom] = True
        if atom.op == "pow" and (n := atom.args[1].value).p == 1 and n.q <= _MOST_POWER:
            self._nonnegative(atom.args[0])
            self._equation(raised(atom, int(n.q)), atom.args[0], ("root_raised",), 1)
        elif atom.op == "lambertw":
            self._prepare([power := call("exp", atom)])
            if power not in self.used or not self.of(atom.args[0]).bottom.is_one():
                raise Declined("An identity needs a law that the Coq library lacks.")
            for each in (atom, power):  # Coq finds a product of atoms only if they are neighbours.
                self.used[each] = self.used.pop(each)
            self.task.have_all(filter(None, [need(atom)]))
            self._equation(raised(times(atom, power), 1), atom.args[0], ("lambert",), 1)
        elif atom.op == "cos":
            rest = minus(ONE, raised(call("sin", atom.args[0]), 2))
            self._equation(raised(atom, 2), rest, ("unfolding",), 1)


class SpreadEquations(Equations, Spread):
    """The same, in the atoms of the kernel's second normal form."""
