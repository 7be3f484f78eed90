"""From a question about an array to a guess at its answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from axioms.kernel.arrays import over, shape
from axioms.kernel.matrices import inner
from axioms.kernel.statements.answers import INFINITE, Answered, Conjugate, Extremum, Prox, like
from axioms.kernel.terms import NOUGHT, entry, var
from axioms.solve.cases import Unsolved
from axioms.solve.guesses import Guess, context_of
from axioms.solve.vectors import classical, fixed, radial, separable
from axioms.solve.vectors.problems import Problem, Solution
from axioms.solve.vectors.trees import leaves

_KINDS = (
    *(separable.solve, radial.solve, classical.on_a_plane),
    *(
        classical.support,
        classical.on_the_simplex,
        classical.in_a_diamond,
        classical.evenly,
        classical.quadratic,
    ),
)


def _solution(question: Answered) -> Solution:
    function, tilt = question.function, NOUGHT
    if len(function.moving) > 1 or not function.arrays or function.arrays[0].value.structure:
        raise Unsolved("With arrays, an answer is sought only where one array moves, and freely.")
    f, x = function.formula.term, question.variable
    match question:
        case Extremum(largest=True):
            f = -f
        case Conjugate(dual=dual):
            tilt = -inner(like(x, dual), x)
        case Prox(centre=centre, step=step):
            v = like(x, centre)
            tilt = over("sum", shape(x), lambda *i: (entry(x, *i) - entry(v, *i)) ** 2) / (
                var(step) * 2
            )
    side = -1 if isinstance(question, Conjugate) or question.name == "maximum" else 1
    problem = Problem(f, tilt, x, question.domain, context_of(question), side)
    if found := next(filter(None, (solve(problem) for solve in _KINDS)), None):
        return found
    raise Unsolved(
        "The function is no sum over entries, function of a norm, quadratic, maximum or "
        "log-sum-exp, on a domain for which a rule is known."
    )


def guess(question: Answered) -> Iterator[Guess]:
    if isinstance(question, Extremum) and not question.function.arrays:
        yield from fixed.guess(question)
        return
    found = _solution(question)
    opposite = leaves(found.value, lambda value: -value)
    assert opposite is not None
    match question:
        case Extremum(largest=largest):
            value = opposite if largest else found.value
            attained = True if found.point and INFINITE.value not in value.names else None
            yield Guess(replace(question, low=value, high=value, attained=attained), found)
        case Conjugate():
            yield Guess(replace(question, value=opposite), found)
        case Prox() if found.point:
            yield Guess(replace(question, value=found.point), found)
        case _:
            raise Unsolved("No point was found at which the minimum is attained.")
