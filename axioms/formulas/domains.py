"""The conditions that a notation brings with it, folded into the ranges where they can be."""

from collections.abc import Collection

from axioms.formulas.parser import parse
from axioms.formulas.ranges import parse_range
from axioms.formulas.translation import Translation
from axioms.kernel.regions import Region
from axioms.kernel.statements.function import comparisons
from axioms.kernel.terms import tidy


def folded(problem: Translation, kept: Collection[str] = ()) -> Translation:
    """The same domain with fewer conditions.

    A bound on one name narrows its range, unless that is to be `kept`, and a condition that
    interval arithmetic shows on all of the box is dropped.
    """
    if not problem.where:
        return problem
    typed = {**problem.ranges, **problem.parameters}
    read = {name: parse_range(name, text) for name, text in typed.items()}
    region, left = Region({name: interval for name, (interval, _) in read.items()}), {}
    for condition in problem.where:
        written = parse(condition, list(typed), claim=True).written
        facts = [(tidy(term), signs) for term, signs in comparisons(written) or ()]
        narrowed = region.assuming(facts)
        changed = [name for name in typed if narrowed.box[name] != region.box[name]]
        free = not any(read[name][1] or name in kept for name in changed)
        if comparisons(written) is not None and not narrowed.facts and free:
            region = narrowed
            typed.update((name, str(region.box[name])) for name in changed)
        else:
            left[condition] = facts
    where = tuple(
        condition
        for condition, facts in left.items()
        if not facts or not all(region.signs(term) <= signs for term, signs in facts)
    )
    ranges, parameters = (
        {n: typed[n] for n in part} for part in (problem.ranges, problem.parameters)
    )
    return Translation(problem.text, where, ranges, parameters)
