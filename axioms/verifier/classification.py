"""Every shape property of one formula, in one table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from axioms.errors import InputError, stoppable
from axioms.kernel import clock
from axioms.kernel.checker import Step
from axioms.kernel.statements import SHAPES, Function, Shape
from axioms.output import markup
from axioms.output.wrapping import wrapped
from axioms.printing.statements import Phrase, as_text
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.rounds import new_search
from axioms.prover.state import Search
from axioms.syntax.problems import Problem
from axioms.syntax.ranges import name_of
from axioms.verifier.asking import ask, doubt_about, function_in, vacuity
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.display import GLOSSES
from axioms.verifier.parts import Part, in_words, parts_of
from axioms.verifier.questions import Ranges
from axioms.verifier.readings import under_every_reading
from axioms.verifier.shapes import settle_shape
from axioms.verifier.verdicts import Report

# The order of work, and for each property a weaker one that is decided before it. What refutes
# the weaker refutes it too, and while the weaker is unknown it gets only a glance.
_WEAKER = {
    "convex": None,
    "concave": None,
    "increasing": None,
    "decreasing": None,
    "quasiconvex": None,
    "quasiconcave": None,
    "strictly-convex": "convex",
    "strictly-concave": "concave",
    "strongly-convex": "strictly-convex",
    "smooth": None,
    "lipschitz": None,
    "log-convex": "convex",
    "log-concave": "quasiconcave",
}


class Classification(Report):
    """A `Report` on every shape property, and on convexity in each variable and block."""

    def __init__(self, function: Function, outcomes: Mapping[str, Outcome], seconds: float) -> None:
        super().__init__(function, outcomes)
        self._seconds = seconds

    @cached_property
    @stoppable()
    def parts(self) -> tuple[Part, ...]:
        """For one or two variables, boxes proved convex, and boxes with no convex part at all."""
        if self._function.symbols:
            return ()
        return parts_of(self._function, self["convex"].status, self._seconds)

    def _remark(self, name: str) -> str:
        outcome = self._outcomes[name]
        if outcome.status == "proved" and (found := outcome.step("witness")):
            better = [cast(Shape, checked.statement).modulus for checked in outcome.beside]
            numbers = [_decimal(str(number)) for number in (*found[0], *better)]
            return ", and not ".join(f"with modulus {number}" for number in numbers)
        if name.startswith("convex in") and outcome.beside:
            return "it is concave"
        return ""

    def _on_parts(self) -> Phrase:
        if self["convex"].status == "proved" or self._function.symbols:
            return []
        return in_words(self.parts)

    def _row(self, name: str, width: int) -> str:
        gloss = f"({GLOSSES[name]}) " if name in GLOSSES else ""
        return wrapped(gloss + self._remark(name), f"{name:{width}}{self[name].status:9}").rstrip()

    def __repr__(self) -> str:
        rows = [self._row(name, max(map(len, self)) + 2) for name in self]
        parts = wrapped(as_text(self._on_parts()))
        return "\n".join(filter(None, [wrapped(self.subject), *rows, parts]))

    def _repr_html_(self) -> str:
        parts = markup.element("p", markup.phrase(self._on_parts()))
        return markup.element("div", markup.Html(super()._repr_html_()), parts)


def _decimal(number: str) -> str:
    """A fraction, as a decimal if it is one and that reads better."""
    top, _, bottom = number.partition("/")
    decimal = f"{int(top) / int(bottom or 1):.10g}"
    return decimal if len(decimal) < len(number) else number


@stoppable()
def classify(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    blocks: Iterable[Any] | Mapping[Any, Any] | None = None,
    parameters: Ranges = None,
    wrt: Any = None,
    timeout: float = TIMEOUT,
) -> Classification:
    """Decide every shape property, and convexity in each variable and in each of the `blocks`.

    A block is several names, as in ("a", "b") or "a, b". Each verdict has `timeout` seconds.
    """
    seconds = clock.seconds(timeout)
    problem = ask(formula, box, where, parameters, wrt, seconds=seconds)
    function = function_in(problem)
    in_blocks = [Shape(function, "convex", block=block) for block in _blocks(function, blocks)]
    search = new_search()
    doubt = doubt_about(function, seconds, search, function.moving)
    outcomes: dict[str, Outcome] = {}
    for shape in [*(Shape(function, name) for name in _WEAKER), *in_blocks]:
        reason = doubt or vacuity(function, shape.wanted)
        outcomes[shape.name] = (
            Outcome(shape, None, reason=reason)
            if reason
            else _settle(shape, outcomes, seconds, search)
        )
    names = [*SHAPES, *(shape.name for shape in in_blocks)]
    return Classification(
        function, {name: _as_meant(problem, outcomes[name], seconds) for name in names}, seconds
    )


def _as_meant(problem: Problem, outcome: Outcome, seconds: float) -> Outcome:
    """In a table, a verdict that depends on how the shapes are read is unknown."""
    shape = cast(Shape, outcome.statement)

    def decide(reading: Problem) -> Outcome:
        if reading is problem:
            return outcome
        return settle(replace(shape, function=function_in(reading)), seconds, new_search())

    try:
        meant = under_every_reading(problem, decide)
    except InputError as error:
        return Outcome(shape, None, reason=str(error))
    return meant if meant.status == "unknown" else outcome


def _settle(shape: Shape, known: Mapping[str, Outcome], seconds: float, search: Search) -> Outcome:
    """The search remembers each goal that it has proved, so a stronger property proves a weaker."""
    if shape.block and known["convex"].status == "proved" and not shape.function.arrays:
        (joint,), (own,) = known["convex"].statement.claims(), shape.claims()
        search.remember(own, [("jointly", tuple(shape.function.box)), *search.prove(joint)])
    weaker = known.get(_WEAKER[shape.wanted] or "")
    witnesses: list[Step] = []
    if weaker and weaker.checked and not weaker.checked.holds:
        steps = [step for step in weaker.checked.steps if step[0] in ("witness", "chord")]
        witnesses = steps if steps and steps[-1][0] == "chord" else []
    glance = 1 if weaker and weaker.status == "unknown" else None
    return settle_shape(shape, seconds, search, witnesses, glance)


def _blocks(function: Function, given: Any) -> Iterator[tuple[str, ...]]:
    """Each variable alone, if there are several, and then the user's blocks."""
    if isinstance(given, Mapping):
        given = list(given.values())
    given = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(given, Iterable):
        raise InputError(f'Blocks are a list such as [("a", "b"), ("c",)], not {given!r:.60}.')
    blocks: list[tuple[str, ...]] = [
        (name,) for name in function.variables if len(function.moving) > 1
    ]
    for block in given:
        names = block.replace(",", " ").split() if isinstance(block, str) else block
        names = list(map(name_of, names if isinstance(names, Iterable) else [names]))
        if not names:
            raise InputError("A block has no names. Give some, as in a,b.")
        blocks.append(tuple(dict.fromkeys(names)))
    yield from dict.fromkeys(blocks)
