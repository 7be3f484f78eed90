"""Hessians: their minors, their pivots, and the pieces and guards of a formula with branches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from axioms.kernel.calculus import Matrix as Entries
from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Semidefinite, Sign
from axioms.kernel.regions import Region
from axioms.kernel.rules.convexity import Cell, cells
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import NOUGHT, ONE, Term
from axioms.printing.parts import length
from axioms.prose.layout import given, items, listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.reasons import signs_of
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_routine, is_void
from axioms.prose.terms.forms import alternatives
from axioms.prose.vocabulary import fits


@dataclass(frozen=True)
class Matrix(Name):
    """A Hessian or what is left of it. `rows` are its variables, and `of` its function, if any."""

    rows: tuple[str, ...] = ()
    of: Name | None = None

    def entry(self, *indices: int) -> Name:
        variables = [self.rows[index] for index in indices]
        return self.of.derived(*variables) if self.of else Name(f"{self}[{', '.join(variables)}]")

    def minor(self, indices: tuple[int, ...]) -> Name:
        if len(indices) == 1:
            return self.entry(*indices, *indices)
        part = f"[{', '.join(self.rows[i] for i in indices)}]" * (len(indices) < len(self.rows))
        return Name(f"det {self}{part}", spelled=True)

    @property
    def described(self) -> str:
        return f"the Hessian ${self}$ of ${self.of.signed}$" if self.of else f"${self}$"


def hessian_of(pen: Pen, name: Name, variables: Sequence[str]) -> Matrix:
    letter = pen.letter_for((name.signed, *variables), "H")
    return Matrix(letter, rows=tuple(map(pen.variable, variables)), of=name)


def _mixed(pen: Pen, matrix: Matrix, terms: Entries) -> str:
    """ "∂²f/∂x∂y = …" for each entry off the diagonal, unless they are too long to be of use."""
    forms = {}
    for i, j in combinations(range(len(terms)), 2):
        name = matrix.entry(i, j)
        forms[str(name)] = min(alternatives(name.value(terms[i][j]), pen.region), key=length)
    if not all(map(fits, forms.values())) or sum(map(length, forms.values())) > 300:
        return ""
    return listed(f"${name} = {pen(form)}$" for name, form in forms.items())


def _matrix(pen: Pen, step: Step, name: Name) -> Matrix:
    rows = tuple(str(index + 1) for index in range(len(step.goal.matrix)))
    return name if isinstance(name, Matrix) else Matrix(pen.fresh("HMQ"), rows=rows)


def _vanishes(term: Term, goal: Sign | Semidefinite) -> bool:
    return any(signs_of(form, goal.region) == ZERO for form in alternatives(term, goal.region))


def is_flat(step: Step) -> bool:
    """Whether the matrix is 0."""
    return is_routine(step) and all(
        _vanishes(t, step.goal) for row in step.goal.matrix for t in row
    )


@wording("minors", routine=True)
def minors(pen: Pen, step: Step, name: Name) -> str:
    matrix, size = _matrix(pen, step, name), len(step.goal.matrix)
    subsets = [rows for k in range(size) for rows in combinations(range(size), k + 1)]
    names = dict(zip(step.children, map(matrix.minor, subsets), strict=True))
    noughts = [e for e in step.children[size:] if e.rule == "identity" or e.goal.term is NOUGHT]
    proofs = [pen.prove(each, names[each]) for each in step.children if each not in noughts]
    if size < 2:
        return "".join(proofs)
    if noughts:
        proofs.append(f"${' = '.join(str(names[each]) for each in noughts)} = 0$.")
    if mixed := _mixed(pen, matrix, step.goal.matrix):
        proofs[size] = f"{mixed}{', so' if proofs[size].startswith('$') else '.'} {proofs[size]}"
    return f"{matrix.described} has no negative principal minor: {items(proofs)}"


@wording("pivot", routine=True)
def pivot(pen: Pen, step: Step, name: Name) -> str:
    matrix, (index, zero), (*needs, rest) = _matrix(pen, step, name), step.arguments, step.children
    at, rows = matrix.rows[index], matrix.rows[:index] + matrix.rows[index + 1 :]
    if zero and rows:
        row = f"the row for ${at}$ of {matrix.described} is $0$, so we leave it out."
        return sentences(row, pen.aside(*needs), pen.prove(rest, replace(matrix, rows=rows)))
    opening = pen.prove(needs[0], matrix.entry(index, index))
    if not rows:
        return opening
    smaller = Matrix(pen.fresh("STUVX"), rows=rows)
    complement = f"eliminating ${at}$ in the same way leaves a matrix ${smaller}$."
    if pen.once("Schur") or matrix.of:
        i, j = pen.dummies(2)
        entries = (
            f"{matrix}[{i}, {j}] − {matrix}[{i}, {at}]·{matrix}[{j}, {at}]/{matrix}[{at}, {at}]"
        )
        complement = (
            f"so {matrix.described} is positive semidefinite if its Schur complement"
            f" ${smaller}$ is, where ${smaller}[{i}, {j}] = {entries}$ for ${i}, {j} ≠ {at}$."
        )
    return sentences(opening, complement, then("now", pen.prove(rest, smaller)))


def semidefinite(pen: Pen, step: Step, name: Name, variables: Sequence[str]) -> str:
    """The second derivative of the named function, or its Hessian."""
    if is_flat(step):
        return f"${name}$ is affine."
    return pen.prove(step, hessian_of(pen, name, variables), stated=True)


def _where(pen: Pen, step: Step, guards: Iterable[Term]) -> str:
    """Where the step's goal holds, in terms of these guards alone."""
    region, pinned = step.goal.region, set(map(step.goal.region.pin, guards))
    own = Region(region.box, [fact for fact in region.facts if fact[0] in pinned])
    return "".join(
        given(text, about) for about, text in pen.conditions(own, pen.region, ()).items()
    )


def _piece(pen: Pen, cell: Cell, step: Step, name: Name, variables: Sequence[str]) -> str:
    where, formula = (
        _where(pen, step, dict(cell.path)),
        pen.equation(name.telling(None), cell.piece),
    )
    if is_flat(step):
        return f"{where}${formula}$ is affine."
    argument = semidefinite(pen, step, name, variables)
    return f"{where}${formula}${', so' if argument.startswith('$') else '.'} {argument}"


def _guards(pen: Pen, name: Name, crossings: dict[Term, list[Step]], straight: bool) -> str:
    """Why the slope never drops. `straight` says that the branch boundaries are points on a
    line."""
    smooth = [
        guard
        for guard, steps in crossings.items()
        if all(is_routine(each) and _vanishes(each.goal.term, each.goal) for each in steps)
    ]
    places = listed((pen.fact(guard, ZERO) for guard in smooth), "or")
    texts = [f"the pieces have the same slope where {places}."] * bool(smooth)
    kinks = {
        (guard, each.goal.term if is_routine(each) else each): each
        for guard, steps in crossings.items()
        for each in steps * (guard not in smooth)
    }
    if kinks:
        jump = name.labelled(pen.fresh("JΔ"))
        way = "from left to right" if straight else "along the normal"
        jumps = [
            _where(pen, each, crossings) + pen.prove(each, jump, stated=True)
            for each in kinks.values()
        ]
        texts.append(
            f"from one piece to the next the slope {way} changes by ${jump}$, and never"
            f" {name.either('drops', 'rises')}: {items(jumps)}"
        )
    return sentences(*texts)


def pieces(
    pen: Pen,
    term: Term,
    name: Name,
    variables: Sequence[str],
    infeasible: Sequence[int],
    steps: Sequence[Step],
) -> str:
    """The steps of `second_order`, for a term with branches."""
    occupied = [cell for index, cell in enumerate(cells(term)) if index not in infeasible]
    hessians = [each for each in steps if isinstance(each.goal, Semidefinite)]
    pairs = list(combinations(occupied, 2))
    others, meetings = steps[: len(steps) - len(pairs)], steps[len(steps) - len(pairs) :]
    before = pen.aside(*(each for each in others if each not in hessians))
    live = [
        (cell, each) for cell, each in zip(occupied, hessians, strict=True) if not is_void(each)
    ]
    texts = items(_piece(pen, cell, each, name, variables) for cell, each in live)
    crossings: dict[Term, list[Step]] = {}
    for (below, above), each in zip(pairs, meetings, strict=True):
        if not is_void(each):
            guard = next(a[0] for a, b in zip(below.path, above.path, strict=False) if a != b)
            crossings.setdefault(guard, []).append(each)
    straight = len(variables) == 1 and all(
        derivative(guard, variables[0]) is ONE for guard in crossings
    )
    return sentences(before, texts, _guards(pen, name, crossings, straight))
