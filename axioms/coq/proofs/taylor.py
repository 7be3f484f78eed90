"""Taylor's theorem."""

from __future__ import annotations

from itertools import pairwise

from axioms.atoms.written import minus, plus, times
from axioms.coq.proofs.regions import include
from axioms.coq.proofs.signs import Guides, keep_in, sign_guides
from axioms.coq.proofs.task import Context, Task, follows
from axioms.coq.script import Variable
from axioms.coq.terms import bounds, derivative, lowered, needs, placed, put, raised, replaced
from axioms.kernel import calculus
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.rules.tight import expansion
from axioms.kernel.signs import ANY
from axioms.kernel.terms import NOUGHT, ONE, Term, num, var


def coefficients_of(term: Term, name: str, order: int) -> list[Term]:
    """f, f′, f″/2 and so on."""
    found = [term]
    for k in range(1, order + 1):
        found.append(calculus.derivative(found[-1], name) / k)
    return list(map(placed, found))


def are_coefficients(line: Context, name: str, terms: list[Term]) -> None:
    """Close the goal that these are the Taylor coefficients of the first, all along the line."""
    for k, (term, following) in enumerate(pairwise(terms), start=1):
        line.script.write("split; [apply derives |].")
        include(line, needs(term, [name], smooth=True))
        slope = derivative(term, {name: ONE})
        Task.of(line, Sign, NOUGHT, ANY).equal(slope, times(num(k), following))
    line.script.write("exact I.")


def polynomial_of(terms: list[Term], name: str, centre: Term, offset: Term, last: Term) -> Term:
    """The library's `expansion`, with this as its last coefficient."""
    total = times(last, raised(offset, len(terms) - 1))
    for k, term in reversed(list(enumerate(terms[:-1]))):
        total = plus(times(put(term, {name: centre}), raised(offset, k)), total)
    return total


@follows("taylor")
def taylor(
    task: Task,
    guides: Guides,
    atom: Term,
    centre: Term,
    order: int,
    span: Interval,
    name: str,
    last: Interval,
) -> None:
    terms = coefficients_of(expansion(atom, centre, 0, name)[0], name, order)
    inner, centre, reasons = placed(atom.args[0]), placed(centre), sign_guides(guides)
    for term in (inner, centre):
        keep_in(task, term, span, reasons)
    kept = [*task.context.assumed] if terms[0].names != {name} else []
    line = Context(task.script, {**task.context.box, name: span}, kept, listed=set(kept))
    arguments = Variable(name), inner, centre, *terms[:2], terms[2:], line.facts, bounds(name, last)
    task.script.apply("taylor", *arguments, checks=1)
    are_coefficients(line, name, terms)
    keep_in(Task.of(line, Sign, NOUGHT, ANY), terms[-1], last, reasons)
    task.script.apply("included", checks=1)
    whole = polynomial_of(terms, name, centre, minus(inner, centre), var(name))
    task.context.box[name] = last
    task.term = replaced(task.term, {lowered(atom): whole})
    task.prove(guides[-1])
