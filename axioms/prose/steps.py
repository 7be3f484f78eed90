"""Questions about a derivation that decide how much of it a proof shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import combinations
from typing import Any, Protocol

from flint import fmpq

from axioms.kernel.goals import About, Goal, Sign
from axioms.kernel.intervals import meet
from axioms.kernel.regions import Region
from axioms.kernel.rules import RULES
from axioms.kernel.rules.registry import ARB, POLYNOMIALS, Z3
from axioms.kernel.signs import flipped
from axioms.kernel.terms import NOUGHT, Term, primitive, tidy
from axioms.prose.registry import WORDINGS

_TOOLS = {ARB: "interval arithmetic", Z3: "Z3"}


class Step(Protocol):
    """The kernel's `Derivation`, to a wording that knows which kind of goal its rule takes."""

    @property
    def goal(self) -> Any: ...
    @property
    def rule(self) -> str: ...
    @property
    def arguments(self) -> tuple[Any, ...]: ...
    @property
    def children(self) -> Sequence[Step]: ...
    def __iter__(self) -> Iterator[Step]: ...


def is_routine(step: Step, *others: str) -> bool:
    """Whether a reader would check the goal at a glance, given the steps by these other rules."""
    rules = {each.rule for each in step} - set(others)
    return all(rule in WORDINGS and WORDINGS[rule].routine for rule in rules)


def is_absurd(goal: Goal) -> bool:
    """Whether the goal says that its region has no points."""
    return (
        isinstance(goal, Sign)
        and goal.term.op == "num"
        and not goal.region.whole.signs(goal.term) & goal.signs
    )


def _has_opposite_facts(region: Region) -> bool:
    return any(
        (c := ratio(first, second)) and not signs & (others if c > 0 else flipped(others))
        for (first, signs), (second, others) in combinations(region.facts, 2)
    )


def is_void(step: Step) -> bool:
    """Whether the goal's region is plainly empty, so that there is nothing to say."""
    empty = is_absurd(step.goal) or step.rule == "empty" or step.goal.region.enclose(NOUGHT) is None
    return (empty and is_routine(step)) or _has_opposite_facts(step.goal.region)


def tools(*steps: Step) -> list[str]:
    """What the steps rest on, beside algebra."""
    used = {part for step in steps for each in step for part in RULES[each.rule].trusts}
    return [words for part, words in _TOOLS.items() if part in used]


def theorems(*steps: Step) -> list[str]:
    """The classical results that the steps trust."""
    used = (part for step in steps for each in step for part in RULES[each.rule].trusts)
    return [part for part in dict.fromkeys(used) if part not in (ARB, POLYNOMIALS, Z3)]


def new_indices(step: Step, below: Step) -> list[Term]:
    """Those that were opened on the way down, the outermost first."""
    new = below.goal.region.symbols - step.goal.region.symbols
    return sorted(
        (s for s in new if s.op == "index"), key=lambda s: (s.value.name[1:], s.value.name)
    )


def is_one_symbol(atom: Term) -> bool:
    """Whether it prints as one letter, with any subscripts."""
    return atom.op in ("size", "index") or (
        atom.op == "entry" and atom.args[0].op in ("array", "map")
    )


def of_kind(step: Step, *kinds: type) -> tuple[list[Step], list[Step]]:
    """The children whose goals are of these kinds, and the others."""
    chosen = [child for child in step.children if isinstance(child.goal, kinds)]
    return chosen, [child for child in step.children if child not in chosen]


def flattened(steps: Sequence[Step], below: Any) -> list[Step]:
    """The steps, with `below(step)` in the place of each for which that is not empty."""
    found, pending = [], list(reversed(steps))
    while pending:
        if parts := below(top := pending.pop()):
            pending += reversed(parts)
        else:
            found.append(top)
    return found


@lru_cache(maxsize=4096)
def _monic(term: Term) -> tuple[fmpq, Term]:
    return primitive(tidy(term))


def ratio(term: Term, other: Term) -> fmpq | None:
    """The number c with term = c·other, if there is one."""
    (a, first), (b, second) = _monic(term), _monic(other)
    return a / b if first is second and term.names else None


def _covers(region: Region, other: Region) -> bool:
    boxes = ((own, other.box.get(name, own)) for name, own in region.box.items())
    inside = all(meet(own, theirs) == theirs for own, theirs in boxes)
    return inside and set(region.facts) <= set(other.facts)


def implies(goal: Goal, other: Goal) -> bool:
    """Whether the other goal is the same, or weaker, on a region that is no larger."""
    if not isinstance(goal, About) or type(goal) is not type(other):
        return goal == other
    if isinstance(goal, Sign) and isinstance(other, Sign):
        if goal.term.names != other.term.names or not (c := ratio(goal.term, other.term)):
            return False
        same = (goal.signs if c > 0 else flipped(goal.signs)) <= other.signs
    else:
        same = all(
            getattr(goal, f.name) == getattr(other, f.name)
            for f in fields(goal)
            if f.name != "region"
        )
    return same and _covers(goal.region, other.region)
