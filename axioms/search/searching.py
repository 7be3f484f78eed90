"""The search for a counterexample to one property of one loss."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from operator import add
from typing import Any

from hypothesis import strategies as st

from axioms.errors import DomainError, InputError
from axioms.kernel.statements import SHAPES, Roles
from axioms.kernel.terms import substitute
from axioms.prover.rounds import new_search
from axioms.search.attacks import ATTACKS
from axioms.search.attacks.attack import Case, Violation
from axioms.search.coordinates import HALF, place, units
from axioms.search.engine import simplest
from axioms.search.finds import CAVEATS, Counterexample, Strength, number
from axioms.search.losses import FloatLoss, FormulaLoss, Loss, rational
from axioms.search.shapes import against
from axioms.verifier.asking import ask, doubt_about, shape_name, statement_in
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.objective import Objective, function_of, roles_of
from axioms.verifier.questions import Ranges

EXAMPLES, MOST_EXAMPLES = 300, 100_000
Setting = tuple[Fraction, ...]  # A number in [0, 1] for each parameter.


def counterexample(
    objective: Any,
    property: str,
    box: Ranges = None,
    *,
    seed: int = 0,
    examples: int = EXAMPLES,
    ability: str | None = None,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    modulus: Any = None,
) -> Counterexample | None:
    """Points at which a loss lacks a property, or None if none were found, which proves nothing.

    `objective` is an `Objective`, or a Python function of the floats x and w, with w in `ability`
    ("[0, 1]" by default). `property` is axiom1, axiom2, p1, p2, p3 or convex. Simple points are
    tried first, and then Hypothesis draws up to `examples` cases and shrinks what it finds.

    Any formula may be given with a `box` and the other arguments of `decide`. The property may then
    be any that `decide` takes, or "holds" for an inequality.

    Raises `DomainError` if the function raises, or returns anything but a finite real number.

    `examples` is at most 100,000. The search ignores your Hypothesis profile and leaves no files.
    """
    name = property_name(property)
    seed = whole_number("seed", seed, 0)
    examples = whole_number("examples", examples, 1, MOST_EXAMPLES)
    on_a_domain = box is not None or parameters is not None or wrt is not None or where != ()
    if isinstance(objective, Objective) and not on_a_domain and objective.standard is not objective:
        options = {"seed": seed, "examples": examples, "ability": ability, "modulus": modulus}
        found = counterexample(objective.standard, name, **options)
        return found and _in_own_names(found, roles_of(objective))
    if on_a_domain or modulus is not None or name not in ATTACKS:
        if isinstance(objective, Objective) and not on_a_domain:
            function = function_of(objective)
            objective, box, parameters = function.formula.written, function.box, function.parameters
        elif callable(objective) and not hasattr(objective, "free_symbols") and not on_a_domain:
            box = {"x": "[0, 1]", "w": ability or "[0, 1]"}
        wanted = name if name == "holds" else shape_name(name)
        given = {"claim": name == "holds", "modulus": modulus, "seconds": TIMEOUT}
        statement = statement_in(ask(objective, box, where, parameters, wrt, **given), wanted)
        doubt_about(statement.function, TIMEOUT, new_search(), getattr(statement, "moving", ()))
        return against(statement, seed=seed, examples=examples)
    search = Search(objective, ability)
    return search.probe(name) or search.explore(name, seed=seed, examples=examples)


def _in_own_names(found: Counterexample, roles: Roles) -> Counterexample:
    """A find for the standard form of an objective, with its points in the objective's terms."""
    own = {name: own for own, name in roles.renaming.items()}
    spammer = Fraction(str(roles.spammer))
    shifts = [spammer * (name == "w") for name in found.variables]
    meanings = {name: own[name] for name in own if name in ("x", "w", *found.parameters)}
    if spammer:
        meanings["w"] += f" - {spammer}" if spammer > 0 else f" + {-spammer}"
    key = [f"{name} stands for {text}" for name, text in meanings.items() if name != text]
    return replace(
        found,
        points=tuple(tuple(map(add, point, shifts)) for point in found.points),
        explanation=f"Here {', and '.join(key)}.\n" * bool(key) + found.explanation,
        parameters={own.get(name, name): value for name, value in found.parameters.items()},
        variables=tuple(own[name] for name in found.variables),
    )


def property_name(text: object) -> str:
    """The property that this text names, whatever its letter case and spacing."""
    name = "".join(filter(str.isalnum, text.lower())) if isinstance(text, str) else ""
    if name in (*ATTACKS, "holds"):
        return name
    with suppress(InputError):
        return shape_name(text)
    choices = ", ".join(dict.fromkeys([*ATTACKS, *SHAPES, "holds"]))
    raise InputError(f"Unknown property {text!r:.60}. Choose from {choices}.")


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        whole = int(value)
        if least <= whole and (most is None or whole <= most):
            return whole
    span = f"of at least {least}" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r:.40}.")


class Search:
    """The attacks on one loss. They share its values, and range over its parameters."""

    def __init__(
        self, objective: Objective | Callable[[float, float], Any], ability: str | None = None
    ) -> None:
        self._losses: dict[Setting, Loss] = {}
        if isinstance(objective, Objective):
            if ability is not None:
                raise InputError("An Objective has its own ability range. Leave out `ability`.")
            self._function = function_of(objective)
        elif callable(objective) and not hasattr(objective, "free_symbols"):
            blank = Objective("0", "[0, 1]" if ability is None else ability)
            if not blank.ability.startswith("[0,"):
                raise InputError(f"The ability range {ability} must begin at the spammer's 0.")
            self._function = function_of(blank)
            self._losses[()] = FloatLoss(objective, self._function.box["w"])
        else:
            raise InputError(
                f"The loss is an Objective or a Python function of x and w, not {objective!r:.60}. "
                "Wrap a formula in axioms.Objective(...), and take a model's .objective."
            )
        self._middle = (HALF,) * len(self._function.parameters)
        self._digits = self._loss(self._middle).digits

    def probe(self, name: str) -> Counterexample | None:
        """Try the simple cases, with each parameter in the middle of its range."""
        loss = self._loss(self._middle)
        for case in ATTACKS[name].probes(self._digits):
            if violation := case(loss):
                return self._found(name, self._middle, violation)
        return None

    def explore(self, name: str, *, seed: int, examples: int) -> Counterexample | None:
        """Let Hypothesis draw cases and parameters, and shrink the first that succeed."""

        def succeeds(drawn: tuple[Setting, Case]) -> bool:
            try:
                return drawn[1](self._loss(drawn[0])) is not None
            except DomainError:
                return True  # Shrunk like a find, and raised below without Hypothesis's frames.

        settings = st.tuples(*(units(self._digits) for _ in self._middle))
        cases = ATTACKS[name].cases(self._digits)
        if self._middle:  # The simple cases are worth trying again at other values.
            cases = st.sampled_from(list(ATTACKS[name].probes(self._digits))) | cases
        drawn = simplest(st.tuples(settings, cases), succeeds, seed=seed, examples=examples)
        if drawn is None:
            return None
        violation = drawn[1](self._loss(drawn[0]))
        return violation and self._found(name, drawn[0], violation)

    def _parameters(self, setting: Setting) -> Mapping[str, Fraction]:
        ranges = self._function.parameters
        return {name: place(u, ranges[name]) for name, u in zip(ranges, setting, strict=True)}

    def _loss(self, setting: Setting) -> Loss:
        if setting not in self._losses:
            values = {name: rational(value) for name, value in self._parameters(setting).items()}
            term = substitute(self._function.formula.term, values)
            self._losses[setting] = FormulaLoss(term, self._function.box["w"])
        return self._losses[setting]

    def _found(self, name: str, setting: Setting, violation: Violation) -> Counterexample:
        strength: Strength = "evidence" if name == "axiom1" else "confirmed"
        if not self._loss(setting).rigorous:
            strength = "numerical"
        parameters = self._parameters(setting)
        given = ", ".join(f"{name} = {number(value)}" for name, value in parameters.items())
        lines = [*([f"Take {given}."] if given else []), *violation.lines, CAVEATS[strength]]
        return Counterexample(name, strength, violation.points, "\n".join(lines), parameters)
