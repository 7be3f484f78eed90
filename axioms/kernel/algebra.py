"""Terms as rational functions of atoms, so that identities become polynomial arithmetic.

An atom is a variable or a term such as exp(u). The invariant: at every point of the region where
a term is defined, its atoms are defined, its denominator is not 0, and the quotient is its value.
Missing an identity only loses a proof.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.terms import INDEXED, PI, Term, add, apply, mul, num, walk

Polynomial = Any  # An fmpq_mpoly.
ATOMS = 64
_RING = fmpq_mpoly_ctx.get(("a", ATOMS), "lex")
GENERATORS = _RING.gens()
_1 = _RING.constant(1)
# Single calls into FLINT cannot be interrupted, so their inputs are kept small.
_MOST_TERMS, _MOST_PAIRS, _MOST_DEGREE, _MOST_BITS = 6000, 500_000, 160, 40_000
_MOST_MULTIPLE = 16  # exp(17u) is not related to exp(u), nor a 17th root to its base.
_OPAQUE = INDEXED | {"if"}


class Ratio(NamedTuple):
    top: Polynomial
    bottom: Polynomial = _1


def constant(value: int | fmpq) -> Ratio:
    return Ratio(_RING.constant(value))


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    tick()
    if len(p) * len(q) > _MOST_PAIRS or p.total_degree() + q.total_degree() > _MOST_DEGREE:
        raise TooLarge
    result = p * q
    if len(result) > _MOST_TERMS or result.leading_coefficient().height_bits() > _MOST_BITS:
        raise TooLarge
    return result


def factors(p: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """The content and the irreducible factors. A large polynomial only loses its monomial."""
    tick()
    if len(p) == 1 or p.total_degree() == 1 or len(p) * p.total_degree() > 20_000:
        monomial = p.term_content()
        rest, scale = p / monomial, p.leading_coefficient()
        single = [(GENERATORS[i], int(k)) for i, k in enumerate(monomial.degrees()) if k]
        return scale, single + ([] if rest.is_constant() else [(rest / scale, 1)])
    # FLINT takes time for each variable of the ring, whether or not it occurs.
    used = [i for i, degree in enumerate(p.degrees()) if degree > 0]
    ring = fmpq_mpoly_ctx.get(("a", len(used)), "lex")
    scale, found = p.project_to_context(ring, {i: k for k, i in enumerate(used)}).factor()
    found = [(factor.project_to_context(_RING, dict(enumerate(used))), k) for factor, k in found]
    for factor, k in found:
        scale *= factor.leading_coefficient() ** k
    return scale, [(factor / factor.leading_coefficient(), int(k)) for factor, k in found]


class Algebra:
    """The atoms met so far on one region. Later atoms rank higher in the monomial order."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.atoms: dict[int, Term] = {}
        self.roots: dict[int, tuple[Polynomial, int]] = {}  # The base and the degree.
        self._indices: dict[Hashable, int] = {}
        self._inside: dict[int, Ratio] = {}  # The argument of an exp or a log.
        self._relations: list[Polynomial] = []
        self._bases: dict[str, list[Ratio]] = {"exp": [], "sin": []}
        self._degrees: dict[str, int] = {}
        self._known: dict[Term, Ratio] = {}
        self._refined = False

    def of(self, term: Term) -> Ratio:
        """The term's normal form. Meeting exp(x/2) after exp(x), it starts again with the finer."""
        while True:
            self._refined = False
            for sub in walk(term, lambda sub: sub.op not in _OPAQUE and sub not in self._known):
                if sub not in self._known:
                    self._known[sub] = self._convert(sub)
            if not self._refined:
                return self._known[term]
            self._known.clear()

    def term(self, p: Polynomial) -> Term:
        """A term for a polynomial: one that was met, since those enclose best, or the expansion."""
        if len(p) > 1:
            for term, (top, bottom) in self._known.items():
                if term.op == "add" and len(top) == len(p) and bottom.is_one():
                    scale = p.leading_coefficient() / top.leading_coefficient()
                    if top * scale == p:
                        return term * scale
        return self.expansion(p)

    def expansion(self, p: Polynomial) -> Term:
        return add(
            *(
                mul(
                    num(c), *(atom ** int(powers[i]) for i, atom in self.atoms.items() if powers[i])
                )
                for powers, c in p.terms()
            )
        )

    def _argument(self, r: Ratio) -> Term:
        return self.term(r.top) / self.term(r.bottom)

    def _convert(self, term: Term) -> Ratio:
        op = term.op
        args = [] if op in _OPAQUE else [self._known[arg] for arg in term.args]
        if op == "num":
            return constant(term.value)
        if op == "add":
            return self.sum(args)
        if op == "mul":
            return self.product(args)
        if op == "pow" and term.args[1].op == "num":
            return self._power(args[0], term.args[1].value, self._positive(term.args[0]))
        if op == "pow" and self._positive(term.args[0]):
            return self._exp(self.product([args[1], self._log(args[0])]))
        if op == "abs":
            return self._abs(args[0])
        if op == "max":
            gap = self._abs(self.sum([args[0], self._scale(args[1], -1)]))
            return self._scale(self.sum([*args, gap]), fmpq(1, 2))
        if op in ("exp", "log"):
            return self._exp(args[0]) if op == "exp" else self._log(args[0])
        if op == "xlogx" and self._positive(term.args[0]):
            return self.product([args[0], self._log(args[0])])
        if op in ("sinh", "cosh", "tanh"):
            up = self._exp(args[0])
            down = self._whole_power(up, -1)
            odd, even = self.sum([up, self._scale(down, -1)]), self.sum([up, down])
            if op == "tanh":
                return self.product([odd, self._whole_power(even, -1)])
            return self._scale(odd if op == "sinh" else even, fmpq(1, 2))
        if op in ("sin", "cos"):
            return self._cos_and_sin(args[0])[op == "sin"]
        if op == "gamma" and self._positive(term.args[0]):
            logarithm = apply("loggamma", term.args[0])
            return self._exp(self._atom(("loggamma", None, str(args)), logarithm))
        if op == "lambertw":
            return self._lambert(term, args[0])
        if op in FUNCTIONS and FUNCTIONS[op].odd:
            if args[0].top.is_zero():
                return args[0]
            sign = 1 if args[0].top.leading_coefficient() > 0 else -1
            key = (op, str(self._scale(args[0], sign)))
            return self._scale(self._atom(key, apply(op, term.args[0] * sign)), sign)
        return self._atom((op, term.value, str(args)) if args else term, term)

    def _positive(self, term: Term) -> bool:
        return self.region.signs(term) <= POSITIVE

    def _index(self, key: Hashable, term: Term) -> int:
        if key not in self._indices:
            if len(self.atoms) == ATOMS:
                raise TooLarge
            self._indices[key] = ATOMS - 1 - len(self.atoms)
            self.atoms[self._indices[key]] = term
        return self._indices[key]

    def _atom(self, key: Hashable, term: Term) -> Ratio:
        return Ratio(GENERATORS[self._index(key, term)])

    def _lowest(self, top: Polynomial, bottom: Polynomial) -> Ratio:
        for relation in reversed(self._relations):
            tick()
            top, bottom = top % relation, bottom % relation
        if bottom.is_zero() or len(top) + len(bottom) > _MOST_TERMS:
            raise TooLarge  # A zero denominator: the term is defined nowhere.
        if bottom.is_one():
            return Ratio(top)
        common = bottom if bottom.is_constant() else top.gcd(bottom) * bottom.leading_coefficient()
        return Ratio(top / common, bottom / common)

    def sum(self, ratios: Iterable[Ratio]) -> Ratio:
        top, bottom = constant(0)
        for p, q in ratios:
            if q == bottom:
                top = top + p
            else:
                common = q.gcd(bottom)
                top = _product(top, q / common) + _product(p, bottom / common)
                bottom = _product(bottom, q / common)
        return self._lowest(top, bottom)

    def product(self, ratios: Iterable[Ratio]) -> Ratio:
        top = bottom = _1
        for p, q in ratios:
            top, bottom = _product(top, p), bottom if q is _1 else _product(bottom, q)
        return self._lowest(top, bottom)

    def _scale(self, r: Ratio, c: int | fmpq) -> Ratio:
        return Ratio(r.top * c, r.bottom)

    def _whole_power(self, r: Ratio, n: int) -> Ratio:
        if abs(n) > _MOST_DEGREE:
            raise TooLarge
        return self.product([r if n > 0 else Ratio(r.bottom, r.top)] * abs(n))

    def _parts(self, r: Ratio, positive: bool) -> list[tuple[Polynomial, fmpq]]:
        """Write r ≥ 0 as a product of powers of polynomials that are each ≥ 0.

        Factors whose signs the enclosures leave open stay together in one part. Its sign follows
        from that of r where the other factors are not 0: everywhere, if r is positive.
        """
        (scale, above), (divisor, below) = factors(r.top), factors(r.bottom)
        scale /= divisor
        parts, rest, may_vanish = [], _1, False
        for factor, k in above + [(factor, -k) for factor, k in below]:
            signs = self.region.signs(self.term(factor))
            if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
                sign = 1 if signs <= NONNEGATIVE else -1
                parts.append((factor * sign, fmpq(k)))
                scale *= sign ** abs(k)
                may_vanish |= k > 0 and signs not in (POSITIVE, NEGATIVE)
                continue
            if k % 2:
                rest = _product(rest, factor)
            if k // 2:
                parts.append((_product(factor, factor), fmpq(k // 2)))
                may_vanish |= k > 1
        if not rest.is_one() or scale < 0:
            if rest.is_one() or (may_vanish and not positive):
                square = _product(r.bottom, r.bottom)
                return [(_product(r.top, r.bottom), fmpq(1)), (square, fmpq(-1))]
            parts.append((rest if scale > 0 else -rest, fmpq(1)))
        for whole, sign in ((abs(scale.p), 1), (scale.q, -1)):
            primes = whole.factor() if whole.bit_length() <= 40 else [(whole, 1)]
            parts += [(_RING.constant(prime), fmpq(sign * k)) for prime, k in primes]
        return [(part, k) for part, k in parts if not part.is_one()]

    def _abs(self, r: Ratio) -> Ratio:
        return self._power(self.product([r, r]), fmpq(1, 2), False)

    def _power(self, r: Ratio, n: fmpq, positive: bool) -> Ratio:
        if n.q == 1:
            return self._whole_power(r, int(n.p))
        if r.top.is_zero():
            return r
        return self.product([self._root(p, k * n) for p, k in self._parts(r, positive or n < 0)])

    def _kind(self, p: Polynomial) -> tuple[str, int]:
        """("root" or "exp", its index) if the polynomial is one such atom."""
        i = next((i for i in self.atoms if GENERATORS[i] == p), -1) if len(p) == 1 else -1
        is_exp = i in self._inside and self._indices.get(("exp", str(self._inside[i]))) == i
        return "root" if i in self.roots else "exp" if is_exp else "", i

    def _root(self, p: Polynomial, n: fmpq) -> Ratio:
        """pⁿ for p ≥ 0."""
        kind, i = self._kind(p)
        if n.q != 1 and kind == "root":
            return self._root(self.roots[i][0], n / self.roots[i][1])
        if n.q != 1 and kind == "exp":
            return self._exp(self._scale(self._inside[i], n))
        whole, part = self._whole_power(Ratio(p), int(n.floor())), n - n.floor()
        if not part:
            return whole
        name = str(p)
        degree = math.lcm(int(part.q), self._degrees.get(name, 1))
        if degree > _MOST_MULTIPLE:
            return self.product([whole, self._atom((name, part), self.term(p) ** part)])
        self._refined |= self._degrees.get(name, degree) != degree
        self._degrees[name] = degree
        i = self._index(("root", name, degree), self.term(p) ** fmpq(1, degree))
        if i not in self.roots:
            self.roots[i] = (p, degree)
            self._relations.append(GENERATORS[i] ** degree - p)
        return self.product([whole, Ratio(GENERATORS[i] ** int((part * degree).p))])

    def _log(self, r: Ratio) -> Ratio:
        if r.top.is_zero():
            raise TooLarge
        return self.sum([self._scale(self._log_of(p), k) for p, k in self._parts(r, True)])

    def _log_of(self, p: Polynomial) -> Ratio:
        kind, i = self._kind(p)
        if kind == "root":
            return self._scale(self._log_of(self.roots[i][0]), fmpq(1, self.roots[i][1]))
        if kind == "exp":
            return self._inside[i]
        i = self._index(("log", str(p)), apply("log", self.term(p)))
        self._inside[i] = Ratio(p)
        return Ratio(GENERATORS[i])

    def _exp(self, r: Ratio) -> Ratio:
        top, parts = r.top, []
        for i, inside in list(self._inside.items()):
            is_log = self._indices.get(("log", str(inside.top))) == i
            if is_log and r.bottom.is_one() and (c := top[GENERATORS[i].monoms()[0]]):
                parts.append(self._root(inside.top, c))
                top = top - GENERATORS[i] * c
        for base, k in self._combination("exp", Ratio(top, r.bottom)):
            i = self._index(("exp", str(base)), apply("exp", self._argument(base)))
            self._inside[i] = base
            parts.append(self._whole_power(Ratio(GENERATORS[i]), k))
        return self.product(parts)

    def _lambert(self, term: Term, r: Ratio) -> Ratio:
        """W(r), with the relation W·exp(W) = r."""
        w = self._atom((term.op, str(r)), term)
        relation = self.sum([self.product([w, self._exp(w)]), self._scale(r, -1)]).top
        if not relation.is_zero():
            self._relations.append(relation)
        return w

    def _cos_and_sin(self, r: Ratio) -> tuple[Ratio, Ratio]:
        cos, sin = _1, _1 - 1
        if PI in self._indices and r.bottom.is_one():
            pi = GENERATORS[self._indices[PI]]
            quarters = (2 * r.top[pi.monoms()[0]]).floor()
            r = Ratio(r.top - pi * quarters / 2)
            for _ in range(quarters % 4):
                cos, sin = -sin, cos
        for base, k in self._combination("sin", r):
            s, c = (
                self._atom((f, str(base)), apply(f, self._argument(base))).top
                for f in ("sin", "cos")
            )
            if c**2 + s**2 - 1 not in self._relations:
                self._relations.append(c**2 + s**2 - 1)
            s = s if k > 0 else -s
            for _ in range(abs(k)):
                cos, sin = _product(cos, c) - _product(sin, s), _product(sin, c) + _product(cos, s)
        return self._lowest(cos, _1), self._lowest(sin, _1)

    def _combination(self, kind: str, r: Ratio) -> list[tuple[Ratio, int]]:
        """Write r as a sum of small whole multiples of base arguments, adding bases as needed."""
        if r.top.is_zero():
            return []
        bases = self._bases[kind]
        usable = [base for base in bases if base.bottom == r.bottom]
        if r in usable:
            return [(r, 1)]
        columns = [dict(ratio.top.terms()) for ratio in (*usable, r)]
        monomials = {monomial for column in columns for monomial in column}
        echelon, rank = fmpq_mat([[c.get(m, 0) for c in columns] for m in monomials]).rref()
        rows = echelon.tolist()[:rank]
        solution = {next(j for j, entry in enumerate(row) if entry): row[-1] for row in rows}
        if len(usable) in solution or any(
            max(abs(k.p), k.q) > _MOST_MULTIPLE for k in solution.values()
        ):
            sign = 1 if r.top.leading_coefficient() > 0 else -1
            if self._scale(r, sign) not in bases:
                bases.append(self._scale(r, sign))
            return [(self._scale(r, sign), sign)]
        result = []
        for j, k in solution.items():
            finer = self._scale(usable[j], fmpq(1, k.q))
            bases[bases.index(usable[j])] = finer
            self._refined |= k.q != 1
            result += [(finer, int(k.p))] if k else []
        return result
