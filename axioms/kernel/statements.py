"""What can be proved or refuted. A statement alone fixes the goals that its evidence must close."""

from __future__ import annotations

import keyword
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from axioms.errors import FormulaError, InputError, InvalidCertificate
from axioms.kernel.goals import (
    Convex,
    Defined,
    Follows,
    Goal,
    Has,
    Hypothesis,
    Lacks,
    Sign,
    Somewhere,
)
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.parser import RESERVED, Formula, parse
from axioms.kernel.ranges import parse_interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, POSITIVE
from axioms.kernel.terms import NOUGHT, ONE, branch, tidy

PROPERTIES = ("axiom1", "axiom2", "p1", "p2", "p3", "convex")
MOST_VARIABLES = 6
MOST_PARAMETERS = 6


def read_box(ranges: Mapping[str, str]) -> dict[str, Interval]:
    for name in ranges:
        usable = isinstance(name, str) and name.isidentifier() and name.lower() not in RESERVED
        if not usable or (keyword.iskeyword(name) and name != "lambda"):
            raise FormulaError(
                f"{name!r:.60} cannot name a variable. Choose a name such as y or lam."
            )
    return {name: parse_interval(ranges[name]) for name in sorted(ranges)}


@dataclass(frozen=True)
class Function:
    """A formula on a box, for all values of its parameters in their ranges."""

    formula: Formula
    box: Mapping[str, Interval]
    parameters: Mapping[str, Interval]

    @classmethod
    def read(cls, text: str, box: Mapping[str, str], parameters: Mapping[str, str]) -> Function:
        if not 1 <= len(box) <= MOST_VARIABLES:
            raise InputError(f"The box has {len(box)} variables. Give 1 to {MOST_VARIABLES}.")
        if len(parameters) > MOST_PARAMETERS:
            raise InputError(
                f"There are {len(parameters)} parameters. The limit is {MOST_PARAMETERS}."
            )
        variables, fixed = read_box(box), read_box(parameters)
        if both := sorted(variables.keys() & fixed.keys()):
            raise InputError(f"{both[0]} is both a variable and a parameter. Rename one of them.")
        return cls(parse(text, [*variables, *fixed]), variables, fixed)

    @property
    def region(self) -> Region:
        return Region({**self.box, **self.parameters})

    @property
    def is_objective(self) -> bool:
        """Whether it is an L(x, w) with x in [0, 1] and w in [0, W] or [0, W), for a W > 0."""
        if self.box.keys() != {"x", "w"} or str(self.box["x"]) != "[0, 1]":
            return False
        return self.box["w"].low == 0 and not self.box["w"].low_open and self.box["w"].high > 0

    @property
    def variables(self) -> list[str]:
        """The names in the order in which people list them."""
        return ["x", "w"] if self.box.keys() == {"x", "w"} else sorted(self.box)

    def __str__(self) -> str:
        box = ", ".join(f"{name} in {self.box[name]}" for name in self.variables)
        fixed = "".join(f", {name} in {interval}" for name, interval in self.parameters.items())
        return f"{' '.join(self.formula.text.split())} on {box}{fixed.replace(',', ', with', 1)}"


@dataclass(frozen=True)
class Satisfies:
    """The function is defined on its box and has the property. Only "convex" needs no objective."""

    function: Function
    property: str

    def __post_init__(self) -> None:
        if self.property not in PROPERTIES:
            raise InputError(
                f"Unknown property {self.property!r:.60}. Choose from {', '.join(PROPERTIES)}."
            )
        if self.property != "convex" and not self.function.is_objective:
            raise InputError(
                f"{self.property} needs x in [0, 1] and w in [0, W] or [0, W), with W > 0."
            )

    def goals(self, holds: bool) -> list[Goal]:
        """Either verdict includes that the formula, as written, is defined on the whole box."""
        formula, region = self.function.formula, self.function.region
        moving = frozenset(self.function.box)
        name = "axiom2" if self.property == "p3" else self.property
        goal: Goal = Lacks(formula.term, region, moving, name)
        if holds and name == "convex":
            goal = Convex(formula.term, region, moving)
        elif holds:
            goal = Has(formula.term, region, name)
        return [Defined(formula.written, region), goal]

    def __str__(self) -> str:
        return f"{self.property} of {self.function}"


@dataclass(frozen=True)
class Holds:
    """A comparison such as "exp(u) >= 1 + u", or an identity with ==, at every point of a box."""

    claim: str
    box: Mapping[str, str]

    @cached_property
    def formula(self) -> Formula:
        return parse(self.claim, list(self.box), claim=True)

    def goals(self, holds: bool) -> list[Goal]:
        region, written = Region(read_box(self.box)), self.formula.written
        term, signs = self.formula.term, POSITIVE
        if written.args[1:] == (ONE, NOUGHT):
            term, signs = tidy(written.args[0]), written.value
        goal = Sign(term, region, signs) if holds else Somewhere(term, region, ANY - signs)
        return [Defined(written, region), goal]

    def __str__(self) -> str:
        return f"{self.claim} for " + ", ".join(f"{n} in {i}" for n, i in self.box.items())


@dataclass(frozen=True)
class Assumption:
    """For all real `variables`: where the condition `given` holds, so does the condition `says`.

    `at` lists the values, as formulas, at which a proof uses it. They are a hint to the prover and
    no part of the statement.
    """

    says: str
    given: str = "True"
    variables: tuple[str, ...] = ()
    at: tuple[tuple[str, ...], ...] = field(default=((),), compare=False)


@dataclass(frozen=True)
class Entails:
    """For all real `constants` and all real `functions`, the assumptions imply the conclusion.

    The default conclusion says that the assumptions contradict each other. Write conditions as in
    a Piecewise, and functions as L(x, w). Divide only by numbers. It can be proved, not refuted.
    """

    constants: tuple[str, ...]
    functions: tuple[str, ...]
    assumptions: tuple[Assumption, ...]
    conclusion: str = "False"

    def goals(self, holds: bool) -> list[Goal]:
        if not holds:
            raise InvalidCertificate("This statement has no refutation.")
        names = [*self.constants, *(f"{f}()" for f in self.functions)]
        goals: list[Goal] = []

        def read(text: str, bound: tuple[str, ...]) -> Formula:
            formula = parse(text, [*self.constants, *bound], self.functions, claim=True)
            goals.append(Defined(formula.written, Region(dict.fromkeys([*names, *bound], REALS))))
            return formula

        hypotheses = []
        for a in self.assumptions:
            given, says = read(a.given, a.variables).term, read(a.says, a.variables).term
            hypotheses.append(Hypothesis(a.variables, branch(given, POSITIVE, says, ONE)))
        conclusion = read(self.conclusion, ()).term
        return [*goals, Follows(conclusion, Region(dict.fromkeys(names, REALS)), tuple(hypotheses))]


@dataclass(frozen=True)
class NeverConvex:
    """The function is defined on its box, and is not convex for any value of its parameters."""

    function: Function

    def goals(self, holds: bool) -> list[Goal]:
        if not holds:
            raise InvalidCertificate("This statement has no refutation.")
        formula, region = self.function.formula, self.function.region
        lacks = Lacks(formula.term, region, frozenset(self.function.box), "convex", always=True)
        return [Defined(formula.written, region), lacks]

    def __str__(self) -> str:
        return f"never-convex of {self.function}"


Statement = Satisfies | NeverConvex | Holds | Entails
