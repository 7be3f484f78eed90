"""Claims about sums over the entries of vectors, for every length n."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from flint import fmpq

from axioms.errors import InputError
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import (
    Convex,
    Curved,
    Defined,
    Goal,
    Quasiconvex,
    Rising,
    Sign,
)
from axioms.kernel.indexed import Reading
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.ranges import parse_interval, parse_range, parse_rational
from axioms.kernel.regions import Region
from axioms.kernel.rules.sums import with_modulus
from axioms.kernel.signs import POSITIVE
from axioms.kernel.statements.function import Function, check_name, cuts_of
from axioms.kernel.statements.inequalities import Holds
from axioms.kernel.statements.shapes import SHAPES, Shape
from axioms.kernel.statements.statement import Json, Malformed, Statement, texts
from axioms.kernel.sums import Every, ForSome, Sum, Sums
from axioms.kernel.terms import ONE, Term, apply, node, tidy

HOLDS = "holds"


@dataclass(frozen=True)
class Vectors:
    """A formula with sums, as typed. The range of "x[i]" is that of each entry of x, and `count`
    names the parameter n. A claim is about every reading of the unknown `functions`."""

    text: str
    box: Mapping[str, str]
    parameters: Mapping[str, str]
    where: tuple[str, ...] = ()
    count: str = "n"
    functions: tuple[str, ...] = ()

    @cached_property
    def declared(self) -> Function:
        """The names and their ranges, checked as if each vector were one variable."""
        box, parameters = (
            {str(key).removesuffix("[i]"): given for key, given in ranges.items()}
            for ranges in (self.box, self.parameters)
        )
        if len(box) + len(parameters) < len(self.box) + len(self.parameters):
            raise InputError("A vector and a scalar have the same name. Rename one of them.")
        for name in (self.count, *self.functions):
            check_name(name)
        return Function.read("True", box, parameters, ["True"] * len(self.where), claim=True)

    @cached_property
    def counts(self) -> Interval:
        """The range of n, from its least whole number."""
        given = parse_interval(self.parameters.get(self.count, "[0, 0]"))
        if given.low >= 1:
            least = fmpq(given.low.floor() + 1 if given.low_open else given.low.ceil())
            if given.has(least):
                return given._replace(low=least, low_open=False)
        raise InputError(
            f'{self.count} counts terms. Give it whole numbers from 1 up, as "[2, oo)" has.'
        )

    def read(self, n: int | None, *, claim: bool) -> tuple[Function, Reading]:
        """The function with its sums written out to n terms or, for None, as parameters."""
        declared, counts = self.declared, self.counts
        names = [*declared.box, *declared.parameters]
        vectors = [name for name in names if f"{name}[i]" in {**self.box, **self.parameters}]
        scalars = [name for name in names if name not in vectors]
        reading = Reading(scalars, vectors, self.functions, self.count, int(counts.low), n)
        formula = reading.formula(self.text, claim=claim)
        where = tuple(each for text in self.where for each in reading.conditions(text))
        origins = {name: name for name in scalars if n is None or name != self.count}
        for place in ["i"] if n is None else range(1, n + 1):
            origins |= {f"{vector}[{place}]": vector for vector in vectors}
        box: dict[str, Interval] = {}
        parameters = {f"{name}()": REALS for name in self.functions}
        parameters |= {row.name: REALS for row in reading.sums.values()}
        ranges, cuts = {}, []
        for name, origin in sorted((origins | reading.entries).items()):
            ranges[name] = declared.range(origin) if origin else "[1, oo)"
            (box if origin in declared.box else parameters)[name], ends = parse_range(
                name, ranges[name]
            )
            cuts += ends
        cuts += [cut for condition in where for cut in cuts_of(condition, claim)]
        return Function(formula, box, parameters, where, tuple(cuts), ranges), reading

    def to_json(self) -> dict[str, Any]:
        box, parameters = (
            {key: self.declared.range(key.removesuffix("[i]")) for key in sorted(ranges)}
            for ranges in (self.box, self.parameters)
        )
        parts = {
            "formula": self.text,
            "box": box,
            "parameters": parameters,
            "where": list(self.where),
            "count": self.count,
            "functions": list(self.functions),
        }
        return {key: part for key, part in parts.items() if part}

    @classmethod
    def from_json(cls, header: Json) -> Vectors:
        text, count = texts([header.get("formula"), header["count"]], "formula")
        box, parameters = header.get("box", {}), header.get("parameters", {})
        if not isinstance(box, Mapping) or not isinstance(parameters, Mapping):
            raise Malformed("its ranges are not given by name")
        where, functions = (texts(header.get(key, ()), key) for key in ("where", "functions"))
        return cls(text, box, parameters, where, count, functions)

    def __str__(self) -> str:
        given = self.to_json()
        counts = given["parameters"].pop(self.count)
        every = f"whole {self.count} in {counts}"
        parts = (
            (" on ", [f"{name} in {each}" for name, each in given.get("box", {}).items()]),
            (", with ", [f"{name} in {each}" for name, each in given["parameters"].items()]),
            (", where ", self.where),
            (", for every ", [*(f"function {name}" for name in self.functions), every]),
        )
        domain = "".join(lead + ", ".join(items) for lead, items in parts if items)
        return " ".join(f"{self.text}{domain}".split())


@dataclass(frozen=True)
class _WrittenOut(Holds):
    """`Holds`, for a function that has been read already."""

    written_out: Function | None = None

    @cached_property
    def function(self) -> Function:
        assert self.written_out is not None
        return self.written_out


@dataclass(frozen=True)
class ForEvery(Statement):
    """A `Shape`, or for "holds" a `Holds`, of the sums written out, for every whole n in its range.

    Without a `modulus`, one and the same must serve every n. A block lists a vector as x[i].
    """

    vectors: Vectors
    wanted: str
    modulus: fmpq | None = None
    block: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.wanted != HOLDS:
            if strangers := [name for name in self.block if name not in self.vectors.box]:
                names = ", ".join(self.vectors.box)
                raise InputError(
                    f"{strangers[0]!r:.40} is no variable. A block is some of {names}."
                )
            Shape(self.vectors.declared, self.wanted, self.modulus)
        if self.wanted != HOLDS and not self.vectors.box:
            raise InputError("The box has no variables. Give one, such as x[i].")
        try:
            self.claims()
        except TooLarge:
            raise InputError("The numbers in the formula are too large.") from None

    @property
    def name(self) -> str:
        return f"{self.wanted} in {', '.join(self.block)}" if self.block else self.wanted

    @property
    def subject(self) -> str:
        return str(self.vectors)

    def header(self) -> dict[str, Any]:
        return self.vectors.to_json()

    def options(self) -> dict[str, Any]:
        return {} if self.modulus is None else {"modulus": str(self.modulus)}

    @classmethod
    def read(cls, header: Json, name: str, options: Json) -> Self | None:
        if "count" not in header:
            return None
        vectors = Vectors.from_json(header)
        if name.startswith(HOLDS):
            return cls(vectors, HOLDS)
        wanted, within, names = name.partition(" in ")
        given = texts([options["modulus"]], "modulus") if "modulus" in options else ()
        modulus = parse_rational(*given) if given else None
        return cls(vectors, wanted, modulus, tuple(names.split(", ")) if within else ())

    def at(self, n: int) -> Shape | Holds:
        function, _ = self.vectors.read(n, claim=self.wanted == HOLDS)
        if self.wanted == HOLDS:
            return _WrittenOut(self.vectors.text, {}, written_out=function)
        block = [name for key in self.block for name in _entries(key, function)]
        return Shape(function, self.wanted, self.modulus, tuple(block))

    @cached_property
    def generic(self) -> tuple[Function, Reading]:
        return self.vectors.read(None, claim=self.wanted == HOLDS)

    @cached_property
    def sums(self) -> Sums:
        return Sums((Sum(self.vectors.count, "", ONE), *self.generic[1].sums.values()))

    def premises(self) -> list[Goal]:
        """A refutation needs them only at its own n, and so a proof has them among its claims."""
        return []

    def claims(self) -> list[Goal]:
        function = self.generic[0]
        parts = [self.sums.moved_by(_entries(k, function)) for k in self.block or self.vectors.box]
        moving = frozenset().union(*parts)
        region = Region({**function.box, **function.parameters})
        goals: list[Goal] = []
        for written, signs in function.cuts:
            goals.append(self._defined(written, region))
            if self.wanted != HOLDS and written.names & moving:
                # A convex set stays so when cut to where a quasi-convex term is below 0.
                sides = (side for side in (1, -1) if side not in signs)
                goals += [Quasiconvex(tidy(written) * side, region, moving) for side in sides]
            region = region.assume(tidy(written), signs)
        if self.wanted == HOLDS:
            comparisons = _WrittenOut("", {}, written_out=function).parts
            goals += [self._defined(written, region) for written, _ in comparisons]
            goals += [Sign(tidy(written), region, signs) for written, signs in comparisons]
            return [Every(goal, self.sums) for goal in goals]
        shape, term = SHAPES[self.wanted], function.formula.term
        goals.append(self._defined(function.formula.written, region))
        if shape.logarithmic:
            goals.append(Sign(term, region, POSITIVE))
        about = (apply("log", term) if shape.logarithmic else term) * shape.sign, region
        basic: dict[str, list[Goal]] = {
            "convex": [Convex(*about, moving)],
            "strictly-convex": [Convex(*about, moving), Curved(*about, moving)],
            "quasiconvex": [Quasiconvex(*about, moving)],
            "increasing": [Rising(*about, part, strict=False) for part in parts],
        }
        goals += basic.get(shape.basic, [Sign(term - term, region, POSITIVE)])
        *others, last = (Every(goal, self.sums) for goal in goals)
        return [*others, *([last] if self.modulus is None else with_modulus(last, self.modulus))]

    def _defined(self, written: Term, region: Region) -> Defined:
        """The term is defined as written, and so is each summand in it, or inside those."""
        parts = [written]
        for part in parts:
            inside = (t for name, t in self.generic[1].summands if name in part.names)
            parts += [summand for summand in dict.fromkeys(inside) if summand not in parts]
        return Defined(node("add", tuple(parts)) if parts[1:] else written, region)

    def denial(self) -> Goal | None:
        if self.vectors.functions:
            return None
        return ForSome(self.vectors.count, self.vectors.counts, self._denial_at)

    def _denial_at(self, n: int) -> list[Goal]:
        return self.at(n).goals(False)

    def __str__(self) -> str:
        modulus = "" if self.modulus is None else f" with modulus {self.modulus}"
        return self.subject if self.wanted == HOLDS else f"{self.name}{modulus} of {self.subject}"


def _entries(key: str, function: Function) -> list[str]:
    """The variables that a key of the box stands for."""
    return [name for name in function.box if name.partition("[")[0] == key.partition("[")[0]]
