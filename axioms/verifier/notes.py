"""What a reader of an objective's verdicts must know beside them."""

from collections.abc import Iterator, Mapping

from axioms.errors import either
from axioms.kernel.statements import Satisfies
from axioms.kernel.terms import Term, tidy
from axioms.prover.outcomes import Outcome


def notes(statement: Satisfies, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
    yield from absences(statement)
    roles, abilities = statement.roles, statement.loss.box["w"]
    spammer = f"{roles.ability} = {roles.spammer}"
    if not abilities.has(0):
        yield (
            f"The range of {roles.ability} leaves out the spammer, {spammer}. Widen it, or give "
            f"the spammer's own value with {either('--spammer', 'spammer=')}."
        )
    elif abilities.low < 0 < abilities.high and outcomes.keys() != {"convex"}:
        yield (
            f"As in the paper, the axioms and P1 to P3 speak of {roles.ability} ≥ {roles.spammer}, "
            "from the spammer upward. Convexity speaks of the whole range."
        )
    if roles.slice and "convex" in outcomes:
        yield from _of_the_full_model(statement, outcomes["convex"].status)


def absences(statement: Satisfies) -> Iterator[str]:
    """That the answer or the ability never occurs, so that the verdicts may miss the model."""
    function, roles = statement.function, statement.roles
    present = function.formula.written.names
    if absent := [name for name in (roles.answer, roles.ability) if name not in present]:
        fixed = sorted(present & function.parameters.keys())
        held = f", and hold {', '.join(fixed)} fixed" if fixed else ""
        yield (
            f"{' and '.join(absent)} never occur{'s' * (len(absent) == 1)} in the formula. The "
            f"verdicts are about {roles.answer} and {roles.ability}{held}. If the answer or the "
            f"ability has another name, give it with {either('--variables', 'variables=')}."
        )


def _of_the_full_model(statement: Satisfies, status: str) -> Iterator[str]:
    """A convex function of an affine map is convex, which is the argument of Section 3."""
    function = statement.function
    others = [
        name
        for name, value in statement.roles.slice.items()
        if not _is_affine(tidy(value), frozenset(function.box))
    ]
    if status == "refuted" and not others:
        yield (
            "The slice is affine, so the full model is not convex on any convex domain that holds "
            "the slice: the same points refute it."
        )
    elif status == "refuted":
        yield (
            f"The slice is not affine in {', '.join(others)}, so it does not follow that the full "
            "model is not convex."
        )
    elif status == "proved":
        yield "Convexity is proved on the slice alone. The full model may still not be convex."


def _is_affine(term: Term, moving: frozenset[str]) -> bool:
    varying = [arg for arg in term.args if arg.names & moving]
    if term.op == "add" or (term.op == "mul" and len(varying) == 1):
        return all(_is_affine(arg, moving) for arg in varying)
    return not varying
