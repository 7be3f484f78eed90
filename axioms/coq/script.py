"""A list of tactics, with the terms that they mention, and its text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from flint import fmpq

from axioms.coq.terms import RELATIONS, UNARY, Declined, Fact, compared, negated
from axioms.kernel.clock import tick
from axioms.kernel.terms import Term, walk

DIRECTIONS = 40  # Variable v + 40 stands for the direction in which variable v moves.
MOST_LINES = 4000  # Coq spends about 30 ms on each.
TOO_LONG = f"The proof would have more than {MOST_LINES:,} lines."


def direction(name: str) -> str:
    return f"{name}'"


class Variable(str):
    """A name that is written as its number."""


def moves(values: Mapping[str, Term]) -> list[tuple[Variable, Term]]:
    return [(Variable(name), value) for name, value in values.items()]


class Script:
    """Each line is a template and what fills it, so that an abandoned attempt leaves no trace."""

    def __init__(self, names: Iterable[str]) -> None:
        self.numbers = {name: number for number, name in enumerate(names)}
        self.lines: list[tuple[str, tuple[Any, ...]]] = []
        self.libraries = {"Rules"}

    def write(self, template: str, *arguments: Any) -> None:
        tick()
        if len(self.lines) > MOST_LINES:
            raise Declined(TOO_LONG)
        self.lines.append((template, arguments))

    def apply(self, lemma: str, *arguments: Any, checks: int = 0) -> None:
        """Apply a lemma, and close its first premises, which are computations."""
        applied = f"({lemma}{' {}' * len(arguments)})" if arguments else lemma
        self.write(f"apply {applied}.{' checked.' * checks}", *arguments)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """What the block wrote is taken back if it declines."""
        length, libraries = len(self.lines), set(self.libraries)
        try:
            yield
        except Declined:
            del self.lines[length:]
            self.libraries = libraries
            raise

    def text(self, definitions: dict[str, str]) -> list[str]:
        """The lines. `definitions` gains a name for each compound term, by its text."""
        named: dict[Term, str] = {}

        def name(body: str) -> str:
            return definitions.setdefault(body, f"t{len(definitions) + 1}")

        def show(value: Any) -> str:
            match value:
                case Term():
                    for sub in walk(value, lambda sub: sub not in named):
                        if sub not in named:
                            body = self._body(sub, named)
                            named[sub] = name(body) if sub.args else body
                    return named[value]
                case Variable():
                    return f"{self._number(value)}%nat"
                case Fact() | tuple():
                    return f"({', '.join(map(show, value))})"
                case list():
                    return f"[{'; '.join(map(show, value))}]"
                case frozenset():
                    return RELATIONS[value]
                case bool():
                    return str(value).lower()
                case fmpq():
                    return _rational(value)
            return str(value)

        return [template.format(*map(show, arguments)) for template, arguments in self.lines]

    def _number(self, name: str) -> int:
        if name.endswith("'"):
            return self._number(name[:-1]) + DIRECTIONS
        if self.numbers.setdefault(str(name), len(self.numbers)) >= DIRECTIONS:
            raise Declined(f"The proof has more than {DIRECTIONS} variables.")
        return self.numbers[name]

    def _body(self, term: Term, named: dict[Term, str]) -> str:
        args = [named[arg] for arg in term.args]
        match term.op:
            case "num":
                return f"(Num {_rational(term.value)})"
            case "var":
                return f"(Var {self._number(term.value)})"
            case "pi":
                return "Pi"
            case "mul" if negated(term):
                return f"Un Opp {args[1]}"
            case "add" | "mul" | "max":
                join = term.op.title()
                rest = ") ".join(args[1:])
                return f"{f'{join} (' * (len(args) - 2)}{join} {args[0]} {rest}"
            case "pow":
                n = term.args[1].value
                if n.q != 1:
                    return f"Un (Root {n.p} {n.q}) {args[0]}"
                base = f"(Un Inv {args[0]})" if n < 0 else args[0]
                return base[1:-1] if n == -1 else f"Un (Pow {abs(n.p)}) {base}"
            case "if" if sides := compared(term.args[0]):
                left, right = (named[side] for side in sides)
                return f"If {RELATIONS[term.value]} {left} {right} {args[1]} {args[2]}"
        return f"Un {UNARY[term.op].constructor} {args[0]}"


def _rational(value: fmpq) -> str:
    return f"({value.p} # {value.q})"
