"""Theorems that give a minimum, a conjugate, a prox, a subdifferential or a convex set."""

from __future__ import annotations

from dataclasses import replace

from axioms.coq.terms import lowered
from axioms.coq.theorems.propositions import Propositions, defined, stand_in
from axioms.coq.theorems.segments import Segments
from axioms.coq.theorems.theorem import Subject, Theorem
from axioms.kernel.checker import Checked, Derivation
from axioms.kernel.goals import ConvexRegion, Sequent
from axioms.kernel.logic import Exists, ForAll, Or
from axioms.kernel.statements.answers import Answered, ConvexSet, Prox, cases


def _region(checked: Checked) -> Derivation | None:
    return next((d for d in checked.derivations if isinstance(d.goal, ConvexRegion)), None)


def answer(statement: Answered, checked: Checked) -> Theorem:
    """One claim for each case of the answer. A refutation states the opposite of them all."""
    function, premises = statement.function, len(statement.premises())
    (subject := Subject(function, function.variables)).define()
    stated = replace(statement, function=stand_in(subject, function, function.moving))
    given, claims = stated.given, Propositions(subject)
    for claim in defined(given, statement.answers):
        claims.claim(claim)
    guides = list(checked.derivations[premises:])
    if not checked.holds:
        denial = stated.denial()
        assert isinstance(denial, Sequent)
        claims.claim(denial.proposition, guides)
        return subject.theorem
    for facts, values in cases(*statement.answers):
        count = len(statement.goals_in(facts, *values))
        case = replace(given, conditions=(*given.conditions, *facts))
        claims.claim(ForAll(case, stated.says(*values)), guides[:count])
        del guides[:count]
    if isinstance(statement, Prox):
        segments, convex = Segments(subject, 1), checked.derivations[premises - 1]
        if function.cuts:
            segments.domain_is_convex(_region(checked))
        script = subject.theorem.claim(f"{segments.define('convex')} f", subject.names)
        segments.prove(script, "convex", lowered(subject.written), [convex], _region(checked))
    return subject.theorem


def convex_set(statement: ConvexSet, checked: Checked) -> Theorem:
    function = statement.function
    (subject := Subject(function, function.variables)).defined([])
    if checked.holds:
        Segments(subject, len(function.box)).domain_is_convex(_region(checked))
        return subject.theorem
    denial = ConvexSet(stand_in(subject, function, function.moving)).denial()
    assert isinstance(denial, Sequent) and isinstance(denial.proposition, Exists)
    claim = denial.proposition
    outside = claim.body.parts[-1] if isinstance(claim.body, Or) else claim.body
    Propositions(subject).claim(replace(claim, body=outside), checked.derivations[-1:])
    return subject.theorem
