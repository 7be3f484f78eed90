"""An answer's value at numbers, and its form in SymPy."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from keyword import iskeyword
from numbers import Rational
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq

from axioms.atoms import floats
from axioms.errors import InputError, InvalidCertificate
from axioms.kernel.checker import Checked, Derivation
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sequent
from axioms.kernel.logic import Domain
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import SYMBOLS, Signs
from axioms.kernel.statements.answers import (
    INFINITE,
    Answered,
    Extremum,
    Subdifferential,
    When,
    cases,
    is_infinite,
)
from axioms.kernel.sums import WrittenOut
from axioms.kernel.terms import (
    ONE,
    Term,
    add,
    branch,
    coefficient,
    num,
    replace,
    tidy,
    var,
)
from axioms.printing.answers import needed, possible
from axioms.prover.forms import addends
from axioms.prover.guesses.numeric import to_float, value_at
from axioms.solve.cases import Case

if TYPE_CHECKING:
    from axioms.atoms.symbolic import Expression

Coordinates = list[Term] | None
_MOST_EXACT = 200  # With more entries, the cases are told apart in floats.


def arguments(statement: Answered | When) -> dict[str, Term]:
    """What the answer is a function of. A size is left out if an array shows it."""
    variables = statement.given.variables
    shown = {length for each in variables.values() for length in each.args}
    return {name: each for name, each in variables.items() if each not in shown}


def _exact(name: str, value: Any) -> fmpq:
    """A float stands for the decimal that it prints as."""
    try:
        number = Fraction(value) if isinstance(value, Rational) else Fraction(str(float(value)))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a finite number, not {value!r:.40}.") from None
    return fmpq(int(number.numerator), int(number.denominator))


class Numbers:
    """The caller's values. Branches are taken exactly, so that a boundary is met as it is typed."""

    def __init__(
        self, variables: Mapping[str, Term], given: Mapping[str, Any], wanted: frozenset[str]
    ) -> None:
        if unknown := sorted(given.keys() - variables.keys()):
            raise InputError(
                f"The answer has no {unknown[0]}. It takes {', '.join(variables) or 'no values'}."
            )
        if missing := sorted(wanted.intersection(variables) - given.keys()):
            raise InputError(
                f"The answer needs a value for {missing[0]}, as in answer({missing[0]}=1)."
            )
        self.numbers: dict[Term, Term] = {}
        self.arrays: dict[Term, np.ndarray] = {}
        for name, value in given.items():
            if not (variable := variables[name]).axes:
                self.numbers[variable] = num(_exact(name, value))
                continue
            self.arrays[variable] = entries = _array(name, variable, value)
            for length, count in zip(variable.args, entries.shape, strict=True):
                if self.numbers.setdefault(
                    length, length if length.op == "num" else num(count)
                ) is not num(count):
                    raise InputError(
                        f"{name} has the shape {entries.shape}, which does not fit the formula."
                    )
        self._case = Case(Region({}))

    def _in_floats(self, term: Term) -> np.ndarray:
        values: dict[str, Any] = {
            array.value.name: entries for array, entries in self.arrays.items()
        }
        for variable, number in self.numbers.items():
            if variable.op == "var":
                values[variable.value] = to_float(number.value)
            elif variable.op == "size":
                values[variable.value.name] = int(number.value.p)
        return floats.evaluate(term, values)

    def _constant(self, term: Term) -> Term | None:
        if not term.indexed:
            return replace(term, self.numbers)
        if term.axes or sum(entries.size for entries in self.arrays.values()) > _MOST_EXACT:
            return None
        entries = {
            replace(array, self.numbers): {
                tuple(k + 1 for k in at): num(_exact("", v)) for at, v in np.ndenumerate(values)
            }
            for array, values in self.arrays.items()
        }
        try:
            return WrittenOut(entries)(replace(term, self.numbers))
        except (InvalidCertificate, TooLarge):
            return None

    def sign(self, term: Term) -> int:
        constant = self._constant(term)
        return (
            int(np.sign(self._in_floats(term)))
            if constant is None
            else self._case.sign(self._case.resolved(constant))
        )

    def value(self, term: Term) -> Any:
        while term.op == "if":
            term = term.args[1 if self.sign(term.args[0]) in term.value else 2]
        if is_infinite(term := tidy(term)):
            return math.inf if term is INFINITE else -math.inf
        constant = self._constant(term)
        exact = None if constant is None else value_at(self._case.resolved(constant), {}, 80)
        if exact is not None:
            return to_float(exact)
        found = self._in_floats(term)
        return found if term.axes else float(found)

    def outside(self, domain: Domain) -> Iterator[frozenset[str]]:
        """The names in each range or condition that is not met."""
        for name, interval in domain.ranges:
            if var(name) in self.numbers and not interval.has(self.numbers[var(name)].value):
                yield frozenset({name})
        for size in (
            symbol for symbol in domain.symbols if symbol.op == "size" and symbol in self.numbers
        ):
            if (count := self.numbers[size].value).q != 1 or not size.value.range.has(count):
                yield size.names
        for array, entries in self.arrays.items():
            known, ends = array.value, (_exact("", end) for end in (entries.min(), entries.max()))
            if not all(map(known.range.has, ends)) or not _has_structure(entries, known.structure):
                yield frozenset({known.name})
        yield from (term.names for term, signs in domain.conditions if self.sign(term) not in signs)


def _has_structure(entries: np.ndarray, kind: str) -> bool:
    if not kind or not np.allclose(entries, entries.T):
        return not kind
    least = np.linalg.eigvalsh(entries)[0]
    return kind == "symmetric" or bool(least > (0 if kind == "pd" else -1e-12 * abs(entries).max()))


def _array(name: str, variable: Term, value: Any) -> np.ndarray:
    try:
        entries = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        entries = np.array([])
    if entries.ndim != variable.axes or not entries.size or not np.isfinite(entries).all():
        kind = "a list" if variable.axes == 1 else "a matrix"
        raise InputError(f"{name} must be {kind} of finite numbers, not {value!r:.40}.")
    return entries


def evaluated(statement: Answered | When, given: Mapping[str, Any]) -> Any:
    given = {n[:-1] if n.endswith("_") and iskeyword(n[:-1]) else n: v for n, v in given.items()}
    answers = statement.answers if isinstance(statement, Answered) else (statement.verdict,)
    domain = statement.given
    wanted = frozenset().union(*(t.names for t in (*answers, *dict(domain.conditions))))
    if isinstance(statement, Subdifferential):
        wanted |= statement.function.moving
    point = Numbers(arguments(statement), given, wanted)
    for names in point.outside(domain):
        if isinstance(statement, Subdifferential) and names & statement.function.moving:
            return None
        raise InputError(
            f"The answer was not computed for this value of {', '.join(sorted(names))}."
        )
    found = [point.value(term) for term in answers]
    if isinstance(statement, When):
        return {0: False, 1: True}.get(found[0])
    if isinstance(statement, Subdifferential):
        low, high = found
        return None if low == math.inf or high == -math.inf else (low, high)
    return (found[0] + found[1]) / 2 if answers[0] is not answers[-1] else found[0]


def expression(term: Term) -> Expression:
    import sympy

    from axioms.atoms.symbolic import symbol, to_sympy

    if term.op == "if":
        *pieces, (last, _) = (
            (expression(value), _all_of(facts)) for facts, (value,) in possible(term)
        )
        return sympy.Piecewise(*pieces, (last, True))
    return to_sympy(term).xreplace({symbol(INFINITE.value): sympy.oo})


def _all_of(facts: list[Fact]) -> Expression:
    import sympy

    return sympy.And(*(_condition(*fact) for fact in facts))


def _condition(guard: Term, signs: Signs) -> Expression:
    import sympy

    more = add(*(t for t in addends(guard) if coefficient(t)[0] > 0 and t.names))
    return sympy.Rel(expression(more), expression(more - guard), SYMBOLS[signs])


def in_sympy(statement: Answered | When) -> Expression:
    import sympy

    if isinstance(statement, When):
        holding = (facts for facts, (value,) in possible(statement.verdict) if value is ONE)
        return sympy.Or(*map(_all_of, holding))
    low, *others = statement.answers
    if isinstance(statement, Subdifferential) or (others and others[0] is not low):
        return sympy.Tuple(*map(expression, statement.answers))
    return expression(low)


def point_of(checked: Checked) -> dict[str, Term] | None:
    """The witnesses that attain an extremum, case by case. None unless each case has one."""
    statement = checked.statement
    assert isinstance(statement, Extremum)
    names = list(statement.domain.variables)
    steps = iter(checked.derivations[len(statement.premises()) :])
    found = []
    for facts, values in cases(*statement.answers):
        own = [next(steps) for _ in statement.goals_in(facts, *values)]
        found.append((facts, _attained(own[-1]) if own else None))
    place = found[-1][1]
    for facts, coordinates in found[-2::-1]:
        for fact in reversed(needed(facts)):
            coordinates = _either(*fact, coordinates, place)
        place = coordinates
    return dict(zip(names, place, strict=True)) if place else None


def _attained(step: Derivation) -> Coordinates:
    if not isinstance(step.goal, Sequent) or step.rule not in ("witness", "choose", "cases"):
        return None
    if step.rule == "choose":
        return _attained(step.children[-1])
    if step.rule == "witness":
        return list(step.arguments[0]) if 0 in step.children[-1].goal.signs else None  # type: ignore[union-attr]
    guard, parts = step.arguments
    place = _attained(step.children[-1])
    for signs, child in zip(parts[-2::-1], step.children[-2::-1], strict=False):
        place = _either(guard, signs, _attained(child), place)
    return place


def _either(guard: Term, signs: Signs, first: Coordinates, second: Coordinates) -> Coordinates:
    if first is None or second is None:
        return None
    return [branch(guard, signs, *pair) for pair in zip(first, second, strict=True)]
