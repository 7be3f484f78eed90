"""A whole formula with its conditions and definitions, a name, or a range."""

from dataclasses import replace
from typing import Any

from axioms.kernel.intervals import INFINITY, Interval
from axioms.syntax import tree
from axioms.syntax.latex import conditions
from axioms.syntax.latex.names import stems
from axioms.syntax.latex.parsing import fail, indices, items, letters, parse, scripted
from axioms.syntax.latex.reader import Reader
from axioms.syntax.latex.reading import Phrases
from axioms.syntax.latex.sets import read_set
from axioms.syntax.latex.tokens import Token
from axioms.syntax.tree import TRUE, Context, Declared, Node, Range, Reading


def read(text: str, context: Context) -> Reading:
    """A formula, a claim or a condition. Conditions after it, as in "x > 0", are kept."""
    root, under, arguments = parse(text, stems(context.names), context.claim or context.condition)
    reader = Phrases(root, context)
    clauses = conditions.listed(root)
    runs = conditions.take_runs(reader, clauses)
    wrt, constraints = _moving(reader, under) if under else ((), [])
    first, *rest = clauses
    if context.condition or (context.claim and conditions.is_letter(first)):  # As in x, y > 0.
        found = conditions.each(reader, clauses, assumed=context.condition)
        formula, rest = conditions.joined("and", found), []
    elif context.claim:
        formula = reader.condition(first)
    else:
        if any(mark.value == "where" for mark in root.children[1::2]):
            rest = [clause for clause in rest if not _defines(reader, clause)]
        reader.names.in_function = True
        formula = reader.value(first)
        reader.names.in_function = False
    found = conditions.each(reader, [*constraints, *rest], assumed=True)
    for run in runs:
        found = [conditions.for_each(condition, run) for condition in found]
        if context.claim or context.condition:
            formula = conditions.for_each(formula, run)
    reader.names.refuse_clashes()
    found = [condition for condition in found if condition is not TRUE]
    return Reading(formula, tuple(found), reader.names.declared, wrt, arguments=tuple(arguments))


def _moving(reader: Reader, under: Token) -> tuple[tuple[str, ...], list[Token]]:
    r"""The names in \min_{x \ge 0, y}, and the conditions on them."""
    clauses = items(items(under)[0])
    names, constraints = [], []
    for clause in clauses:
        row = clause.children[::2] if clause.type == "relation" else [clause]
        row = row[:1] if conditions.is_letter(row[0]) and len(row) < 3 else row[1:2]
        if not (row and conditions.is_letter(row[0])):
            fail(
                [clause], "It is not clear what moves here.", r"Write \min_x, and conditions last."
            )
        names.append(_name(reader, row[0]).value)
        if clause.type == "relation":
            constraints.append(clause)
        elif any(other.type == "relation" for other in clauses[len(names) :]):
            advice = "Give each name its own condition, or write the conditions last."
            fail([under], f"The condition may or may not be on {names[-1]} too.", advice)
    return tuple(dict.fromkeys(names)), constraints


def _defines(reader: Reader, clause: Token) -> bool:
    """Take "p = …" as the definition of a p that has no range."""
    if clause.type != "relation" or len(clause.children) != 3:
        return False
    left, sign, right = clause.children
    if sign.value not in ("==", ":=") or not conditions.is_letter(left):
        return False
    spelling = reader.names.spelling(*scripted(left))
    is_entry = bool(reader.names.survey.indices.intersection(indices(left)))
    if spelling.others or is_entry or reader.names.range_of(spelling):
        return False
    if spelling.name() in (*letters(right), *reader.definitions):
        return False
    reader.definitions[spelling.name()] = right
    return True


def _name(reader: Reader, phrase: Token) -> Node:
    if conditions.is_letter(phrase):
        spelling = reader.names.spelling(*scripted(phrase))
        if not spelling.others and not spelling.label and not spelling.places:
            return tree.name(reader.names.range_of(spelling) or spelling.stem, phrase.span)
        if not spelling.others:
            return reader.value(phrase)
    fail([phrase], "This is not a name.", r"Write a letter, as in \theta or x_{1}.")


def _phrase(text: str) -> tuple[Reader, Token]:
    root, *_ = parse(text, (), True)
    if len(items(root)) > 1:
        fail([root], "This is a list.", "Give one item.")
    return Phrases(root, Context()), items(root)[0]


def read_name(text: str) -> Node:
    r"""A key of a box, such as \theta or x_{i}."""
    return _name(*_phrase(text))


def read_range(text: str) -> Range | Declared:
    r"""A value of a box, such as (0, \infty) or \mathbb{S}^n_+."""
    ends, declared = read_set(*_phrase(text))
    if not declared.shape:
        return ends
    interval = Interval(_end(ends.low), _end(ends.high), ends.low_open, ends.high_open)
    return replace(declared, range=interval)


def _end(node: Node) -> Any:
    if node.op == "negative":
        return -_end(node.args[0])
    if node.op != "number" and node.value != "inf":
        tree.refuse("The ends of this range must be numerals.", node.span, "Leave out its power.")
    return node.value if node.op == "number" else INFINITY
