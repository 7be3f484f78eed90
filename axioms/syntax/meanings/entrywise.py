"""Arithmetic, functions and conditions, which apply to arrays entry by entry."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise, product

from axioms.atoms import ATOMS, E
from axioms.atoms.written import absolute, exp, minus, opposite, plus, raised, times, where
from axioms.errors import FormulaError
from axioms.kernel.terms import NOUGHT, ONE, PI, UNDEFINED, Term, add, is_integer, mul, node, num
from axioms.syntax.elaboration import Elaboration, Entries, Test, Value, rule
from axioms.syntax.tree import MOST_EXPONENT, PAPER, Node, refuse

PIECEWISE = "Write Piecewise((value, condition), ..., (value, True))."
_ARITHMETIC: dict[str, Entries] = {
    "add": plus,
    "mul": times,
    "negative": opposite,
    "reciprocal": lambda u: raised(u, -1),
}
_WHOLE: dict[str, Entries] = {"add": add, "mul": mul, "negative": lambda u: -u}


def mapped(state: Elaboration, at: Node, args: Sequence[Value], build: Entries) -> Value:
    if not any(arg.shape for arg in args):
        return Value((), lambda: build(*[arg.at() for arg in args]))
    shape, own = state.broadcast(at, args)
    row = any(arg.row for arg in args)
    return Value(shape, lambda *places: build(*[a.at(*own(a, places)) for a in args]), row)


@rule("number")
def _number(_: Elaboration, at: Node) -> Value:
    term = num(at.value)
    return Value((), lambda: term, whole=term if is_integer(term) else None)


@rule("term")
def _term(_: Elaboration, at: Node, *__: Value) -> Value:
    return Value((), lambda: at.value)


@rule("constant")
def _constant(_: Elaboration, at: Node) -> Value:
    if at.value in ("true", "false"):
        return _condition((), lambda: lambda then, other: then if at.value == "true" else other)

    def term() -> Term:
        if at.value == "inf":
            advice = "Leave that part out of the domain, with a range or `where`."
            refuse("A formula's values must be finite.", at.span, advice)
        return PI if at.value == "pi" else E

    return Value((), term)


def refuse_adding_conditions(at: Node, *args: Value) -> None:
    is_mask = [part.op == "data" and part.value.array.dtype == bool for part in at.args[:2]]
    if args[1:] and all(arg.test or mask for arg, mask in zip(args, is_mask, strict=False)):
        advice = "Join them with |, or multiply the first by 1."
        refuse('A sum of conditions may be a count, or NumPy\'s "or".', at.span, advice)


@rule(*_ARITHMETIC)
def _arithmetic(state: Elaboration, at: Node, *args: Value) -> Value:
    if at.op == "add":
        refuse_adding_conditions(at, *args)
    if at.value == PAPER and {0, 2} <= {len(arg.shape) for arg in args}:
        advice = r"Multiply the number by I, or by \mathbf{1}\mathbf{1}^\top for each entry."
        refuse("A number is added to a matrix.", at.span, advice)
    if at.value == PAPER and {1, 2} <= {len(arg.shape) for arg in args}:
        advice = r"Write a column for each, as in b \mathbf{1}^\top."
        refuse("A vector is added to a matrix.", at.span, advice)
    value = mapped(state, at, args, _ARITHMETIC[at.op])
    if at.op in _WHOLE and all(arg.whole for arg in args):
        value.whole = _WHOLE[at.op](*(arg.whole for arg in args))
    return value


@rule("power")
def _power(state: Elaboration, at: Node, base: Value, exponent: Value) -> Value | Node:
    if at.value == PAPER and max(len(base.shape), len(exponent.shape)) > 1:
        return _matrix_power(state, at, base, exponent)

    def power(u: Term, v: Term) -> Term:
        if u is E:
            return exp(v)
        if (simple := state.simple(v)).op != "num":
            return raised(u, v)
        if abs(simple.value) > MOST_EXPONENT:
            refuse("The exponent is too large.", at.span, f"The limit is {MOST_EXPONENT:,}.")
        # The written exponent stays, times zero, because it too must be defined.
        return raised(u, v) if v is simple else plus(raised(u, simple), times(NOUGHT, v))

    return mapped(state, at, [base, exponent], power)


def _matrix_power(state: Elaboration, at: Node, base: Value, exponent: Value) -> Node:
    if not exponent.whole or exponent.whole.names or not 0 < abs(exponent.whole.value) <= 8:
        advice = "A matrix takes the whole powers from -8 to 8, but for 0."
        state.misfit(at, "This power cannot be read", base, exponent, advice=advice)
    count = int(exponent.whole.value)
    return reduce(
        Node.__matmul__, [at.args[0] if count > 0 else Node("inverse", at.args[:1])] * abs(count)
    )


@rule("bars", "entrywise")
def _on_paper(state: Elaboration, at: Node, u: Value) -> Value:
    if len(u.shape) > 1:
        advice = "Write the entries with indices, or NumPy text: X**2, X @ X, maximum(X, 0)."
        state.misfit(at, "This may be of the whole matrix, or of each entry", u, advice=advice)
    return mapped(state, at, [u], absolute if at.op == "bars" else lambda term: term)


@rule("rounded")
def _rounded(_: Elaboration, at: Node, u: Value) -> Node:
    return at.args[0]


@rule("overwritten")
def _overwritten(_: Elaboration, at: Node, u: Value, *changed: Value) -> Node:
    if u.shape and any(part.shape for part in changed):
        problem = "The function changes an array in place, and then uses it under another name."
        refuse(problem, None, "Write r = r + u, and not r += u.")
    return at.args[0]


@rule("scalar")
def _scalar(state: Elaboration, at: Node, u: Value) -> Node:
    if u.shape:
        state.misfit(at, "This needs an index for each axis, and leaves", u)
    return at.args[0]


@rule("like")
def _like(_: Elaboration, at: Node, u: Value, v: Value) -> Value:
    return Value(v.shape, lambda *_: u.at(), v.row)


@rule("apply")
def _apply(state: Elaboration, at: Node, *args: Value) -> Value:
    def build(*terms: Term) -> Term:
        try:
            return ATOMS[at.value].build(*terms)
        except FormulaError as error:
            refuse("This function does not take these arguments.", at.span, str(error))

    return mapped(state, at, args, build)


@rule("call")
def _call(state: Elaboration, at: Node, *args: Value) -> Value:
    return mapped(state, at, args, lambda *terms: node("call", terms, at.value))


def _condition(shape: tuple[Term, ...], test: Callable[..., Test]) -> Value:
    return Value(shape, lambda *places: test(*places)(ONE, NOUGHT), test=test)


def test_of(at: Node, value: Value) -> Callable[..., Test]:
    if value.test is None:
        refuse("This is not a condition.", at.span, "Compare two values, or write True.")
    return value.test


def _in_turn(tests: Sequence[Test], both: bool, then: Term, otherwise: Term) -> Term:
    for test in reversed(tests):
        result = test(then, otherwise)
        then, otherwise = (result, otherwise) if both else (then, result)
    return then if both else otherwise


@rule("compare")
def _compare(state: Elaboration, at: Node, *args: Value) -> Value:
    shape, own = state.broadcast(at, args)

    def test(*places: Term) -> Test:
        pairs = zip(pairwise([a.at(*own(a, places)) for a in args]), at.value, strict=True)
        return partial(_in_turn, [partial(where, minus(*pair), r) for pair, r in pairs], True)

    return _condition(shape, test)


@rule("and", "or", "not")
def _connective(state: Elaboration, at: Node, *args: Value) -> Value:
    shape, own = state.broadcast(at, args)
    parts = [(test_of(part, arg), arg) for part, arg in zip(at.args, args, strict=True)]

    def test(*places: Term) -> Test:
        joined = partial(_in_turn, [t(*own(arg, places)) for t, arg in parts], at.op != "or")
        return (lambda then, otherwise: joined(otherwise, then)) if at.op == "not" else joined

    return _condition(shape, test)


@rule("piecewise")
def _piecewise(state: Elaboration, at: Node, *args: Value) -> Value:
    shape, own = state.broadcast(at, args) if args else ((), lambda *_: ())
    tests = [test_of(part, arg) for part, arg in zip(at.args[1::2], args[1::2], strict=True)]

    def entry(*places: Term) -> Term:
        term = UNDEFINED
        state.simple(term, at.span)
        for value, when, test in reversed(list(zip(args[::2], args[1::2], tests, strict=True))):
            term = test(*own(when, places))(value.at(*own(value, places)), term)
        return term

    return Value(shape, entry, any(arg.row for arg in args))


@rule("all")
def _all(state: Elaboration, at: Node, condition: Value, *indices: Value) -> Value | Node:
    """That every entry is ≤ 0 is said of the largest. Further arguments are its indices."""
    inner, bound = at.args[0], at.args[1:]
    holds, traversed = test_of(inner, condition), len(state.lengths.traversed)
    if not condition.shape and not bound:
        return inner
    if inner.op == "and" and not bound:
        return Node("and", tuple(Node("all", (part,)) for part in inner.args))
    counts = [
        high - low + 1 for low, high in (state.limits[i.whole.value] for i in indices if i.whole)
    ]
    state.traverse("max", [*counts, *condition.shape], at.span)
    del state.lengths.traversed[traversed:]  # It says nothing of how many entries there are.

    def every(lengths: Sequence[Term], entry: Entries) -> Test:
        def opened(*places: Term) -> Term:
            values = {i: p + (state.origin - 1) for i, p in zip(bound, places, strict=False)}
            return state.with_indices(values, lambda: entry(*places[len(bound) :]))

        return partial(_for_each, state, [*counts, *lengths], opened)

    if inner.op != "compare":
        return _condition((), lambda: every(condition.shape, lambda *p: holds(*p)(ONE, NOUGHT)))
    links = [
        state.value(Node("compare", pair, (relation,)), inner.span)
        for pair, relation in zip(pairwise(inner.args), inner.value, strict=True)
    ]
    return _condition((), lambda: partial(_in_turn, [every(k.shape, k.at) for k in links], True))


def _for_each(
    state: Elaboration, lengths: Sequence[Term], holds: Entries, then: Term, otherwise: Term
) -> Term:
    """`holds` is 1 or 0 at each place. A few entries are tested one by one."""
    counts = [state.lengths.final(length) for length in lengths]
    if all(count.op == "num" and int(count.value) <= state.longest_written for count in counts):
        runs = (map(num, range(1, int(count.value) + 1)) for count in counts)
        found = [holds(*places) for places in product(*runs)]
        return _in_turn([partial(_as_test, each) for each in found], True, then, otherwise)
    sample = holds(*[ONE] * len(lengths))
    simple = sample.op == "if" and sample.args[1:] == (ONE, NOUGHT) and sample.value != {-1, 1}
    if not simple:
        failing = state.fold("max", lengths, lambda *places: minus(ONE, holds(*places)))
        return where(failing, "<=", then, otherwise)

    def excess(sign: int, *places: Term) -> Term:
        left, right = holds(*places).args[0].args
        return plus(left, right) if sign > 0 else minus(right.args[1], left)

    relation = "<=" if 0 in sample.value else "<"
    gaps = [
        state.fold("max", lengths, partial(excess, s)) for s in (1, -1) if s not in sample.value
    ]
    return _in_turn([partial(where, gap, relation) for gap in gaps], True, then, otherwise)


def _as_test(holds: Term, then: Term, otherwise: Term) -> Term:
    if holds.op != "if":
        return then if holds is ONE else otherwise
    branches = (_as_test(branch, then, otherwise) for branch in holds.args[1:])
    return node("if", (holds.args[0], *branches), holds.value)
