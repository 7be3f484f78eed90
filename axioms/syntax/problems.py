"""The one way in: a formula, its conditions, ranges and roles, in any notation, as terms."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import attrgetter
from typing import Any

from axioms.errors import InputError
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.statements import Formula, Function
from axioms.kernel.terms import Term
from axioms.syntax import declarations, meanings, scopes, sorts, tree
from axioms.syntax.domains import folded, with_closed_ends
from axioms.syntax.letters import likeness
from axioms.syntax.notations import refusing_depth
from axioms.syntax.questions import Question, read_question
from axioms.syntax.ranges import check_name, keys_of
from axioms.syntax.scalars import Source
from axioms.syntax.symbols import MOST_VARIABLES, Symbols
from axioms.syntax.tree import Context, Declared, nodes, refuse

# Names that, with no range and so many axes, are more likely something else, and how to write that.
_LOOKALIKES = (
    ("([A-Z])([u-z])", (1, 2), r"\1@\2"),
    ("([A-Za-ce-z])([w-z])", (0, 1, 2), r"\1*\2"),
    ("(?=ab|ac|bc|pq|uv)(.)(.)", (0, 1, 2), r"\1*\2"),
    ("(?=abc|xyz)(.)(.)(.)", (0, 1, 2), r"\1*\2*\3"),
    ("([A-C])([A-CX])", (0, 1, 2), r"\1@\2"),
    ("I", (2,), "eye(len(X)) for the identity"),
    ("(log|ln|exp|sqrt|sin|cos|tan)([t-z])", (0, 1, 2), r"\1(\2)"),
    ("Σ([a-z].*)?", (0,), "sum(...)"),
)
_MOST_WRITTEN = 6  # With more entries, the rules for arrays do better than those for numbers.


@dataclass(frozen=True)
class Problem:
    """A formula or a claim with its domain, and perhaps a modulus.

    `unranged` names had no range, and `rounded` says that some float was computed. Where shapes can
    be read in several ways this is the most general, and each of `narrower` gives the axes of
    another, for `elaborate`.
    """

    as_written: Function
    modulus: Term | None
    unranged: frozenset[str]
    rounded: bool
    question: Question = field(repr=False)
    axes: Mapping[str, int]
    narrower: tuple[Mapping[str, int], ...] = ()

    written = property(attrgetter("as_written.formula.written"))
    box, parameters, arrays = (
        property(attrgetter(f"as_written.{part}")) for part in ("box", "parameters", "arrays")
    )

    @property
    def conditions(self) -> tuple[Term, ...]:
        return tuple(condition.written for condition in self.as_written.where)

    @property
    def function(self) -> Function:
        """With the notation's bounds in the ranges, and u·log u continued to a closed end."""
        return with_closed_ends(folded(self.as_written, self.question.implied), self.unranged)


@refusing_depth()
def pose(
    formula: Any,
    box: Any = None,
    where: Any = (),
    parameters: Any = None,
    wrt: Any = None,
    *,
    claim: bool = False,
    modulus: Any = None,
    strict: bool = False,
    functions: tuple[str, ...] = (),
) -> Problem:
    """A name that has no range ranges over all the reals or, if `strict`, is refused."""
    keys = keys_of(box, parameters)
    context = Context(claim=claim, functions=functions)
    question = read_question(formula, keys, where, wrt, modulus, context, by_heading=not strict)
    names = scopes.names_in(*question.roots)
    declared, likely = declarations.shown_axes(question.declared, names)
    declared = dict.fromkeys(question.sizes, 0) | declared
    has_data = any(node.op == "data" for node in nodes(*question.roots))
    numbers = list(keys) if has_data or any(key.letters for key in keys.values()) else []
    general, *narrower = sorts.readings(
        question.roots, declared, likely, numbers, lambda axes: _fits(question, axes)
    )
    if strict:
        known = (name for name in general if general[name] or name in question.sizes)
        scopes.refuse_unknown(question.roots, [*question.declared, *known])
    _refuse_misspelt(question, general, keys)
    _refuse_unconnected(question, general)
    places = (node.args[1] for node in nodes(*question.conditions) if node.op == "index")
    indexed = any(key.letters for key in keys.values()) or any(at.op == "bound" for at in places)
    question = _with_count(question, general, indexed)
    return replace(elaborate(question, general), narrower=tuple(narrower))


def _refuse_misspelt(question: Question, axes: Mapping[str, int], keys: Collection[str]) -> None:
    """Not X beside x where both are numbers, nor xy beside x and y."""
    known = {*axes, *question.declared}
    for at in (node for node in nodes(*question.roots) if node.op == "name"):
        name = at.value
        check_name(name)
        if name in question.declared or name in question.wrt or not at.span:
            continue
        if name[1:] and known.issuperset(name) and "\\" not in str(at.span):
            refuse(f"Unknown name {name}.", at.span, f"For a product, write {'*'.join(name)}.")
        for pattern, kinds, advice in _LOOKALIKES if "\\" not in at.span.text else ():
            if (found := re.fullmatch(pattern, name)) and min(axes[name], 2) in kinds:
                advice = f"Write {found.expand(advice)}, or give {name} a range."
                refuse(f"{name} may not be the name of a variable.", at.span, advice)
        for twin in (key for key in keys if key.lower() == name.lower() and key in axes):
            if (
                not axes[name]
                and not axes[twin]
                and name not in question.sizes
                and "\\" not in at.span.text
            ):
                advice = f"Write {twin} throughout, or give {name} a range of its own."
                refuse(f"The formula has both {name} and {twin}.", at.span, advice)


def _refuse_unconnected(question: Question, axes: Mapping[str, int]) -> None:
    """Not a condition on α for a formula in alpha, nor on a number X alone for one in x."""
    own = {node.value: node for node in nodes(question.formula) if node.op == "name"}
    others = [node for node in nodes(*question.conditions) if node.op == "name"]
    alike = {likeness(name): name for name in own}
    for at in (at for at in others if at.value not in own and at.value not in question.declared):
        twin, swapped = alike.get(likeness(at.value)), at.value.swapcase()
        is_alone = at.value not in question.sizes and all(n.value != swapped for n in others)
        if not twin and is_alone and swapped in own and not axes[at.value] + axes[swapped]:
            twin = swapped
        if twin:
            refuse(f"The formula has {twin}, and not {at.value}.", at.span, "Spell them alike.")


def _with_count(question: Question, axes: Mapping[str, int], has_indices: bool) -> Question:
    """Beside x[i] in a key or a condition, n counts the entries, if its range allows."""
    said, typed = question.declared.get("n"), (n for n in nodes(*question.roots) if n.span)
    at = next((node for node in typed if (node.op, node.value) == ("name", "n")), None)
    if said:
        whole = said.range and said.range.low >= 1 and said.range.low.q == 1
        may_count = said.parameter and whole and has_indices and (at or "n" not in axes)
    if not (may_count if said else at) or axes.get("n") or "n" in {*question.sizes, *question.wrt}:
        return question
    sizes = _shaped(question, axes, 0)[0].state.lengths.sizes
    unnamed = [name for name in sizes if name.startswith("#")]
    if has_indices and len(unnamed) == len(sizes) == 1:
        return replace(question, sizes=[*question.sizes, "n"], count="n")
    if at and unnamed and not said:
        is_latex = at.span and "\\" in at.span.text
        length = r"add the condition x \in \mathbb{R}^n" if is_latex else "write len(x)"
        advice = f"For the length of x, {length}. For a number, give n a range."
        refuse("n may be a number, or the length of a vector.", at.span, advice)
    return question


def _shaped(
    question: Question, axes: Mapping[str, int], most_written: int
) -> tuple[Symbols, list[Any]]:
    unused = {n: len(d.shape) for n, d in question.declared.items() if d.shape and n not in axes}
    symbols = Symbols({**axes, **unused}, question.declared, question.sizes, question.origin)
    kinds = [question.claim, *[True] * len(question.conditions), False]
    values = [
        meanings.checked(symbols.state, r, claim=c)
        for r, c in zip(question.roots, kinds, strict=False)
    ]
    for name in unused:
        symbols.state.value(tree.name(name))
    symbols.settle(most_written, question.count)
    return symbols, values


def _fits(question: Question, axes: Mapping[str, int]) -> bool:
    try:
        _shaped(question, axes, 0)
    except InputError:
        return False
    return True


def elaborate(
    question: Question, axes: Mapping[str, int], most_written: int = _MOST_WRITTEN
) -> Problem:
    """The problem under one reading of its shapes. Few entries in all become variables."""
    symbols, values = _shaped(question, axes, most_written)
    terms = [value.at() for value in values]
    declared, stems, wrt = question.declared, symbols.stems, question.wrt
    counted = {*question.sizes, *symbols.state.maps}
    used = [name for name in (*axes, *stems) if name not in counted]
    has_range = {name for name, d in declared.items() if d.range or d.structure}
    by_library = {name for name, d in declared.items() if d.owner} - {*question.keyed}
    unranged, unkeyed = (
        [n for n in used if not ranged & {n, stems.get(n)} and n not in symbols.written_out]
        for ranged in (has_range, has_range - by_library)
    )
    _refuse_idle(question, {*axes, *stems, *counted, *by_library}, unkeyed, symbols.state.maps)
    box: dict[str, Interval] = {}
    parameters: dict[str, Interval] = {}
    moving = []
    for name in sorted({*used, *declared} - counted - symbols.written_out.keys()):
        said = [declared[n] for n in (name, stems.get(name, "")) if n in declared]
        chosen = name in wrt or stems.get(name) in wrt
        fixed = next((d.parameter for d in said if d.range or d is said[-1]), False)
        if chosen and fixed:
            raise InputError(f"{name} is both a variable and a parameter. Rename one of them.")
        moves = chosen if wrt else not fixed
        if name in symbols.shapes:
            moving += [symbols.array(name)] * moves
        elif name in used or said[0].range:
            merged = reduce(
                partial(declarations.merged, name, moves=moves), map(_of_entry, said), Declared()
            )
            (box if moves else parameters)[name] = merged.range or REALS
    for kind, given in (("variables", box), ("parameters", parameters)):
        if len(given) > MOST_VARIABLES:
            raise InputError(f"There are {len(given)} {kind}. The limit is {MOST_VARIABLES}.")
    spans = symbols.state.spans
    formulas = [
        Formula(term, Source(root.span.text if root.span else "", spans))
        for root, term in zip(question.roots, terms, strict=True)
    ]
    modulus = formulas.pop().written if question.modulus else None
    hidden = tuple(sorted(modulus.symbols, key=repr)) if modulus else ()
    return Problem(
        as_written=Function(
            formulas[0], box, parameters, tuple(formulas[1:]), tuple(moving), hidden
        ),
        modulus=modulus,
        unranged=frozenset(unranged) - _bases_of_any_sign(question, symbols),
        rounded=symbols.rounded or any(n.op == "rounded" for n in nodes(*question.roots)),
        question=question,
        axes=axes,
    )


def _bases_of_any_sign(question: Question, symbols: Symbols) -> set[str]:
    """The kernel's x**i needs x ≥ 0, and the user's does not. So that is no natural domain."""
    bases = []
    for base, exponent in (node.args for node in nodes(*question.roots) if node.op == "power"):
        whole = symbols.state.value(exponent).whole
        is_counts = exponent.op == "data" and not (exponent.value.array % 1).any()
        bases += [base] * bool(is_counts or (whole and whole.names))
    is_written_out = symbols.state.longest_written == math.inf
    return set() if is_written_out else {*scopes.names_in(*bases)}


def _of_entry(declared: Declared) -> Declared:
    return Declared(range=declared.range, assumed=declared.assumed)


def _refuse_idle(
    question: Question, used: Set[str], unranged: Sequence[str], maps: Collection[str]
) -> None:
    """A range or a role for a name that does not occur is most likely for one that does."""
    for name in question.wrt:
        if name not in used or name in question.sizes:
            raise InputError(f"wrt names {name}, which is no variable of the formula.")
    if question.modulus:
        in_use = {*scopes.names_in(question.formula, *question.conditions), *question.declared}
        scopes.refuse_unknown([question.modulus], sorted(in_use))
    for name, declared in question.declared.items():
        if name in maps and declared.range:
            raise InputError(f"{name} is used as an index, so it takes no range. Leave that out.")
        if name not in used and (declared.range or declared.structure) and unranged:
            unnamed = ', or make it with name="..."' if unranged[0].startswith("var") else ""
            raise InputError(
                f"{name} has a range but is not in the formula, and {unranged[0]} is there but has "
                f"none. Correct the name, or give {unranged[0]} a range{unnamed}."
            )
