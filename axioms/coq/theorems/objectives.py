"""Theorems about a loss, in the model's own names."""

from __future__ import annotations

from dataclasses import replace

from axioms.coq.proofs.task import unsupported
from axioms.coq.terms import (
    lowered,
)
from axioms.coq.theorems.properties import Objective
from axioms.coq.theorems.segments import Segments
from axioms.coq.theorems.theorem import Domain, Subject, Theorem
from axioms.coq.theorems.witnesses import Witness, fixed_at
from axioms.kernel.checker import Checked, Derivation
from axioms.kernel.intervals import REALS
from axioms.kernel.statements import NeverConvex, Satisfies
from axioms.kernel.terms import var


def _subject(statement: Satisfies | NeverConvex) -> Subject:
    function, roles = statement.function, statement.roles
    variables = [roles.answer, roles.ability] if roles.fit(function) else function.variables
    (subject := Subject(function, variables, "L")).define()
    return subject


def _in_own_names(statement: Satisfies | NeverConvex, guide: Derivation) -> Derivation:
    """A refutation of convexity with its points, and no more, moved to the model's own names."""
    roles = statement.roles
    if statement.loss is statement.function:
        return guide
    if guide.rule != "chord":
        raise unsupported(guide)
    *ends, weight = guide.arguments
    points = (roles.point({"w": roles.back(w), "x": roles.back(x)}) for w, x in ends)
    return replace(
        guide, arguments=(*(tuple(p[n] for n in sorted(p)) for p in points), weight), children=[]
    )


def never_convex(statement: NeverConvex, checked: Checked) -> Theorem:
    subject = _subject(statement)
    segments = Segments(subject, len(statement.function.box))
    name, rest = segments.define("convex", each=False), " ".join(segments.rest)
    given = Domain(
        {n: subject.domain.box[n] if n in segments.fixed else REALS for n in subject.names}
    )
    every = f"forall {rest} : R, " * bool(rest)
    claim = f"{every}{given.printed(subject.notation)} -> ~ {name} L {rest}".strip()
    script = subject.theorem.claim(claim, subject.names)
    given.enter(script, unbound=len(segments.moving))
    script.write("intros G.")
    guide, place = (
        _in_own_names(statement, checked.derivations[-1]),
        {n: var(n) for n in segments.fixed},
    )
    witness = Witness(script, subject.domain, given)
    segments.refute(witness, "convex", lowered(subject.written), guide, place, each=False)
    return subject.theorem


def satisfies(statement: Satisfies, checked: Checked) -> Theorem:
    subject, guide = _subject(statement), checked.derivations[-1]
    if statement.wanted != "convex":
        Objective(statement, subject, checked.holds, guide).prove()
        return subject.theorem
    segments, term = Segments(subject, len(statement.function.box)), lowered(subject.written)
    script = subject.theorem.claim(
        f"{'' if checked.holds else '~ '}{segments.define('convex')} L", subject.names
    )
    if checked.holds:
        segments.prove(
            script, "convex", term, [guide if statement.loss is statement.function else None], None
        )
    else:
        witness = Witness.against(script, subject.domain)
        guide, rest = fixed_at(
            guide,
            subject.domain,
            statement.roles.point if statement.loss is not statement.function else dict,
        )
        segments.refute(witness, "convex", term, _in_own_names(statement, guide), rest)
    return subject.theorem
