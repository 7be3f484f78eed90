"""The wordings of rules, goals and statements. Any module under `wordings` may add to them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])
Gist = str | Callable[[Any], str]  # Words, or a function from the step to words.


@dataclass(frozen=True)
class Wording:
    write: Callable[..., str]
    gist: Gist
    routine: bool


WORDINGS: dict[str, Wording] = {}
GOALS: dict[type, Callable[..., str]] = {}
CLAIMS: dict[type, Callable[..., tuple[str, str]]] = {}
ARGUMENTS: dict[type, Callable[..., str]] = {}


def wording(
    *rules: str, gist: Gist = "", routine: bool = False
) -> Callable[[_Function], _Function]:
    """Register `write(pen, step, name)`: sentences that prove the step's goal and end by saying it.

    `name` is what to call the goal's term. `gist` ends "By …" in a one-line explanation.
    A side condition goes unsaid if all its steps are `routine`.
    """

    def register(write: _Function) -> _Function:
        WORDINGS.update(dict.fromkeys(rules, Wording(write, gist, routine)))
        return write

    return register


def _by_kind(table: dict[type, Any], kinds: tuple[type, ...]) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        table.update(dict.fromkeys(kinds, function))
        return function

    return register


def goal_wording(*kinds: type) -> Callable[[_Function], _Function]:
    """Register `say(pen, goal, name)`: the goal as a clause, such as "$f$ is convex"."""
    return _by_kind(GOALS, kinds)


def claim_wording(*kinds: type) -> Callable[[_Function], _Function]:
    """Register `say(pen, statement, holds)`: a sentence "let f = …." and the claim as a clause."""
    return _by_kind(CLAIMS, kinds)


def argument_wording(*kinds: type) -> Callable[[_Function], _Function]:
    """Register `write(pen, checked)`, for a proof that is more than its goals in turn."""
    return _by_kind(ARGUMENTS, kinds)


def for_kind(table: dict[type, _Function], value: object) -> _Function | None:
    return next((table[kind] for kind in type(value).__mro__ if kind in table), None)


@cache
def discover() -> None:
    package = import_module("axioms.prose.wordings")
    for module in iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
