"""Theorems that an inequality holds on a domain, or that it does not."""

from axioms.atoms.written import minus
from axioms.coq.notation import as_typed
from axioms.coq.terms import compared, lowered
from axioms.coq.theorems.theorem import Subject, Theorem, conjunction
from axioms.coq.theorems.witnesses import Witness, fixed_at
from axioms.kernel.checker import Checked
from axioms.kernel.goals import Sign
from axioms.kernel.statements import Holds
from axioms.kernel.terms import NOUGHT


def holds(statement: Holds, checked: Checked) -> Theorem:
    function = statement.function
    subject = Subject(function, function.variables)
    guards = [as_typed(term) for term, _ in statement.parts]
    subject.defined(guards)
    sides = [compared(guard) or (guard, NOUGHT) for guard in guards]
    parts = [
        (left, signs, right)
        for (left, right), (_, signs) in zip(sides, statement.parts, strict=True)
    ]
    claim = subject.everywhere(conjunction([subject.notation.comparison(*part) for part in parts]))
    parts = [(lowered(left), signs, lowered(right)) for left, signs, right in parts]
    if checked.holds:
        subject.domain.enter(script := subject.theorem.claim(claim, subject.names))
        guides = checked.derivations[-len(parts) :]
        for number, ((left, signs, right), guide) in enumerate(zip(parts, guides, strict=True), 1):
            script.write(
                "split. " * (number < len(parts)) + "refine (compared_on groups {} {} {} e H _).",
                signs,
                left,
                right,
            )
            subject.domain.task(script, Sign, minus(left, right), signs).prove(guide)
        return subject.theorem
    guide, index = checked.derivations[-1], 0
    if guide.rule == "choose":
        (index,), (guide,) = guide.arguments, guide.children
    witness = Witness.against(subject.theorem.claim(f"~ ({claim})", subject.names), subject.domain)
    guide, place = fixed_at(guide, subject.domain)
    witness.at_point(place, *parts[index], index, len(parts), guide)
    return subject.theorem
