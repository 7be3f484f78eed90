"""Comparisons, membership of a set, and lists of them such as "x, y > 0"."""

from collections.abc import Sequence
from itertools import pairwise

from axioms.syntax import tree
from axioms.syntax.latex.binders import Run, take_run
from axioms.syntax.latex.functions import entrywise
from axioms.syntax.latex.parsing import (
    LETTER,
    ambiguous,
    contents,
    fail,
    indices,
    is_spaced,
    items,
    letter_of,
    letters,
    opening,
    scripted,
    shown,
)
from axioms.syntax.latex.reader import Reader
from axioms.syntax.latex.sets import read_set
from axioms.syntax.latex.survey import loose
from axioms.syntax.latex.tokens import Token, between
from axioms.syntax.tree import INF, TRUE, Declared, Node

_ORDERS = {"≺": "<", "≺=": "<=", "≻": ">", "≻=": ">="}


def joined(op: str, parts: Sequence[Node]) -> Node:
    parts = [part for part in parts if part is not TRUE or op == "or"]
    return Node(op, tuple(parts)) if parts[1:] else parts[0] if parts else TRUE


def is_letter(part: Token) -> bool:
    return scripted(part)[0].type in LETTER


def listed(phrase: Token) -> list[Token]:
    """The clauses of a list, without the letters of a "for all x" that says no more."""
    _refuse_doubtful_commas(phrase.children)
    found, quantified = items(phrase)[:1], list[Token]()
    for mark, clause in zip(phrase.children[1::2], phrase.children[2::2], strict=True):
        if mark.type == "COLON":
            fail([mark], "Cannot read this colon.", r"Write \text{if} before a condition.")
        quantified = [] if mark.type == "IF" else quantified
        if clause.type == "NAME" and (quantified or mark.value == "all"):
            quantified.append(clause)
        else:  # "For all x, y > 0" says something of x, and "for all i, x_i > 0" nothing of i.
            found += [*(t for t in quantified if t.value not in indices(clause)), clause]
            quantified = []
    return found


def _refuse_doubtful_commas(row: Sequence[Token]) -> None:
    """In 0 ≤ x, y ≤ 1, both ends may hold for both letters."""
    places = [at for at in range(0, len(row), 2) if not is_letter(row[at])]
    for start, end in pairwise(places):
        left, right = row[start].children, row[end].children
        commas = all(t.type == "COMMA" and not t.style for t in row[start + 1 : end : 2])
        if not commas or (row[start].type, row[end].type) != ("relation", "relation"):
            continue
        near, far = left[-1], right[0]
        ends = letters(*left[:-1], *right[1:])
        shared = is_letter(near) and is_letter(far) and shown([near]) != shown([far])
        apart = not {letter_of(near).value, letter_of(far).value} & {*ends}
        if shared and apart and left[-2].value[0] == right[1].value[0] in "<>≺≻":
            low, high = shown(left[:-1]), shown(right[1:])
            both = f"{low} {near.span} {high}, {low} {far.span} {high}"
            ambiguous(row[start : end + 1], both, rf"{row[start].span}, \quad {row[end].span}")


def take_runs(reader: Reader, clauses: list[Token]) -> list[Run]:
    """Remove each "i = 1, …, n" that says for which i the other clauses hold."""
    names, runs = reader.names, []
    indexed = [clause for clause in clauses if indices(clause)]
    places = {i for i in indices(*indexed) if not names.find(i)} - (
        names.survey.sizes - names.survey.indices
    )
    kept, rest = clauses[:1], clauses[1:]
    while rest:
        row, before = rest[0].children, list(rest)
        if rest[0].type != "relation" or indices(rest[0]) or not places & loose(rest[0]):
            kept.append(rest.pop(0))
        elif run := take_run(reader, rest):
            runs.append(run)
        elif [sign.value for sign in row[1::2]] == ["<=", "<="] and row[2].value in places:
            runs.append(Run(row[2].value, reader.value(row[0]), reader.value(row[4])))
            rest.pop(0)
        elif places & loose(rest[0]) <= loose(*indexed, subscripts=False):
            kept.append(rest.pop(0))
        else:
            fail(rest[:1], "Cannot read this condition on indices.", r"Write i = 1, \dots, n.")
        if before[0] is not kept[-1]:
            names.survey.sizes.update(letters(*before[: len(before) - len(rest)]))
    clauses[:] = kept
    return runs


def _has_free(node: Node, index: str) -> bool:
    if node.op == "binder" and node.value[1] == index:
        return False
    return (node.op, node.value) == ("name", index) or any(_has_free(a, index) for a in node.args)


def for_each(condition: Node, run: Run) -> Node:
    """The condition for each value of an index."""
    if condition.op == "and":
        return Node("and", tuple(for_each(part, run) for part in condition.args))
    if not _has_free(condition, run.index):
        return condition
    if condition.op != "compare":
        tree.refuse("Only a comparison can have a range of indices.", condition.span)
    gaps = (a if (b.op, b.value) == ("number", 0) else a - b for a, b in pairwise(condition.args))
    tables = (tree.binder("table", run.index, gap, run.low, run.high) for gap in gaps)
    links = [tree.compare(t, sign, 0) for t, sign in zip(tables, condition.value, strict=True)]
    return joined("and", [link.at(condition.span) for link in links])


def each(reader: Reader, clauses: Sequence[Token], *, assumed: bool = False) -> list[Node]:
    """Conditions in a list, in which "x, y > 0" is two. If `assumed`, they may declare shapes."""
    found: list[Node] = []
    shared: Sequence[Token] = ()
    for clause in reversed(clauses):
        if is_letter(clause) and len(shared) == 2:
            found.append(relation(reader, [clause, *shared], assumed=assumed))
            continue
        shared = clause.children[1:] if clause.type == "relation" else ()
        if len(shared) > 2 and any(sign.value == "==" for sign in shared[::2]) and not reader.given:
            fail([clause], "An equation runs into this.", r"Use \begin{cases}.")
        if shared:
            found.append(relation(reader, clause.children, assumed=assumed))
        elif clause.type == "conjunction":
            found += each(reader, clause.children[::2], assumed=assumed)[::-1]
        elif opening(clause) == "(":
            found += each(reader, listed(clause.children[1]), assumed=assumed)[::-1]
        else:
            found.append(reader.condition(clause))
    return found[::-1]


def relation(reader: Reader, row: Sequence[Token], *, assumed: bool = False) -> Node:
    operands, signs = row[::2], [sign.value for sign in row[1::2]]
    if signs == ["in"]:
        return _member(reader, row[0], row[2], assumed=assumed)
    if {"in", ":="} & {*signs} or {"<", ">"} <= {sign[0] for sign in signs}:
        fail(row, "Cannot read this chain.", "Write each relation by itself, after a comma.")
    for middle in (part for part in operands[1:-1] if part.type == "product"):
        for left, right in pairwise(middle.children):
            if is_spaced(left, right) and "TIMES" not in (left.type, right.type):
                ambiguous([left, right], "a comma between two comparisons", r"\cdot for a product")
    if _ORDERS.keys() & signs:
        links = zip(operands, signs, operands[1:], strict=False)
        found = [_ordered(reader, *link, assumed=assumed) for link in links]
        return joined("and", found)
    return _chain([reader.value(part) for part in operands], signs, row)


def _chain(values: list[Node], signs: list[str], row: Sequence[Token]) -> Node:
    """Without the −∞ < and the < ∞ at its ends."""
    if _infinity(values[0]) == {"<": -1, ">": 1}.get(signs[0]):
        values, signs = values[1:], signs[1:]
    if signs and _infinity(values[-1]) == {"<": 1, ">": -1}.get(signs[-1]):
        values, signs = values[:-1], signs[:-1]
    return Node("compare", tuple(values), tuple(signs), between(row[0], row[-1])) if signs else TRUE


def _infinity(node: Node) -> int:
    if node.op == "negative":
        return -_infinity(node.args[0])
    return (node.op, node.value) == (INF.op, INF.value)


def _ordered(reader: Reader, left: Token, sign: str, right: Token, *, assumed: bool) -> Node:
    """≻ compares matrices as quadratic forms, and vectors entry by entry."""
    span, order = between(left, right), _ORDERS.get(sign, sign)
    if sign not in _ORDERS:
        return tree.compare(reader.value(left), sign, reader.value(right)).at(span)
    if order[0] == "<":
        left, right, order = right, left, order.replace("<", ">")
    high, low = reader.value(left), reader.value(right)
    if not any(map(reader.is_matrix, (high, low))):
        return tree.compare(entrywise(high), order, entrywise(low)).at(span)
    if low.op == "number" and low.value == 0:
        if assumed and high.op == "name":
            reader.declare(high, Declared((None, None), structure="psd" if order[1:] else "pd"))
            return TRUE
        return tree.compare(Node("eigenvalues", (high,), None, span), order, 0).at(span)
    if any(node.op == "number" and node.value for node in (high, low)):
        tree.refuse("A matrix is compared with a number.", span, "Multiply the number by I.")
    return tree.compare(Node("eigenvalues", (high - low,), None, span), order, 0).at(span)


def _member(reader: Reader, element: Token, phrase: Token, *, assumed: bool) -> Node:
    node = reader.value(element)
    if opening(phrase) == "{":
        return joined("or", [tree.compare(node, "==", reader.value(m)) for m in contents(phrase)])
    ends, declared = read_set(reader, phrase)
    if declared.shape or (assumed and scripted(phrase)[0].type == "SET" and node.op == "name"):
        if not assumed or node.op not in ("name", "subscript"):
            advice = "Write it as a condition on a name, after the formula."
            fail([element, phrase], "A shape cannot be claimed or tested.", advice)
        reader.declare(node, declared)
    signs = ["<" if is_open else "<=" for is_open in (ends.low_open, ends.high_open)]
    return _chain([ends.low, node, ends.high], signs, [element, phrase])
