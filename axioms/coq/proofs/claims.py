"""Claims about one point of a region, and the new variables that their proofs may bring in."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from axioms.coq.proofs.limits import limit
from axioms.coq.proofs.regions import include
from axioms.coq.proofs.task import Task
from axioms.coq.script import Variable
from axioms.coq.terms import Fact, derivative, needs, placed, put
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import INFINITY, Interval
from axioms.kernel.signs import NONNEGATIVE, POSITIVE
from axioms.kernel.terms import NOUGHT, ONE, Term, tidy

Reason = Derivation | Term | None  # For a sign: a guide, an equal term that shows it, or nothing.


def far_out(task: Task, name: str, form: Term, positive: Derivation) -> None:
    """Take a value above 1 at which a form with a positive limit is positive."""
    value, facts = limit(task, form, name, upper=True)
    task.have_all(facts)
    task.script.apply("far_out", Variable(name), form, value, checks=1)
    task.sign(value, POSITIVE, positive)
    _take(task, name, Interval(fmpq(1), INFINITY, True, True), [form])


def near_zero(task: Task, name: str, forms: Sequence[tuple[Term, Sequence[Reason]]]) -> None:
    """Take a small value above 0 at which all these forms are positive. Each comes with reasons for
    its value and its derivatives at 0, of which the last is positive."""
    task.script.apply("near_zero", Variable(name), [form for form, _ in forms], checks=1)
    for form, guides in forms:
        task.script.apply("Forall_cons")
        _soon(task, name, form, guides)
    task.script.apply("Forall_nil")
    _take(task, name, Interval(fmpq(0), fmpq(1), True, False), [form for form, _ in forms])


def _soon(task: Task, name: str, form: Term, guides: Sequence[Reason]) -> None:
    for order, guide in enumerate(guides):
        last, start = order + 1 == len(guides), {name: NOUGHT}
        task.script.apply("soon_value" if last else "soon_slope")
        smooth = needs(form, [name], smooth=True)
        include(task.context, [Fact(put(term, start), signs) for term, signs, _ in smooth])
        value = task.sub(Sign, put(form, start), POSITIVE if last else NONNEGATIVE)
        value.become(guide if isinstance(guide, Term) else placed(tidy(value.term)))
        value.prove(None if isinstance(guide, Term) else guide)
        form = derivative(form, {name: ONE})


def _take(task: Task, name: str, interval: Interval, positive: list[Term]) -> None:
    task.script.write("intros ?.")
    task.context.box[name] = interval
    for form in positive:
        task.context.note(Fact(form, POSITIVE), task.context.shown)
