"""An objective L(x, w): the loss when a worker of ability w answers 1 and the soft answer is x."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from flint import fmpq

from axioms import printing
from axioms.errors import InputError, either
from axioms.kernel import clock
from axioms.kernel.intervals import plus, point
from axioms.kernel.statements import Function, Roles, Satisfies
from axioms.kernel.statements.roles import put
from axioms.kernel.terms import Term, node, num, var
from axioms.output import markup
from axioms.prover.domain import refuse_undefined
from axioms.syntax.notations import is_latex
from axioms.syntax.objectives import read_model, read_roles
from axioms.syntax.ranges import keys_of

if TYPE_CHECKING:
    from axioms.atoms.symbolic import Expression

_MOST_SECONDS = 10  # For the search for a point without a value.


class Objective:
    """A loss on an answer in [0, 1] and an ability in the range `ability`.

    `formula` is in any notation. `variables` names the answer and the ability, and `spammer` is the
    ability of a worker who guesses. `slice` sets each further variable of the model, as in
    {"q": "p"}, and `parameters` gives each other name a range, as in {"n": "(0, oo)"}. Raises
    `FormulaError` if the formula cannot be read, and `DomainError` if a point of the domain is
    found at which it is not real and finite.

    SymPy results are in your own symbols if you gave a SymPy expression. Otherwise, and always in a
    witness, the symbols are real, unlike `sympy.symbols("x w")`: take them from `variables`.
    """

    def __init__(
        self,
        formula: Any,
        ability: Any = "[0, 1]",
        *,
        parameters: Mapping[Any, Any] | None = None,
        variables: Sequence[Any] | str = ("x", "w"),
        spammer: Any = 0,
        slice: Mapping[Any, Any] | str | None = None,
    ) -> None:
        roles, sliced = read_roles(variables, spammer, slice, keys_of(None, parameters))
        self._function, self._roles = read_model(formula, ability, parameters, roles, sliced)
        self._formula = _as_text(formula, model_of(self))
        self._slice = {name: _as_text(sliced[name], t) for name, t in self._roles.slice.items()}
        self._symbols = {str(symbol): symbol for symbol in getattr(formula, "free_symbols", ())}
        if self._function.box[self._roles.ability].is_point:
            raise InputError(f"The ability range {self.ability} is one point. Widen it.")
        if idle := [name for name in self._slice if name not in model_of(self).names]:
            raise InputError(f"The slice sets {idle[0]}, which the formula does not have.")
        with clock.limit(_MOST_SECONDS):
            refuse_undefined(self._function, ability=self._roles.ability)

    @property
    def formula(self) -> str:
        """The formula that was read, as text."""
        return self._formula

    @property
    def ability(self) -> str:
        return str(self._function.box[self._roles.ability])

    @property
    def parameters(self) -> dict[str, str]:
        return {name: str(interval) for name, interval in self._function.parameters.items()}

    @property
    def spammer(self) -> str:
        return str(self._roles.spammer)

    @property
    def slice(self) -> dict[str, str]:
        return dict(self._slice)

    @cached_property
    def standard(self) -> Objective:
        """The paper's L(x, w): on the slice, with w = ability − spammer, and from w = 0 upward."""
        abilities, spammer = self._function.box[self._roles.ability], self._roles.spammer
        if not abilities.has(spammer) or not abilities.high > spammer:
            raise InputError(
                f"The ability range {self.ability} must hold the spammer's {spammer} and go beyond "
                f"it. Widen it, or give {either('--spammer', 'spammer=')}."
            )
        return starting_at(self, spammer)

    @cached_property
    def _real(self) -> Expression:
        """The loss in real symbols, without which SymPy cannot differentiate Abs."""
        from axioms.atoms.symbolic import to_sympy

        return to_sympy(self._function.formula.term)

    def _as_given(self, expression: Expression) -> Expression:
        from axioms.atoms.symbolic import symbol

        return expression.xreplace({symbol(name): own for name, own in self._symbols.items()})

    @property
    def expr(self) -> Expression:
        """The loss in SymPy: in the symbols that it was given in, or in real ones if as text."""
        return self._as_given(self._real)

    @property
    def _names(self) -> tuple[str, str]:
        return self._roles.answer, self._roles.ability

    @property
    def variables(self) -> tuple[Expression, Expression]:
        """The SymPy symbols of the answer and the ability."""
        from axioms.atoms.symbolic import symbol

        answer, ability = (self._as_given(symbol(name)) for name in self._names)
        return answer, ability

    def gradient(self) -> Expression:
        """The column (∂L/∂x, ∂L/∂w), as SymPy derives it. It says nothing about jumps."""
        from axioms.atoms.symbolic import gradient

        return self._as_given(gradient(self._real, self._names))

    def hessian(self) -> Expression:
        """The matrix of second derivatives, in the order x, w."""
        from axioms.atoms.symbolic import hessian

        return self._as_given(hessian(self._real, self._names))

    @property
    def _keywords(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        given = {
            "ability": self.ability,
            "parameters": self.parameters,
            "variables": self._names != ("x", "w") and self._names,
            "spammer": self.spammer != "0" and self.spammer,
            "slice": self.slice,
        }
        return {name: value for name, value in given.items() if value}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Objective) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (self.formula, self._keywords), {"_symbols": self._symbols}

    def __repr__(self) -> str:
        keywords = ", ".join(f"{name}={value!r}" for name, value in self._keywords.items())
        return f"Objective({self.formula!r}, {keywords})"

    def _repr_latex_(self) -> str | None:
        source = markup.definition(self._function, "L")
        return source and rf"$\displaystyle {source}$"


def _as_text(given: Any, written: Term) -> str:
    """Plain text as it was typed, and any other notation as plain text."""
    is_plain = (
        isinstance(given, str) and not is_latex(given) and not re.search(r"[a-z]\.[a-z]", given)
    )
    return given if is_plain else printing.formula(written)


def model_of(objective: Objective) -> Term:
    """The formula as written, before any slice."""
    return objective._roles.model or objective._function.formula.written


def _rebuilt(formula: str, keywords: dict[str, Any]) -> Objective:
    return Objective(formula, **keywords)


def _is_standard(objective: Objective) -> bool:
    return objective._roles == Roles() and objective._function.is_objective


def varied(objective: Objective, formula: Any = None, **keywords: Any) -> Objective:
    """The objective with another formula or other keywords, and the same roles."""
    keywords = {**objective._keywords, **keywords}
    if formula is not None and objective.slice:
        ranges = keywords["ability"], keywords.get("parameters")
        _, roles = read_model(formula, *ranges, objective._roles, objective.slice)
        used = roles.model.names if roles.model else ()
        keywords["slice"] = {name: text for name, text in objective.slice.items() if name in used}
    return Objective(objective.formula if formula is None else formula, **keywords)


def starting_at(objective: Objective, origin: fmpq) -> Objective:
    """The loss in x and w = ability − origin, for the abilities from `origin` upward."""
    if _is_standard(objective) and not origin:
        return objective
    roles, function = objective._roles, objective._function
    names = roles.renaming
    values = {own: var(name) for own, name in names.items()}
    values[roles.ability] = node("add", (var("w"), num(origin))) if origin else var("w")
    top = plus(function.box[roles.ability], point(-origin))
    return Objective(
        put(function.formula.written, values),
        str(top._replace(low=fmpq(), low_open=False)),
        parameters={names.get(name, name): text for name, text in objective.parameters.items()},
    )


def roles_of(objective: Objective) -> Roles:
    return objective._roles


def statement_of(objective: Objective, wanted: str) -> Satisfies:
    return Satisfies(objective._function, wanted, objective._roles)


def function_of(objective: Objective) -> Function:
    """The kernel's view of an objective, for code that knows only x, and w from 0 upward."""
    if not _is_standard(objective):
        raise InputError(
            "This needs a loss in x and w, with no slice and a range that begins at the spammer's "
            f"w = 0.{either('', ' Give objective.standard, which is the same loss in that form.')}"
        )
    return objective._function


def require_objective(given: object) -> Objective:
    if isinstance(given, Objective):
        return given
    raise InputError(
        f"Give an Objective, not {type(given).__name__}: Objective(formula), or "
        "axioms.catalog.model(name).objective for a published one. A Python function that cannot "
        "be traced can still go to axioms.search.counterexample."
    )
