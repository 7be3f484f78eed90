"""Terms, shared so that equal terms are one object. `arrays` describes those with indices.

`node` builds a term exactly as given. The other constructors simplify: their result has the same
value wherever the plain node is defined, but may be defined at more points (x/x becomes 1). So
definedness is always judged on what the user or the certificate wrote.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.signs import ANY, SYMBOLS, Signs, flipped

# Each function's known values. They are terms, so `kernel.functions` enters them on import.
EXACT: dict[str, Callable[[Term], Term | None]] = {}
BRANCHES = ("abs", "max", "if")
SYMBOL_KINDS = ("size", "index", "array", "map")
BINDERS = ("sum", "prod", "sup", "table")
# The functions of a matrix, with the number of axes of their values.
OF_A_MATRIX = {"det": 0, "inverse": 2, "eigenvalues": 1, "singular_values": 1}
INDEXED = frozenset([*SYMBOL_KINDS, *BINDERS, *OF_A_MATRIX, "bound", "entry", "list"])
_FOLDING_BITS = 20_000  # A power of a number that would be longer stays a power.
_REMEMBERED = 4096  # A search, and then its check, builds the same terms again and again.
_RANK = attrgetter("rank")
_NO_SYMBOLS: frozenset[Term] = frozenset()


class Term:
    """An operation on terms.

    `value` is the rational of "num", the name of "var" or of the uninterpreted function of "call",
    and the signs of "if". ("if", (u, a, b), signs) is a where the sign of u is in signs, else b.
    "add" and "mul" take any number of arguments. "pow" with an exponent that is no integer
    literal needs a base ≥ 0.

    `names` are those of everything free in it, and `symbols` the sizes, indices and arrays among
    that. `axes` is its sort: 0 for a number, 1 for a vector and 2 for a matrix. `loose` counts the
    binders that must stand around it, and `indexed` says that it is no plain scalar term.
    """

    __slots__ = (
        *("__weakref__", "args", "axes", "branching", "indexed", "loose"),
        *("names", "op", "order", "rank", "symbols", "value"),
    )

    def __init__(self, op: str, args: tuple[Term, ...], value: Any, label: str) -> None:
        self.op, self.args, self.value = op, args, value
        own = [value] if op == "var" else [f"{value}()"] if op == "call" else []
        names, branching, indexed, ranks = frozenset(own), op in BRANCHES, op in INDEXED, []
        for arg in args:
            names = names if arg.names <= names else names | arg.names if names else arg.names
            branching, indexed = branching or arg.branching, indexed or arg.indexed
            ranks.append(arg.rank)
        self.names: frozenset[str] = names
        self.branching: bool = branching
        self.indexed: bool = indexed
        self.symbols: frozenset[Term] = _NO_SYMBOLS
        self.axes = self.loose = 0
        if self.indexed:
            self._sort()
        # Orders the arguments of sums and products alike in every process.
        self.rank: int = crc32(f"{op}{label}{ranks}".encode())
        self.order: list[Term] | None = None

    def _sort(self) -> None:
        """No term is made whose arguments are of the wrong sorts."""
        op, axes = self.op, [arg.axes for arg in self.args]
        self.symbols = _NO_SYMBOLS.union(*[arg.symbols for arg in self.args])
        self.loose = max([arg.loose for arg in self.args], default=0)
        wanted = [0] * len(axes)
        if op in SYMBOL_KINDS:
            self.symbols, self.names = self.symbols | {self}, self.names | {self.value.name}
            self.axes = len(axes) if op == "array" else int(op == "map")
        elif op == "bound":
            self.loose = self.value + 1
        elif op in BINDERS:
            self.loose = max(self.args[0].loose, self.args[1].loose - 1)
            if op == "table":
                wanted[1], self.axes = axes[1], axes[1] + 1
        elif op == "list":
            wanted, self.axes = axes[:1] * len(axes), axes[0] + 1
        elif op == "entry":
            wanted[0] = max(1, len(axes) - 1)
        elif op in OF_A_MATRIX:
            wanted, self.axes = [2], OF_A_MATRIX[op]
        if axes != wanted:
            raise InvalidCertificate(f"The arguments of {op} are of the wrong sorts.")

    def __add__(self, other: Term | int | fmpq) -> Term:
        return add(self, _term(other))

    def __sub__(self, other: Term | int | fmpq) -> Term:
        return add(self, -other if isinstance(other, Term) else num(-other))

    def __mul__(self, other: Term | int | fmpq) -> Term:
        return mul(self, _term(other))

    def __truediv__(self, other: Term | int | fmpq) -> Term:
        return mul(self, power(_term(other), MINUS_ONE))

    def __pow__(self, other: Term | int | fmpq) -> Term:
        return power(self, _term(other))

    def __neg__(self) -> Term:
        return mul(MINUS_ONE, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return node, (self.op, self.args, self.value)  # A copy is the shared term again.

    def __repr__(self) -> str:
        if self.op in ("num", "var"):
            return str(self.value)
        if self.op in ("bound", *SYMBOL_KINDS):
            return f"#{self.value}" if self.op == "bound" else self.value.name
        label = SYMBOLS[self.value] if self.op == "if" else self.value or ""
        return f"{self.op}{label}({', '.join(map(repr, self.args))})"


_shared: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


def node(op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
    label = SYMBOLS[value] if op == "if" else "" if value is None else str(value)
    key = (op, args, label)
    return _shared.get(key) or _shared.setdefault(key, Term(op, args, value, label))


def num(value: int | fmpq) -> Term:
    if type(value) is int:
        return _fraction(value, 1)
    value = fmpq(value)
    return _fraction(int(value.p), int(value.q))


@lru_cache(maxsize=_REMEMBERED)
def _fraction(numerator: int, denominator: int) -> Term:
    return node("num", (), fmpq(numerator, denominator))


@lru_cache(maxsize=_REMEMBERED)
def var(name: str) -> Term:
    return node("var", (), name)


def _term(value: Term | int | fmpq) -> Term:
    return value if isinstance(value, Term) else num(value)


NOUGHT, ONE, MINUS_ONE, HALF = num(0), num(1), num(-1), num(fmpq(1, 2))
PI = node("pi")
UNDEFINED = node("pow", (NOUGHT, MINUS_ONE))  # What a Piecewise is where no condition holds.


def is_integer(term: Term) -> bool:
    return term.op == "num" and term.value.q == 1


@lru_cache(maxsize=_REMEMBERED)
def coefficient(term: Term) -> tuple[fmpq, Term]:
    """Write a term as a rational times the rest."""
    if term.op == "num":
        return term.value, ONE
    if term.op == "mul" and term.args[0].op == "num":
        return term.args[0].value, _joined("mul", term.args[1:], ONE)
    return ONE.value, term


def _joined(op: str, args: Sequence[Term], empty: Term) -> Term:
    return node(op, tuple(args)) if len(args) > 1 else args[0] if args else empty


def _flat(op: str, terms: Iterable[Term]) -> list[Term]:
    return [part for term in terms for part in (term.args if term.op == op else (term,))]


def _scaled(scale: fmpq, term: Term) -> Term:
    if term is ONE:
        return num(scale)
    factors = term.args if term.op == "mul" else (term,)
    return term if scale == ONE.value else node("mul", (num(scale), *factors))


def _bounded(number: fmpq) -> fmpq:
    tick()
    if number.height_bits() > 5 * _FOLDING_BITS:
        raise TooLarge
    return number


@lru_cache(maxsize=_REMEMBERED)
def add(*terms: Term) -> Term:
    scales: dict[Term, fmpq] = {}
    for scale, rest in map(coefficient, _flat("add", terms)):
        scales[rest] = _bounded(scales[rest] + scale) if rest in scales else scale
    constant = scales.pop(ONE, None)
    ordered = [_scaled(scales[t], t) for t in sorted(scales, key=_RANK) if scales[t]]
    return _joined("add", [*ordered, num(constant)] if constant else ordered, NOUGHT)


@lru_cache(maxsize=_REMEMBERED)
def mul(*terms: Term) -> Term:
    scale = ONE.value
    powers: dict[Term, list[Term]] = {}
    factors = []
    for term in _flat("mul", terms):
        if term.op == "num":
            scale = _bounded(scale * term.value)
        else:
            powers.setdefault(base_and_exponent(term)[0], []).append(term)
            factors.append(term)
    if not scale:
        return NOUGHT
    if len(powers) < len(factors):
        merged = (b ** sum(base_and_exponent(t)[1] for t in same) for b, same in powers.items())
        return mul(num(scale), *merged)
    factors.sort(key=_RANK)
    if len(factors) == 1 and factors[0].op == "add" and scale != 1:
        return add(*(_scaled(scale * c, rest) for c, rest in map(coefficient, factors[0].args)))
    if len(factors) > 1 and scale != ONE.value:
        return node("mul", (num(scale), *factors))
    return _scaled(scale, _joined("mul", factors, ONE))


def base_and_exponent(term: Term) -> tuple[Term, fmpq]:
    if term.op == "pow" and term.args[1].op == "num":
        return term.args[0], term.args[1].value
    return term, ONE.value


@lru_cache(maxsize=_REMEMBERED)
def power(base: Term, exponent: Term) -> Term:
    if exponent is NOUGHT or base is ONE:
        return ONE
    if exponent is ONE:
        return base
    if exponent.op == "num":
        inner, times = base_and_exponent(base)
        n = exponent.value
        if base is NOUGHT:
            return NOUGHT if n > 0 else UNDEFINED
        if n.q == 1 and base.op == "num" and base.value.height_bits() * abs(n) <= _FOLDING_BITS:
            return num(base.value ** int(n.p))
        if n.q == 1 and base.op == "mul":
            return mul(*(power(factor, exponent) for factor in base.args))
        if n.q == 1 and inner is not base:
            return inner ** (times * n)
        if times.q == 1 and times.p % 2 == 0:
            return apply("abs", inner) ** (times * n)
        if base.op == "abs" and n.q == 1 and n.p % 2 == 0:
            return power(base.args[0], exponent)
    return node("pow", (base, exponent))


def apply(function: str, argument: Term) -> Term:
    if function == "abs":
        return num(abs(argument.value)) if argument.op == "num" else node("abs", (argument,))
    return EXACT[function](argument) or node(function, (argument,))


def maximum(first: Term, second: Term) -> Term:
    gap = first - second
    if gap.op == "num":
        return first if gap.value >= 0 else second
    return node("max", (first, second))


def branch(guard: Term, signs: Signs, then: Term, otherwise: Term) -> Term:
    if guard.op == "num":
        return then if (guard.value > 0) - (guard.value < 0) in signs else otherwise
    if then is otherwise or otherwise is UNDEFINED:
        return then
    return otherwise if then is UNDEFINED else node("if", (guard, then, otherwise), signs)


def entry(array: Term, *places: Term) -> Term:
    """An entry or, of a table with fewer places than axes, a row."""
    while array.op == "table" and places:
        array, places = instantiate(array.args[1], places[0]), places[1:]
    while (
        array.op == "list"
        and places
        and is_integer(places[0])
        and 0 < places[0].value <= len(array.args)
    ):
        array, places = array.args[int(places[0].value) - 1], places[1:]
    source = array.args[0] if array.op == "inverse" else array
    if source.op == "array" and source.value.structure:  # Every structure is symmetric.
        places = tuple(sorted(places, key=lambda place: place.rank))
    return node("entry", (array, *places)) if places else array


def rebuilt(term: Term, args: Sequence[Term]) -> Term:
    """The operation of `term` on new arguments, simplified."""
    match term.op:
        case "num" | "var" | "pi":
            return term
        case "add":
            return add(*args)
        case "mul":
            return mul(*args)
        case "pow":
            return power(*args)
        case "max":
            return maximum(*args)
        case "if":
            return branch(args[0], term.value, args[1], args[2])
        case "entry":
            return entry(*args)
    if term.op == "call" or term.op in INDEXED:
        return node(term.op, tuple(args), term.value)
    return apply(term.op, args[0])


def under_binders(
    term: Term, change: Callable[[Term, int], Term | None], *, simplify: bool = True
) -> Term:
    """Rebuild a term from what `change` makes of its subterms, given how many binders stand around
    each. Where that is None, it looks at the arguments."""
    done: dict[tuple[Term, int], Term] = {}

    def changed(sub: Term, depth: int) -> Term:
        if (sub, depth) not in done:
            tick()
            if (new := change(sub, depth)) is None:
                inner = (depth + (k == 1 and sub.op in BINDERS) for k in range(len(sub.args)))
                args = tuple(map(changed, sub.args, inner))
                new = rebuilt(sub, args) if simplify else node(sub.op, args, sub.value)
            done[sub, depth] = new
        return done[sub, depth]

    return changed(term, 0)


def bound(depth: int) -> Term:
    """The index of the binder that stands `depth` binders further out (de Bruijn's notation)."""
    return node("bound", (), depth)


def instantiate(body: Term, place: Term, *, simplify: bool = True) -> Term:
    """The body of a binder, with a term for its index."""

    def lifted(by: int) -> Term:
        def change(sub: Term, depth: int) -> Term | None:
            return sub if sub.loose <= depth else None if sub.args else bound(sub.value + by)

        return under_binders(place, change)

    def change(sub: Term, depth: int) -> Term | None:
        if sub.loose <= depth or sub.args:
            return sub if sub.loose <= depth else None
        return lifted(depth) if sub.value == depth else bound(sub.value - 1)

    return under_binders(body, change, simplify=simplify)


def walk(term: Term, descend: Callable[[Term], bool] | None = None) -> list[Term]:
    """The distinct subterms, arguments first. It looks inside only those that `descend` accepts."""
    if not term.args or (descend is not None and not descend(term)):
        return [term]
    tick()
    if descend is None and term.order is not None:
        return [*term.order, term]
    order: dict[Term, None] = {}
    stack = [(term, iter(term.args))]
    while stack:
        for arg in stack[-1][1]:
            if arg not in order:
                if arg.args and (descend is None or descend(arg)):
                    stack.append((arg, iter(arg.args)))
                    break
                order[arg] = None
        else:
            order[stack.pop()[0]] = None
    result = list(order)
    if descend is None:
        term.order = result[:-1]
    return result


def replace(term: Term, replacements: Mapping[Term, Term], *, simplify: bool = False) -> Term:
    """Replace subterms, all at once. Untouched parts are simplified only on request."""
    new: dict[Term, Term] = {}
    for sub in walk(term):
        if sub in replacements:
            new[sub] = replacements[sub]
        elif not sub.args:
            new[sub] = sub
        else:
            tick()
            args = tuple(map(new.__getitem__, sub.args))
            new[sub] = rebuilt(sub, args) if simplify or args != sub.args else sub
    return new[term]


@lru_cache(maxsize=_REMEMBERED)
def tidy(term: Term) -> Term:
    return replace(term, {}, simplify=True)


def substitute(term: Term, values: Mapping[str, Term | int | fmpq]) -> Term:
    present = {var(name): _term(value) for name, value in values.items() if name in term.names}
    return replace(term, present) if present else term


@lru_cache(maxsize=1024)
def primitive(term: Term) -> tuple[fmpq, Term]:
    """(c, p) with term = c·p and c ≠ 0, where p is the same for all multiples of a term."""
    scale = coefficient(term.args[0] if term.op == "add" else term)[0]
    return (scale, term / scale) if scale else (ONE.value, term)


@lru_cache(maxsize=1024)
def sides(term: Term) -> tuple[Term, Sequence[tuple[Signs, Term]]]:
    """The guard of an "abs", "max" or "if", and which term it equals for which signs of the
    guard."""
    if term.op == "if":
        guard, then, otherwise = term.args
        options = [(term.value, then), (ANY - term.value, otherwise)]
    else:
        first = term.args[0]
        second = term.args[1] if term.op == "max" else -first
        guard = first - second
        options = [(frozenset({0, 1}), first), (frozenset({0, -1}), second)]
    scale, guard = primitive(guard)
    return guard, tuple((when if scale > 0 else flipped(when), t) for when, t in options)


@lru_cache(maxsize=1024)
def resolve(term: Term, guard: Term, signs: Signs) -> Term:
    """What `term` equals where the sign of `guard` is in `signs`, with those branches taken."""
    if not term.branching:
        return term
    taken: dict[Term, Term] = {}
    new: dict[Term, Term] = {}
    for sub in walk(term):
        tick()
        if sub.op in BRANCHES:
            own, options = sides(sub)
            if own is guard:
                taken.update((sub, t) for when, t in reversed(options) if signs <= when)
        args = tuple(new[arg] for arg in sub.args)
        if sub in taken:
            new[sub] = replace(taken[sub], {arg: new[arg] for arg in sub.args})
        else:
            new[sub] = rebuilt(sub, args) if args != sub.args else sub
    return new[term]


def first_guard(term: Term) -> Term | None:
    """A guard of the term that has no branch in it and is evaluated at every point."""
    guard = None
    while term.branching:
        if term.op in BRANCHES:
            term = guard = sides(term)[0]
        else:
            term = next(arg for arg in term.args if arg.branching)
    return guard
