"""Why a term has the sign that an enclosure shows, in steps that one can check by hand."""

from __future__ import annotations

from dataclasses import dataclass, field

from flint import fmpq

from axioms.kernel.calculus import is_affine
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.intervals import Infinity, Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs, flipped
from axioms.kernel.terms import ONE, Term, add, base_and_exponent, coefficient, tidy, walk
from axioms.printing import numbers
from axioms.printing.parts import factors_of, length
from axioms.printing.typeset import RELATION
from axioms.prose.layout import listed
from axioms.prose.pen import Pen
from axioms.prose.steps import ratio
from axioms.prose.terms.forms import alternatives, oriented

_MOST_FACTS = 6
_FAMILIAR = ("exp", "log", "sin", "cos", "sinh", "cosh", "tanh", "erf")
_SQUARES, _EXPONENTIALS = "squares are never negative", "exponentials are positive"


def _assumed(term: Term, region: Region) -> Signs:
    """The signs that the region's facts give a multiple of this very term."""
    signs = ANY
    for fact, known in region.facts:
        if fact.names == term.names and (c := ratio(fact, term)):
            signs &= known if c > 0 else flipped(known)
    return signs


def signs_of(term: Term, region: Region) -> Signs:
    return region.signs(term) & _assumed(term, region)


def _has_side(signs: Signs) -> bool:
    return signs <= NONNEGATIVE or signs <= NONPOSITIVE


def _is_linear(term: Term) -> bool:
    return is_affine(term, term.names) and all(t.names or not t.args for t in walk(term))


def _is_elementary(term: Term) -> bool:
    """Whether one can bound it at a glance: it has no special function, and only linear sums."""
    special = any(t.op in FUNCTIONS and t.op not in _FAMILIAR for t in walk(term))
    linear = all(t.op != "add" or _is_linear(t) for t in walk(term))
    return length(term) < 30 and linear and not special


@dataclass(frozen=True)
class Bound:
    term: Term
    signs: Signs  # Those of the term less the number.
    number: fmpq


@dataclass
class Grounds:
    """`facts` are signs that one sees from the ranges or was told. `bounds` are those of the
    addends of a sum. What is `enclosed` needs a machine."""

    region: Region
    facts: dict[Term, Signs] = field(default_factory=dict)
    bounds: dict[Term, list[Bound]] = field(default_factory=dict)
    enclosed: dict[Term, Signs] = field(default_factory=dict)
    remarks: dict[str, None] = field(default_factory=dict)

    def add(self, term: Term, strict: bool) -> None:
        """Account for the term's sign, and if `strict` for its not being 0."""
        signs = signs_of(term, self.region)
        base, k = base_and_exponent(term)
        if term.op in ("num", "pi") or (not term.names and term.op in ("log", "pow", "exp")):
            return
        if (
            term.op == "var"
            or term.op in ("size", "index", "entry", "det")
            or _assumed(term, self.region)
            <= (signs | (ZERO - signs if not strict else signs))
            != ANY
        ):
            self.facts[term] = signs
        elif term.op in ("sum", "sup", "prod"):
            self._terms(term, signs, strict)
        elif term.op == "mul":
            nought = [t for t in term.args if signs_of(t, self.region) == ZERO]
            for factor in nought[:1] or term.args:
                self.add(factor, strict)
        elif term.op == "exp" or (term.op == "pow" and base is term and not term.args[0].names):
            self.remarks[_EXPONENTIALS] = None
        elif term.op == "abs" or (term.op == "pow" and (k.q > 1 or k.p % 2 == 0)):
            if signs == ZERO or (strict and k > 0):
                self.add(term.args[0], True)
            elif term.op == "pow" and k.q == 1 and not strict:
                self.remarks[_SQUARES] = None
        elif term.op == "pow":
            self.add(term.args[0], strict)
        elif term.op == "add":
            self._sum(term, signs, strict)
        elif (
            term.op == "max"
            and not strict
            and any(signs_of(t, self.region) == ZERO for t in term.args)
        ):
            return
        elif self._is_odd(term, signs):
            self.remarks[f"{term.op} has the sign of its argument"] = None
            self.add(term.args[0], strict)
        elif term.op in ("log", "max", "cosh", "sin", "cos") and _is_elementary(term):
            self.facts[term] = signs
        else:
            self.enclosed[term] = signs

    def _terms(self, term: Term, signs: Signs, strict: bool) -> None:
        """The reader knows the ranges of the entries, which a sum's sign follows from."""
        each = Grounds(self.region)
        each.add(term.args[1], strict)
        if each.enclosed or each.bounds or not _has_side(signs_of(term.args[1], self.region)):
            self.enclosed[term] = signs
        elif each.facts:
            self.facts[term] = signs
        else:
            self.remarks |= each.remarks

    def _is_odd(self, term: Term, signs: Signs) -> bool:
        odd = term.op in FUNCTIONS and FUNCTIONS[term.op].odd and term.op != "sin"
        return odd and signs_of(term.args[0], self.region) == signs

    def _sum(self, term: Term, signs: Signs, strict: bool) -> None:
        linear = [addend for addend in term.args if _is_linear(addend)]
        others = [addend for addend in term.args if addend not in linear]
        for addends in (term.args, [*others, add(*linear)] if others else ()):
            parts = {addend: signs_of(addend, self.region) for addend in addends}
            sure = [addend for addend, own in parts.items() if 0 not in own]
            if (
                parts
                and _has_side(frozenset[int]().union(*parts.values()))
                and (sure or not strict)
            ):
                keystone = min(sure, key=length) if strict else None
                for addend in parts:
                    self.add(addend, addend is keystone)
                return
        (scale, first), (offset, last) = map(coefficient, (tidy(term.args[0]), term.args[-1]))
        if not others:
            self.facts[term] = signs
        elif (len(term.args), first.op, last, offset) == (2, "exp", ONE, -scale):
            self.bounds[term] = [Bound(first, signs if scale > 0 else flipped(signs), fmpq(1))]
        elif bounds := self._termwise(term, signs, strict):
            self.bounds[term] = bounds
        else:
            self.enclosed[term] = signs

    def _termwise(self, term: Term, signs: Signs, strict: bool) -> list[Bound]:
        """A bound on each addend, if each is a simple number and together they give the sign."""
        if not _has_side(signs) or signs == ZERO or len(term.args) > 4:
            return []
        side, total, found = 1 if signs <= NONNEGATIVE else -1, fmpq(0), []
        for scale, rest in (coefficient(tidy(addend)) for addend in term.args):
            upper = scale * side < 0
            enclosure = self.region.enclose(rest)
            if not enclosure or isinstance(end := enclosure[upper], Infinity):
                return []
            if not numbers.is_simple(end) or not _is_elementary(rest):
                return []
            total += scale * side * end
            own = frozenset({-1 if upper else 1, *[0] * (not enclosure[2 + upper])})
            found += [Bound(rest, own, end)] * (rest is not ONE)
        sharp = any(0 not in bound.signs for bound in found)
        return found if total > 0 or (total == 0 and (sharp or not strict)) else []


def grounds(term: Term, signs: Signs, region: Region) -> Grounds:
    found = Grounds(region)
    found.add(term, 0 not in signs)
    return found


def clearest(terms: list[Term], signs: Signs, region: Region) -> Term:
    """Of these equal terms and their factored forms, the one whose sign is easiest to see."""

    def cost(form: Term) -> float:
        why = grounds(form, signs, region)
        factored = form.op != "add" and all(length(t) < 60 for t in factors_of(form))
        return (
            length(form) * (0.7 if factored else 1) + 60 * len(why.enclosed) + 6 * len(why.bounds)
        )

    forms = [oriented(term, region) for term in terms[1:]]
    # Factoring again is slow, and rarely shortens a long form that the search has factored.
    if not forms or length(forms[-1]) < 160:
        forms = [*alternatives(terms[0], region), *forms]
    return min((f for f in forms if signs_of(f, region) <= signs), key=cost, default=terms[-1])


def outer_bound(enclosure: Interval | None, signs: Signs) -> str | None:
    """ "≥ 0.125": the end of an enclosure that is nearer to 0, rounded toward 0, if it is not 0."""
    upper = signs <= NONPOSITIVE
    end = enclosure[upper] if enclosure else 0
    if isinstance(end, Infinity) or not (end < 0 if upper else end > 0):
        return None
    return f"{'≥≤'[upper]} {numbers.bound(end, up=upper)}"


def _fact(pen: Pen, term: Term, signs: Signs) -> str:
    if (name := pen.name_of(term)).is_function:
        return f"${name} {pen.relation(name, signs)}$"
    return f"${pen.reduced(term)} {RELATION[signs]} 0$"


def because(pen: Pen, term: Term, signs: Signs, label: str = "") -> str:
    """ ", since …", to follow the claim that the term, which is called `label`, has the signs."""
    why = grounds(term, signs, pen.region)
    if term in why.enclosed:
        bound = outer_bound(pen.region.enclose(term), signs)
        return (
            f", since interval arithmetic gives ${label} {bound}$" if label and bound else _MACHINE
        )
    facts = {t: own for t, own in why.facts.items() if own in RELATION and not ratio(t, term)}
    positive = [t for t, own in facts.items() if t.op == "var" and own == POSITIVE]
    letters = ", ".join(map(pen, sorted(positive, key=str)))
    parts = [f"${letters} > 0$"] * bool(positive)
    parts += [_fact(pen, t, own) for t, own in facts.items() if t not in positive]
    for sum_, bounds in why.bounds.items():
        each = [f"${pen(b.term)} {RELATION[b.signs]} {pen(b.number)}$" for b in bounds]
        if sum_ is term or len(bounds) == 1:
            parts += each
        else:
            parts.append(f"{_fact(pen, sum_, signs_of(sum_, pen.region))} (as {listed(each)})")
    if len(parts) > _MOST_FACTS or len(why.enclosed) > 2 or ANY in why.enclosed.values():
        return _MACHINE
    parts += [remark for remark in why.remarks if pen.once(remark)]
    machine = []
    for part, own in why.enclosed.items():
        part /= pen.idiom.content(part)
        bound = outer_bound(pen.region.enclose(part), own)
        machine.append(f"${pen(part)} {bound}$" if bound else _fact(pen, part, own))
    parts += [f"interval arithmetic gives {listed(machine)}"] * bool(machine)
    return f", since {listed(dict.fromkeys(parts))}" if parts else ""


_MACHINE = ", by interval arithmetic"
