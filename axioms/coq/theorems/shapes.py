"""Theorems about the shape of a function."""

from __future__ import annotations

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.proofs.task import unsupported
from axioms.coq.terms import TWO, Declined, call, lowered, raised, rebuilt
from axioms.coq.theorems.segments import Segments
from axioms.coq.theorems.theorem import Subject, Theorem, conjunction
from axioms.coq.theorems.witnesses import Witness, fixed_at
from axioms.kernel.checker import Checked
from axioms.kernel.goals import ConvexRegion, Sign
from axioms.kernel.signs import POSITIVE
from axioms.kernel.statements import SHAPES, Shape
from axioms.kernel.terms import NOUGHT, Term, node, num, var


def _reduced(statement: Shape, subject: Subject, modulus: Term | None) -> list[Term]:
    """The terms, in the call f(…), that must have the basic shape."""
    shape, f = SHAPES[statement.wanted], node("call", tuple(map(var, subject.names)), "f()")
    if modulus:
        squares = plus(
            *(raised(var(name), 2) for name in subject.names if name in statement.moving)
        )
        bowl = times(modulus, raised(TWO, -1), squares)
        return (
            [minus(f, bowl)]
            if shape.basic == "strongly-convex"
            else [plus(bowl, f), minus(bowl, f)]
        )
    term = call("log", f) if shape.logarithmic else f
    return [term if shape.sign > 0 else opposite(term)]


def shape(statement: Shape, checked: Checked) -> Theorem:
    function, wanted = statement.function, SHAPES[statement.wanted]
    subject = Subject(function, [name for name in function.variables if name in statement.moving])
    subject.define()
    segments = Segments(subject, len(statement.moving))
    guides = list(checked.derivations[len(statement.premises()) :])
    region = next((d for d in checked.derivations if isinstance(d.goal, ConvexRegion)), None)
    if function.cuts:
        segments.domain_is_convex(region)
    if statement.modulus and statement.modulus.op != "num":
        raise Declined("The modulus is a formula.")
    modulus = statement.modulus and statement.modulus.value
    if wanted.has_modulus and modulus is None:
        if not checked.holds:
            raise unsupported(guides[0])
        # The modulus that was found says more than that there is one.
        if guides[0].rule != "witness" or guides[0].arguments[0][0].op != "num":
            raise unsupported(guides[0])
        modulus, guides = guides[0].arguments[0][0].value, guides[0].children
    basic = "convex" if wanted.has_modulus else wanted.basic
    name, notation = segments.define(basic), subject.notation
    notation.names["f()"] = "f"
    stated = _reduced(statement, subject, None if modulus is None else num(modulus))
    claims = [
        f"{name} " + ("f" if t.op == "call" else f"(fun {subject.arguments} => {notation.term(t)})")
        for t in stated
    ]
    formula = lowered(subject.written)
    terms = [
        rebuilt(t, lambda sub, args: formula if sub.op == "call" else node(sub.op, args, sub.value))
        for t in stated
    ]
    positive = [subject.everywhere(f"f {subject.arguments} > 0")] * wanted.logarithmic
    if checked.holds:
        for claim in positive:
            subject.domain.enter(script := subject.theorem.claim(claim, subject.names))
            script.write("refine (on_domain groups GT {} e H _).", formula)
            subject.domain.task(script, Sign, formula, POSITIVE).prove(guides.pop(0))
        share = len(guides) // len(terms)
        for index, (claim, term) in enumerate(zip(claims, terms, strict=True)):
            script = subject.theorem.claim(claim, subject.names)
            segments.prove(script, basic, term, guides[index * share :][:share], region)
        return subject.theorem
    options = [*(f"({claim})" for claim in positive), *claims]
    script = subject.theorem.claim(f"~ ({conjunction(options)})", subject.names)
    (guide,), index = guides, 0
    if guide.rule == "choose":
        (index,), (guide,) = guide.arguments, guide.children
    witness = Witness.against(script, subject.domain, index, len(options))
    guide, rest = fixed_at(guide, subject.domain)
    if index < len(positive):
        witness.at_point(rest, formula, POSITIVE, NOUGHT)
    else:
        segments.refute(witness, basic, terms[index - len(positive)], guide, rest)
    return subject.theorem
