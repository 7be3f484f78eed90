"""That two terms with sums are equal: the steps of the kernel's normal form, one by one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import permutations

from axioms.atoms.written import TWO, minus, plus, times
from axioms.coq.arrays.scalars import Scalar, about, at_places, comparison, scalar_sign, structured
from axioms.coq.arrays.scope import Scope, Symbol
from axioms.coq.arrays.terms import FOLDS, OPERATIONS, body_at, swapped
from axioms.coq.terms import RELATIONS, Declined, compared, constant
from axioms.errors import InvalidCertificate
from axioms.kernel.arrays import at, bind, is_whole
from axioms.kernel.checker import subgoals
from axioms.kernel.goals import Sign
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.signs import ANY, ZERO, Signs
from axioms.kernel.sums import monomials, normal
from axioms.kernel.terms import (
    INDEXED,
    NOUGHT,
    ONE,
    Term,
    base_and_exponent,
    is_integer,
    mul,
    tidy,
    var,
    walk,
)

Prover = Callable[[Scope, Term, Term], None]
_HOLE = var("#hole")


def equal(scope: Scope, left: Term, right: Term) -> None:
    """Close the goal that two terms are equal."""
    if scope(left) == scope(right):
        scope.write("reflexivity.")
        return
    if left.op == right.op and left.op in FOLDS and tidy(left) is tidy(right):
        _congruent(scope, left, right)
        return
    if left.op == right.op == "entry" and tidy(left) is tidy(right):
        symmetric = structured(scope, left.args[0], "symmetric")
        scope.write(f"exact {at_places(scope, symmetric, left)}.")
        return
    scalars = walk(minus(left, right), lambda sub: sub.op not in INDEXED)
    if guarded := [sub for sub in scalars if sub.op == "if" and is_whole(tidy(sub.args[0]))]:
        _by_guard(scope, left, right, guarded[-1])
        return
    for atom in atoms_of(left, right):
        left, right = _rewritten(scope, left, right, atom, tidy(atom), equal)
    if not _cancels(scope, left, right):
        for atom in atoms_of(tidy(minus(left, right))):
            left, right = _rewritten(scope, left, right, atom, normal(atom), _expanded)
    comparison(*_without_squared(scope, left, right)).close("compared_at", ZERO)


def _without_squared(scope: Scope, left: Term, right: Term) -> tuple[Scope, Term, Signs, Term]:
    """The scalar exporter would multiply out a square under a root, and lose its sign. So a
    variable stands for what is squared there, if the sides are then alike."""
    scalars = walk(minus(left, right), lambda sub: sub.op not in INDEXED)
    roots = [sub for sub in scalars if sub.op == "pow" and not is_integer(sub.args[1])]
    below = (sub for root in roots for sub in walk(root, lambda sub: sub.op not in INDEXED))
    squared = {tidy(sub.args[0]) for sub in below if sub.op == "pow" and sub.args[1] is TWO}
    sums = [sub for sub in scalars if sub.op == "add" and tidy(sub) in squared]
    names = {sub: var(f"#sum{tidy(sub).rank}") for sub in sums}
    if not sums or tidy(swapped(minus(left, right), names)) is not NOUGHT:
        return scope, left, ZERO, right
    for old in reversed(sums):
        left, right = _rewritten(scope, left, right, old, tidy(old), equal)
        scope = scope.having(names[old].value, Symbol(scope(tidy(old))))
    names = {tidy(old): name for old, name in names.items()}
    return scope, swapped(left, names), ZERO, swapped(right, names)


def _by_guard(scope: Scope, left: Term, right: Term, branch: Term) -> None:
    """Take each side of a guard on indices, since only there are its entries in their arrays."""
    (guard, *values), signs = branch.args, branch.value
    sides = compared(guard) or (guard, NOUGHT)
    options = [(True, signs, values[0]), (False, ANY - signs, values[1])]
    scalar = Scalar(scope, tidy(guard), about(scope, guard))
    known = [option for option in options if scalar.region.signs(tidy(scalar.term)) <= option[1]]
    if not known:
        name = scope.script.name("H")
        scope.write(
            f"destruct (decided {RELATIONS[signs]} {scope(tidy(guard))} 0) as [{name} | {name}]."
        )
        for _, side, _ in options:
            (inner := scope.copy()).facts[tidy(guard), side] = name
            _by_guard(inner, left, right, branch)
        return
    first, side, value = known[0]

    def prove(inner: Scope, *_: Term) -> None:
        arguments = " ".join(map(inner, (*sides, *values)))
        inner.apply("taken", RELATIONS[signs], arguments, str(first).lower())
        scalar_sign(inner, minus(*sides), side)

    equal(scope, *_rewritten(scope, left, right, branch, value, prove))


def _cancels(scope: Scope, left: Term, right: Term) -> bool:
    scalar = comparison(scope, left, ZERO, right)
    try:
        return not subgoals(Sign(tidy(scalar.term), scalar.region, ZERO), ("identity",))
    except InvalidCertificate:
        return False


def with_hole(scope: Scope, old: Term, *terms: Term, deep: bool = False) -> list[str]:
    """The terms, with z in the place of a subterm."""
    holed = scope.having(_HOLE.value, Symbol("z"))
    return [holed(swapped(term, {old: _HOLE}, deep=deep)) for term in terms]


def _rewritten(
    scope: Scope, left: Term, right: Term, old: Term, new: Term, prove: Prover
) -> tuple[Term, Term]:
    """The sides of the goal, once an atom has given way to an equal term."""
    if scope(old) != scope(new):
        if (key := ("equal", old, new)) not in scope.shown:
            name, inner = scope.claim(f"{scope(old)} = {scope(new)}")
            prove(inner, old, new)
            scope.shown[key] = name
        goal = " = ".join(with_hole(scope, old, left, right))
        scope.apply(f"eq_ind_r (x := {scope(new)}) (fun z => {goal}) _ {scope.shown[key]}", holes=0)
    return swapped(left, {old: new}), swapped(right, {old: new})


def _congruent(scope: Scope, left: Term, right: Term, prove: Prover = equal) -> None:
    """Folds of equal terms are equal."""
    index = scope.new_index(tidy(left.args[0]))
    scope.apply(
        "same_terms", OPERATIONS[left.op], scope.terms(left), scope.notation.function(right)
    )
    prove(scope.opened(index), body_at(left, index), body_at(right, index))


def _expanded(scope: Scope, whole: Term, result: Term) -> None:
    """A fold equals its normal form. A sum is first split into sums of one product each."""
    if whole.op != "sum":
        if whole.op not in FOLDS:
            raise Declined("An identity needs a law of matrices that the Coq library lacks.")
        _congruent(scope, whole, result)
        return
    index, weights, products = scope.new_index(whole.args[0]), [], []
    for monomial in monomials(normal(at(whole, index))):
        factors = monomial.args if monomial.op == "mul" else (monomial,)
        weight = mul(*(factor for factor in factors if index not in factor.symbols))
        weights.append(constant(weight.value) if weight.op == "num" else weight)
        products.append(mul(*(factor for factor in factors if index in factor.symbols)))
    sums = [bind("sum", index, product, simplify=False) for product in products]
    pairs = (
        f"({scope(c)}, {scope.notation.function(s)})" for c, s in zip(weights, sums, strict=True)
    )
    scope.apply(f"eq_trans (linear {scope.terms(whole)} [{'; '.join(pairs)}] _)")
    equal(scope.opened(index), body_at(whole, index), plus(NOUGHT, *map(times, weights, products)))
    total = plus(NOUGHT, *map(times, weights, sums))
    for each in dict.fromkeys(sums):
        if (nest := normal(tidy(each))) is not tidy(each):
            total, result = _rewritten(scope, total, result, each, nest, _nested)
    equal(scope, total, result)


def _nest(indices: Sequence[Term], body: Term) -> Term:
    for index in reversed(indices):
        body = bind("sum", index, body, simplify=False)
    return body


def _nested(scope: Scope, whole: Term, result: Term) -> None:
    """The sum of a product equals a nest of sums, which takes in the sums among its factors."""
    if whole.args[1] is ONE:
        scope.write(f"apply (sum_ones {scope.whole(whole.args[0])}); whole.")
        return
    indices = [scope.new_index(whole.args[0])]
    body = at(whole, indices[0])
    while factor := next((f for f in (body, *body.args * (body.op == "mul")) if _is_sum(f)), None):
        inner = base_and_exponent(factor)[0]
        indices.append(scope.new_index(inner.args[0]))
        body = mul(body, inner**-1, at(inner, indices[-1]))
    wanted = next((p for p in permutations(indices) if tidy(_nest(p, body)) is result), None)
    if not wanted:
        raise Declined("An identity picks a term out of a sum, which the Coq library cannot.")
    scope.write(f"transitivity {scope(_nest(indices, body))}.")
    _congruent(scope.copy(), whole, _nest(indices, body))
    for depth, index in enumerate(wanted):
        for k in range(indices.index(index), depth, -1):
            before = _nest(indices, body)
            indices[k - 1 : k + 1] = indices[k], indices[k - 1]
            scope.write(f"transitivity {scope(_nest(indices, body))}.")
            _exchanged(k - 1, scope.copy(), before, _nest(indices, body))
    equal(scope, _nest(indices, body), result)


def _is_sum(factor: Term) -> bool:
    base, power = base_and_exponent(factor)
    return base.op == "sum" and power.q == 1 and power > 0


def _exchanged(depth: int, scope: Scope, left: Term, right: Term) -> None:
    if depth:
        _congruent(scope, left, right, lambda *inner: _exchanged(depth - 1, *inner))
        return
    index, name = scope.new_index(left.args[0]), scope.script.name("i")
    row = scope.with_index(index, name).notation.function(body_at(left, index))
    lengths = (scope.whole(side.args[0]) for side in (left, right))
    scope.write(f"exact (exchange {' '.join(lengths)} (fun {name} => {row})).")
