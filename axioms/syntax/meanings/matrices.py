"""Reductions, norms, products and the functions of a matrix."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from axioms.atoms.written import opposite, plus, quotient, times, where
from axioms.kernel.terms import NOUGHT, ONE, Term, mul, node, num
from axioms.syntax import tree
from axioms.syntax.elaboration import Elaboration, Value, chosen, entry_of, rule
from axioms.syntax.meanings.entrywise import refuse_adding_conditions
from axioms.syntax.meanings.indices import whole
from axioms.syntax.sorts import ENTRYWISE, operands
from axioms.syntax.tree import PAPER, Node, apply, new_nodes, number, refuse

_MOST_EXPANDED = 4  # The side of a list of lists whose determinant is written out.


def _axes(state: Elaboration, at: Node, u: Value) -> list[int]:
    axis, count = at.value.axis, len(u.shape)
    named = range(count) if axis is None else axis if isinstance(axis, tuple) else [axis]
    if not all(-count <= k < count for k in named) or len({k % count for k in named}) < len(named):
        state.misfit(at, f"The axis {axis} does not fit", u)
    return [k % count for k in named]


@rule("reduce")
def _reduce(state: Elaboration, at: Node, u: Value) -> Value | Node:
    if at.value.doubtful and len(u.shape) < 2:
        advice = f"Write np.{at.value.kind}imum(u, 0), or name the axis."
        refuse("The second argument here is an axis.", at.span, advice)
    (kind, _, keep, _), axes, inner = at.value, _axes(state, at, u), at.args[0]
    leaves = [n for n in operands(inner) if n.op not in ENTRYWISE and state.value(n).shape]
    is_spectral = [(leaf.op, leaf.value) for leaf in leaves] == [("singular_values", None)]
    if is_spectral and not keep and (kind == "sum" or (kind == "max" and inner is leaves[0])):
        return _over_padded(state, at, leaves[0])
    if inner.op == "reshape" and len(axes) == len(u.shape) and not keep:
        return tree.reduce(kind, inner.args[0])
    lengths = [u.shape[k] for k in axes]
    state.traverse(kind, lengths, at.span)
    kept = [k for k in range(len(u.shape)) if keep or k not in axes]

    def entry(*places: Term) -> Term:
        def body(*running: Term) -> Term:
            given = dict(zip((*kept, *axes), (*places, *running), strict=True))
            return u.at(*(given[k] for k in range(len(u.shape))))

        total = state.fold("sum" if kind == "mean" else kind, lengths, body)
        return quotient(total, state.lengths.final(mul(*lengths))) if kind == "mean" else total

    return Value(tuple(ONE if k in axes else u.shape[k] for k in kept), entry)


def _over_padded(state: Elaboration, at: Node, values: Node) -> Value:
    """The kernel has a singular value for each column. Those beyond NumPy's are 0, and so make no
    difference to the largest, or to a sum of a function that is 0 there."""

    def with_values(new: Node) -> Node:
        made = {values: new}
        for old in new_nodes(at.args, made):
            args = tuple(made[arg] for arg in old.args)
            made[old] = old if args == old.args else Node(old.op, args, old.value, old.span)
        return made[at.args[0]]

    def reduced(variant: str) -> Value:
        marked = Node(values.op, values.args, variant, values.span)
        return state.value(Node("reduce", (with_values(marked),), at.value), at.span)

    at_zero, padded, exact = (
        state.value(with_values(number(0))),
        reduced("padded"),
        reduced("exact"),
    )
    return Value((), lambda: (padded if state.simple(at_zero.at()) is NOUGHT else exact).at())


@rule("norm")
def _norm(state: Elaboration, at: Node, u: Value, *_: Value) -> Node:
    (kind, axis, keep), x, axes = at.value[:3], at.args[0], _axes(state, at, u)
    p = at.args[-1]
    order = str(p.value) if p.op == "number" else ("", "inf", "-inf")[tree.infinity(p)]
    order, flat = order if at.args[1:] else "", len(axes) == 1 or kind == "entries"
    total = partial(tree.reduce, axis=axis, keepdims=keep)
    size, plain = apply("abs", x), not at.args[1:]
    if kind in ("fro", "nuc") and len(axes) != 2 and (kind == "nuc" or len(axes) > 2):
        state.misfit(at, "This norm is of a matrix", u)
    if not axes:
        return size
    if x.op == "reshape" and len(u.shape) == 1 and not keep:
        return Node("norm", (x.args[0], *at.args[1:]), tree.Along("entries"))
    if plain and kind == PAPER and len(axes) > 1:
        advice = r"Write \|A\|_F for Frobenius's norm, or \|A\|_2 for the spectral one."
        state.misfit(at, "This norm has two readings", u, advice=advice)
    if (plain and kind != "nuc") or (order == "2" and flat):
        return apply("sqrt", total("sum", x**2))
    if order == "0":
        refuse("This counts entries, and is no norm.", at.span, "Write sum(x != 0).")
    if flat:
        simple = {"1": "sum", "inf": "max", "-inf": "min"}.get(order)
        return total(simple, size) if simple else total("sum", size**p) ** Node("reciprocal", (p,))
    if axes == [0, 1] == list(range(len(u.shape))) and not keep:
        if kind == "nuc" or order == "2":
            return tree.reduce("max" if order else "sum", Node("singular_values", (x,)))
        if order in ("1", "inf") and kind != PAPER:
            return tree.reduce("max", tree.reduce("sum", size, int(order == "inf")))
    advice = "A matrix has the norms 'fro', 'nuc', 2, and in code 1 and inf. Write any other out."
    return state.misfit(at, "This order of norm cannot be read for the shape", u, advice=advice)


@rule("transpose")
def _transpose(state: Elaboration, at: Node, u: Value) -> Value:
    row = not u.row if at.value == PAPER and len(u.shape) == 1 else u.row
    return Value(u.shape[::-1], lambda *places: u.at(*places[::-1]), row, whole=u.whole)


@rule("matmul")
def _matmul(state: Elaboration, at: Node, u: Value, v: Value) -> Value | Node:
    if at.value and not (u.shape and v.shape):
        return Node("mul", at.args)
    if not {len(u.shape), len(v.shape)} <= {1, 2}:
        state.misfit(at, "@ multiplies vectors and matrices, and has here", u, v)
    refuse_adding_conditions(at, u, v)
    state.tie(at, u.shape[-1], v.shape[0], u, v)
    state.traverse("sum", v.shape[:1], at.span)
    left = len(u.shape) - 1

    def entry(*p: Term) -> Term:
        return state.fold(
            "sum", v.shape[:1], lambda k: times(u.at(*p[:left], k), v.at(k, *p[left:]))
        )

    return Value((*u.shape[:-1], *v.shape[1:]), entry, u.row and len(v.shape) == 2)


@rule("juxtapose")
def _juxtapose(state: Elaboration, at: Node, *args: Value) -> Node:
    """Numbers scale, and the other factors are multiplied from the left."""
    factors: list[Node] = []
    for factor, v in zip(at.args, args, strict=True):
        if not v.shape or not factors or not state.value(factors[-1]).shape:
            factors.insert(
                len(factors) - (bool(factors) and bool(state.value(factors[-1]).shape)), factor
            )
            continue
        u = state.value(left := factors.pop())
        if len(u.shape) == 1 and not u.row and v.row:
            column = Node("index", (left, Node("slice", (tree.NOTHING,) * 3), tree.NEWAXIS), 0)
            product = column * Node("transpose", (factor,), PAPER)
        elif v.row or (len(u.shape) == 1 and not u.row):
            advice = r"Transpose one, as in x^\top y, or write the entries with indices."
            state.misfit(at, "These cannot be multiplied", u, v, advice=advice)
        else:
            product = left @ factor
        state.value(product, at.span)
        factors.append(product)
    return Node("mul", tuple(factors))


@rule("inner")
def _inner(state: Elaboration, at: Node, u: Value, v: Value) -> Node:
    if len(u.shape) != len(v.shape):
        state.misfit(at, "The shapes do not fit", u, v)
    return tree.reduce("sum", Node("mul", at.args))


def _side(state: Elaboration, at: Node, u: Value) -> Term:
    if len(u.shape) != 2 or not state.lengths.tie(*u.shape):
        state.misfit(at, "This needs a square matrix, and has", u)
    state.traverse("max", u.shape[:1], at.span)
    return u.shape[0]


@rule("trace")
def _trace(state: Elaboration, at: Node, u: Value) -> Node:
    _side(state, at, u)
    return tree.reduce("sum", Node("diag", at.args))


def _on_diagonal(i: Term, j: Term, entry: Callable[[], Term]) -> Term:
    gap = i - j
    return where(gap, "==", entry(), NOUGHT) if gap.names else entry() if i is j else NOUGHT


@rule("diag")
def _diag(state: Elaboration, at: Node, u: Value) -> Value:
    if len(u.shape) == 1:
        return Value(u.shape * 2, lambda i, j: _on_diagonal(i, j, partial(u.at, i)))
    state.spectral = True
    return Value((_side(state, at, u),), lambda i: u.at(i, i))


@rule("eye", "ones")
def _filled(state: Elaboration, at: Node, *given: Value) -> Value:
    shape = tuple(map(whole, at.args, given)) or (state.lengths.fresh(),)
    if at.op == "ones":
        return Value(shape, lambda *_: ONE)
    return Value(shape * 2, lambda i, j: _on_diagonal(i, j, lambda: ONE))


def _expanded(rows: Sequence[Sequence[Term]]) -> Term:
    """The determinant, by its first row."""
    return plus(*(times(u, _cofactor(rows, 0, j)) for j, u in enumerate(rows[0]))) if rows else ONE


def _cofactor(rows: Sequence[Sequence[Term]], i: int, j: int) -> Term:
    minor = _expanded([[*row[:j], *row[j + 1 :]] for row in (*rows[:i], *rows[i + 1 :])])
    return opposite(minor) if (i + j) % 2 else minor


def _of_matrix(state: Elaboration, function: str, u: Value) -> Term:
    term = node(function, (state.whole_array(u),))
    if not term.symbols:
        refuse("This needs a matrix with a name.", None, 'Declare one, as in {"X[i,j]": "pd"}.')
    return term


@rule("det", "inverse")
def _determinant(state: Elaboration, at: Node, u: Value) -> Value:
    side = _side(state, at, u)

    def entry(*places: Term) -> Term:
        count = state.lengths.final(side)
        if (
            count.names
            or int(count.value) > min(state.longest_written, _MOST_EXPANDED)
            or u.array()
        ):
            whole = _of_matrix(state, at.op, u)
            return entry_of(whole, *places) if places else whole
        run = range(int(count.value))
        rows = [[u.at(num(i + 1), num(j + 1)) for j in run] for i in run]
        if not places:
            return _expanded(rows)
        column = [[partial(_cofactor, rows, j, i) for j in run] for i in run]
        cofactor = chosen(places[0], [partial(chosen, places[1], each) for each in column])
        return quotient(cofactor, _expanded(rows))

    return Value(u.shape if at.op == "inverse" else (), entry)


@rule("eigenvalues")
def _eigenvalues(state: Elaboration, at: Node, u: Value) -> Value:
    state.spectral = True
    return Value((_side(state, at, u),), lambda i: entry_of(_of_matrix(state, at.op, u), i))


@rule("singular_values")
def _singular_values(state: Elaboration, at: Node, u: Value) -> Value:
    if len(u.shape) != 2:
        state.misfit(at, "This needs a matrix, and has", u)
    state.spectral = True
    state.traverse("max", u.shape, at.span)
    if at.value == "padded":
        return Value(u.shape[1:], lambda i: entry_of(_of_matrix(state, at.op, u), i))
    rows, columns = map(state.lengths.resolved, u.shape)
    count = rows if not (rows - columns).names and (rows - columns).value < 0 else columns

    def entry(place: Term) -> Term:
        if place is ONE:
            return state.fold("max", u.shape[1:], partial(entry_of, _of_matrix(state, at.op, u)))
        spare = state.lengths.final(rows + columns - count * 2)
        if spare.names or spare.value < 0:
            advice = "Take their sum or the largest, or make the matrix square."
            state.misfit(at, "The number of singular values is unknown", u, advice=advice)
        last = state.lengths.final(columns)
        return entry_of(_of_matrix(state, at.op, u), last + 1 - place)

    return Value((count,), entry)
