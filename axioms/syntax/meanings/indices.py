"""Entries, slices and binders, and the operations that only rearrange entries."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from axioms.atoms.written import where
from axioms.kernel import arrays
from axioms.kernel.terms import NOUGHT, ONE, Term, add, mul, num, substitute, var
from axioms.syntax.elaboration import NEUTRAL, Elaboration, Value, chosen, rule
from axioms.syntax.lengths import Reach, slope
from axioms.syntax.meanings.entrywise import test_of
from axioms.syntax.tree import NOTHING, Node, infinity, refuse

ORIGIN = "#origin of "


@rule("nothing", "newaxis", "slice")
def _no_value(_: Elaboration, at: Node, *__: Value) -> Value:
    return Value((), lambda: refuse("This stands where a number is needed.", at.span))


def whole(at: Node, value: Value) -> Term:
    if infinity(at):
        refuse("A sum has finitely many terms.", at.span, "Write n, which stands for every size.")
    if value.whole is None:
        advice = "Write whole numbers, indices and sizes, joined by +, - and *."
        refuse("This must be a whole number.", at.span, advice)
    return value.whole


def _extreme(state: Elaboration, term: Term, upper: bool, at: Node) -> Term:
    """The term's least or greatest value as its indices run, from the innermost outward."""
    for name, limits in reversed(state.limits.items()):
        if name in term.names:
            if (scale := slope(term, name)).op != "num" or (term - scale * var(name)).names & {
                name
            }:
                refuse("An index may be multiplied only by a number.", at.span)
            term = substitute(term, {name: limits[(scale.value > 0) == upper]})
    return term


@rule("bound")
def _index(state: Elaboration, at: Node, low: Value, high: Value) -> Value:
    if at.args[1] is NOTHING:
        first = num(state.origin) if at.args[0] is NOTHING else whole(at.args[0], low)
        limits = first, state.lengths.fresh() + (state.origin - 1)
    else:
        limits = whole(at.args[0], low), whole(at.args[1], high)
    name = f"@{len(state.limits)}"
    state.limits[name] = limits
    return Value((), lambda: state.current[at], whole=var(name))


@rule("binder")
def _binder(state: Elaboration, at: Node, body: Value, index: Value, guard: Value) -> Value:
    kind, bound = at.value[0], at.args[1]
    low, high = state.limits[whole(bound, index).value]
    first, last = _extreme(state, low, False, at), _extreme(state, high, True, at)
    test = None if at.args[2] is NOTHING else test_of(at.args[2], guard)
    if kind not in NEUTRAL and (test or (first, last) != (low, high)):
        advice = "Let the index run between fixed limits."
        refuse("Only a sum or a product may have a guard, or limits that move.", at.span, advice)
    if not (high - low).names and (high - low).value < -1:
        refuse("The limits are in the wrong order.", at.span, "Put the lower one first.")
    if kind in NEUTRAL:  # Part of an axis is all of it, with a guard.
        first = num(min(substitute(first, dict.fromkeys(first.names, ONE)).value, 1))
    count = last - first + 1
    state.traverse(kind, [count], at.span)

    def term(places: Sequence[Term], value: Term) -> Term:
        def guarded() -> Term:
            inner = body.at(*places)
            return test()(inner, NEUTRAL[kind]) if test else inner

        return state.with_indices({bound: value}, guarded)

    def start(place: Term) -> Term:
        return place + state.lengths.final(first) - 1

    if kind == "table":
        return Value((count, *body.shape), lambda place, *rest: term(rest, start(place)))

    def entry(*places: Term) -> Term:
        ends = [
            state.lengths.final(end) if limit is NOTHING else state.simple(state.value(limit).at())
            for limit, end in zip(bound.args, (low, high), strict=True)
        ]
        if not (ends[0].names | ends[1].names):
            run = range(int(ends[0].value), int(ends[1].value) + 1)
            if run.stop - run.start <= state.longest_written:
                return state.written_out(kind, run, partial(term, places))

        def within(place: Term) -> Term:
            value = start(place)
            gaps = [value - ends[0]] * (low is not first) + [ends[1] - value] * (high is not last)
            if any(gap.op == "num" and gap.value < 0 for gap in gaps):
                return NEUTRAL[kind]
            inner = term(places, value)
            for gap in (gap for gap in gaps if gap.op != "num"):
                inner = where(gap, ">=", inner, NEUTRAL[kind])
            return inner

        return state.fold(kind, [count], within)

    return Value(body.shape, entry, body.row)


@rule("index")
def _entries(state: Elaboration, at: Node, array: Value, *given: Value) -> Value:
    parts = at.args[1:]
    if sum(part.op != "newaxis" for part in parts) > len(array.shape):
        state.misfit(at, "This has too many indices for what it indexes", array)
    labels = [value for value in given if value.shape]
    picked, own = state.broadcast(at, labels) if labels else ((), lambda *_: ())
    numbered = [k for k, part in enumerate(parts) if part.op not in ("slice", "newaxis")]
    if labels and numbered != list(range(numbered[0], numbered[-1] + 1)):
        refuse("A slice stands between arrays of indices.", at.span, "Index in two steps.")
    shape: list[Term] = []
    sources: list[Callable[[Sequence[Term]], Term]] = []
    for k, (part, value) in enumerate(zip(parts, given, strict=True)):
        if part.op == "newaxis":
            shape.append(ONE)
        elif part.op == "slice":
            count, place = _slice(state, part, array.shape[len(sources)])
            sources.append(partial(lambda f, n, places: f(places[n]), place, len(shape)))
            shape.append(count)
        else:
            if k == numbered[0]:
                among = slice(len(shape), len(shape) + len(picked))
                shape += picked
            place = _place(state, at, part, value, array.shape[len(sources)])
            sources.append(partial(lambda f, v, s, p: f(*own(v, tuple(p[s]))), place, value, among))
    kept = len(shape)

    def entry(*places: Term) -> Term:
        return _selected(state, array, [*(source(places) for source in sources), *places[kept:]])

    return Value((*shape, *array.shape[len(sources) :]), entry)


def _selected(state: Elaboration, array: Value, places: list[Term]) -> Term:
    """A label from data is no whole number as written, so a sum picks its entry out."""
    for axis, label in enumerate(places):
        if not arrays.is_whole(label):

            def pick(place: Term, axis: int = axis, label: Term = label) -> Term:
                entry = _selected(state, array, [*places[:axis], place, *places[axis + 1 :]])
                return where(place - label, "==", entry, NOUGHT)

            return state.fold("sum", [array.shape[axis]], pick)
    return array.at(*places)


def _place(
    state: Elaboration, at: Node, part: Node, value: Value, length: Term
) -> Callable[..., Term]:
    """From the places of a label, if it is one of an array, to the place that it stands for."""
    source = part.args[0] if part.op == "scalar" else part
    source = source.args[0] if source.op == "index" else source
    if value.whole is None and source.op == "name" and len(state.value(source).shape) == 1:
        state.tie(at, state.maps.setdefault(source.value, length), length)
        state.lengths.traversed.append(length)
        return value.at
    origin = num(state.origin if at.value is None else at.value)
    if source.op == "binder" and state.value(source.args[0]).whole:  # As in np.arange(n).
        value = replace(value, whole=state.value(source.args[0]).whole)
        origin = NOUGHT
    if infinity(at):
        refuse("A sum has finitely many terms.", at.span, "Write n, which stands for every size.")
    if value.whole is None:
        first, last = (num(end) for end in _labels(source, part))
        origin = NOUGHT if source.op == "data" and at.value is None else origin
    else:
        first, last = (_extreme(state, value.whole, upper, at) for upper in (False, True))
        unlimited = any(name.startswith("#") for name in last.names)
        if at.value is None and state.origin and not unlimited and at.args[0].op == "name":
            origin = var(ORIGIN + at.args[0].value)
        if not last.names and last.value < 0:  # From the end.
            state.lengths.traversed.append(length)
            state.lengths.need(first + length + 1, at.span)
            return lambda *places: state.simple(value.at(*places)) + state.lengths.final(length) + 1
    is_run = part.op == "data" and value.shape == (last - first + 1,)
    if is_run and (part.value.array[1:] - part.value.array[:-1] == 1).all():
        value = replace(value, at=lambda place: place + first - 1)
    state.lengths.reaches.append(Reach(length, first - origin + 1, last - origin + 1, at.span))
    return lambda *places: state.simple(value.at(*places)) - state.lengths.final(origin) + 1


def _labels(source: Node, part: Node) -> tuple[int, int]:
    """The least and the greatest of an array of labels."""
    if source.op == "data":
        labels = source.value.array.ravel().tolist()
    else:
        labels = [item.value if item.op == "number" else 0.5 for item in source.args]
    if source.op not in ("data", "stack") or any(label != int(label) for label in labels):
        advice = "Write whole numbers, indices and sizes, joined by +, - and *, or labels."
        refuse("This cannot be an index.", part.span, advice)
    return int(min(labels)), int(max(labels))


def _slice(state: Elaboration, at: Node, length: Term) -> tuple[Term, Callable[[Term], Term]]:
    """Its length, and the function from its places to the axis's."""
    parts = [None if part is NOTHING else whole(part, state.value(part)) for part in at.args]
    known, (start, stop, step) = state.lengths.resolved(length), parts
    if not any(part and part.names for part in (known, *parts)) and step is not NOUGHT:
        ends = [None if part is None else int(part.value) for part in parts]
        run = range(1, int(known.value) + 1)[ends[0] : ends[1] : ends[2]]
        return num(len(run)), lambda place: (place - 1) * run.step + run.start
    if step is num(-1) and not start and not stop:
        return length, lambda place: state.lengths.final(length) + 1 - place
    if step not in (None, ONE) or any("@" in name for p in parts if p for name in p.names):
        refuse("This slice needs an axis of fixed length.", at.span, "Write a Sum with limits.")
    low, high = (
        p + length if p.op == "num" and p.value < 0 else p
        for p in (start or NOUGHT, stop or length)
    )
    if low is not NOUGHT:
        state.lengths.need(low + 1, at.span)
    state.lengths.need(length - high + 1, at.span)
    state.lengths.traversed.append(length)
    return high - low, lambda place: place + state.lengths.final(low)


@rule("length")
def _length(state: Elaboration, at: Node, u: Value) -> Value:
    if at.value is not None and not -len(u.shape) <= at.value < len(u.shape):
        state.misfit(at, "This has no such axis", u)
    lengths = u.shape if at.value is None else [u.shape[at.value]]
    state.traverse("length", lengths, at.span)
    return Value((), lambda: state.lengths.final(mul(*lengths)), whole=mul(*lengths))


@rule("stack")
def _stack(state: Elaboration, at: Node, *items: Value) -> Value:
    if not items:
        refuse("The list is empty.", at.span)
    _alike(state, at, items, None)
    state.longest_written = max(state.longest_written, len(items))
    shape = (num(len(items)), *items[0].shape)

    def entry(place: Term, *rest: Term) -> Term:
        return chosen(place, [partial(item.at, *rest) for item in items])

    conditions = all(item.test for item in items)
    test = (lambda *places: partial(where, entry(*places), ">")) if conditions else None
    return Value(shape, entry, test=test)


@rule("at_least_1d")
def _at_least_1d(_: Elaboration, at: Node, u: Value) -> Node:
    return at.args[0] if u.shape else Node("stack", at.args)


def _alike(state: Elaboration, at: Node, items: Sequence[Value], but: int | None) -> None:
    for item in items[1:]:
        if len(item.shape) != len(items[0].shape):
            state.misfit(at, "The shapes do not fit", items[0], item)
        for axis, pair in enumerate(zip(items[0].shape, item.shape, strict=True)):
            if axis != but:
                state.tie(at, *pair, items[0], item)


@rule("concatenate")
def _concatenate(state: Elaboration, at: Node, *items: Value) -> Value:
    shape = items[0].shape
    if not -len(shape) <= at.value < len(shape):
        state.misfit(at, "This has no such axis", items[0])
    axis = at.value % len(shape)
    _alike(state, at, items, axis)
    ends = list(accumulate((item.shape[axis] for item in items), add, initial=NOUGHT))
    if ends[-1].op == "num" and int(ends[-1].value) <= len(items) * state.longest_written:
        state.longest_written = max(state.longest_written, int(ends[-1].value))

    def entry(*places: Term, k: int = 0) -> Term:
        def own() -> Term:
            place = places[axis] - state.lengths.final(ends[k])
            return items[k].at(*places[:axis], place, *places[axis + 1 :])

        spare = state.lengths.final(ends[k + 1]) - places[axis]
        if k + 1 == len(items) or (spare.op == "num" and spare.value >= 0):
            return own()
        later = entry(*places, k=k + 1)
        return later if spare.op == "num" else where(spare, ">=", own(), later)

    return Value((*shape[:axis], ends[-1], *shape[axis + 1 :]), entry)


@rule("reshape")
def _reshape(state: Elaboration, at: Node, u: Value) -> Value:
    wanted, order = at.value
    old = [state.lengths.resolved(length) for length in u.shape]
    long = [k for k, length in enumerate(old) if length is not ONE]
    if len(long) <= 1 and sum(n != 1 for n in wanted) == 1:  # It only gains or loses axes of 1.
        axis, length = next(k for k, n in enumerate(wanted) if n != 1), mul(*u.shape)
        if wanted[axis] != -1:
            state.tie(at, length, num(wanted[axis]), u)
        shape = tuple(length if k == axis else ONE for k in range(len(wanted)))
        return Value(
            shape, lambda *p: u.at(*(p[axis] if k in long else ONE for k in range(len(old))))
        )
    if len(old) == 1 and -1 not in wanted:
        state.tie(at, old[0], num(math.prod(wanted)), u)
        old = [num(math.prod(wanted))]
    if any(length.names for length in old):
        advice = "Reduce over its axes as they are."
        problem = "Only an array of fixed size can be reshaped"
        refusal = partial(state.misfit, at, problem, u, advice=advice)
        return Value((mul(*old),), lambda _: refusal()) if wanted == (-1,) else refusal()
    lengths = [int(length.value) for length in old]
    total = math.prod(lengths)
    new = [total // max(1, -math.prod(wanted)) if n == -1 else n for n in wanted]
    if math.prod(new) != total:
        state.misfit(at, f"This cannot take the shape {wanted}", u, advice="Change the shape.")
    state.longest_written = max(state.longest_written, *new, 1)
    step = 1 if order == "C" else -1

    def entry(*places: Term) -> Term:
        flat = NOUGHT
        for place, length in list(zip(places, new, strict=True))[::step]:
            flat = flat * length + place - 1
        return chosen(flat + 1, [partial(source, k) for k in range(total)])

    def source(k: int) -> Term:
        strides = [math.prod(lengths[::step][a + 1 :]) for a in range(len(lengths))][::step]
        return u.at(*(num(k // s % n + 1) for s, n in zip(strides, lengths, strict=True)))

    return Value(tuple(map(num, new)), entry)
