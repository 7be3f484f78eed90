"""Which factors name a function, and what each function is in the syntax tree."""

import re
from collections.abc import Sequence

from axioms import atoms
from axioms.syntax import tree
from axioms.syntax.latex.dots import INDEX
from axioms.syntax.latex.names import Names
from axioms.syntax.latex.parsing import (
    LETTER,
    ambiguous,
    bare,
    fail,
    is_comparison,
    items,
    letter_of,
    letters,
    limits,
    mark,
    opening,
    scripted,
    shown,
)
from axioms.syntax.latex.reader import Reader
from axioms.syntax.latex.survey import signature
from axioms.syntax.latex.tokens import Token
from axioms.syntax.latex.vocabulary import DOUBTFUL_LETTERS, LETTERS
from axioms.syntax.tree import Node

_SPECTRA = {"lambda": "eigenvalues", "sigma": "singular_values"}


def apply(function: str, *arguments: Node) -> Node:
    """On paper a function of a matrix is not taken entry by entry."""
    return tree.apply(function, *map(entrywise, arguments))


def entrywise(node: Node) -> Node:
    return node if node.op == "number" else Node("entrywise", (node,), None, node.span)


def reciprocal(node: Node) -> Node:
    return Node("reciprocal", (entrywise(node),), None, node.span)


def power(base: Node, exponent: Node) -> Node:
    if base.op == "constant" and base.value == "e":
        return apply("exp", exponent)
    return Node("power", (base, exponent), tree.PAPER)


def named(names: Names, factor: Token, after: Token | None) -> str | None:
    """The function that a factor names, if it names one."""
    base, scripts = scripted(factor)
    if (base := bare(base)).type == "FUNCTION":
        return base.value
    bracket = bare(scripted(after)[0]) if after else base
    has_bracket = after is not None and opening(bracket) in ("(", "[", "{")
    if base.value in ("1", "I") and not (names.find(base.value) and not base.style):
        below = [script.children[-1] for script in scripts[:1] if mark(script) == "_"]
        if any(map(is_comparison, below or [bracket] * has_bracket)):
            return "indicator"
    if base.style == "double" and (has_bracket or base.value == "I"):
        fail([factor], "An indicator needs a condition.", r"Write it as in \mathbb{1}\{x > 0\}.")
    if base.type not in LETTER or after is None or not has_bracket:
        return None
    return _letter(names, factor, bracket)


def _letter(names: Names, factor: Token, bracket: Token) -> str | None:
    """A letter before a bracket is a factor if it has a range, or elsewhere stands before none."""
    base, scripts = scripted(factor)
    spelling, letter, (first, *others) = (
        names.spelling(base, scripts),
        letter_of(base),
        items(bracket),
    )
    name, argument, stem = shown([factor]), shown([bracket]), spelling.stem
    if not others and first.value in names.bound and first.type == "NAME" and not scripts:
        ambiguous([factor, bracket], f"{name}_{first.value}", rf"{name} \cdot {argument}")
    if names.range_of(spelling) or stem in names.bound or (stem == "W" and names.find("w")):
        return None
    if stem in _SPECTRA and spelling.texts() in (["max"], ["min"]):
        return f"{spelling.texts()[0]} {_SPECTRA[stem]}"
    if names.axes(base) or signature(factor) in names.survey.unbracketed:
        return None
    is_lone = bool(others) or scripted(first)[0].type in ("NAME", "accent", "NUMBER")
    in_vector = letter.span.start in names.survey.in_vectors
    may_be_matrix = names.survey.has_arrays if stem == "W" else in_vector and stem[0].isupper()
    if stem in atoms.LETTERS and not may_be_matrix:
        return atoms.LETTERS[stem].name
    if stem == "B" and len(others) == 1:
        return "beta"
    if re.match(r"\\theta(\^\{\d+\})?\\left\(", letter.span.text[letter.span.start :]):
        return "heaviside"  # As SymPy prints it.
    is_capital = stem[0].isupper() and not (in_vector and stem not in ("F", "G", *atoms.LETTERS))
    is_word = len(letter.value) > 1 and letter.value not in LETTERS
    is_spectral = stem == "lambda" and all(each[0].isupper() for each in letters(bracket) or "a")
    if letter.value in DOUBTFUL_LETTERS or is_lone or is_capital or is_word or is_spectral:
        meaning = DOUBTFUL_LETTERS.get(letter.value, "its definition")
        fail(
            [factor, bracket],
            f"This is ambiguous: {name} may be a function or a factor.",
            rf"Write {meaning} for the function, or {name} \cdot {argument} for the product.",
        )
    return None


def applied(reader: Reader, function: str, factor: Token, arguments: Sequence[Node]) -> Node:
    r"""A function's value, with the base of \log_2 and the power of \sin^2."""
    below, above = limits(scripted(factor)[1])
    if function == "digamma" and (order := below or above) and (below or opening(order)):
        function, arguments = "polygamma", [reader.value(order), *arguments]
        below, above = None, above if below else None
    if function == "indicator" or (below and function != "log" and " " not in function):
        fail([factor], "Only a logarithm takes a subscript.", "Remove it.")
    if above and opening(above) == "(":
        fail([factor], "This may be a derivative or a power.", "Write it out.")
    if above and re.fullmatch(r"[-−]\s*1", shown([above])):
        if f"a{function}" not in atoms.LATEX:
            advice = "Write the inverse out, or the reciprocal as a fraction."
            fail([factor], "This may be an inverse or a reciprocal.", advice)
        function, above = f"a{function}", None
    if function in ("max", "min") and not arguments[1:] and reader.may_be_heading(factor):
        whole = arguments[0].args[0] if arguments[0].op == "bars" else arguments[0]
        if whole.value != ("table", INDEX) and (whole.op != "name" or reader.clauses[1:]):
            ambiguous([factor], rf"\{function}_i for an entry", "only the function to optimise")
    node = _value(function, factor, arguments)
    if below and function == "log":
        node /= apply("log", reader.value(below))
    return power(node, reader.value(above)) if above else node


def _value(function: str, factor: Token, arguments: Sequence[Node]) -> Node:
    first, *others = arguments
    if function in ("max", "min") and not others:
        return tree.reduce(function, first)
    if function == "logsumexp" and not others:
        return apply("log", tree.reduce("sum", apply("exp", first)))
    if len(arguments) not in (atoms.ATOMS[function].arity if function in atoms.ATOMS else [1]):
        problem = f"{shown([factor])} does not take {len(arguments)} argument{'s' * bool(others)}."
        fail([factor], problem, "Count them, and write decimals with a point.")
    match function.split():
        case [kind, spectrum]:
            return tree.reduce(kind, Node(spectrum, (first,)))
        case ["logdet"]:
            return apply("log", Node("det", (first,)))
        case ["trace" | "det" | "diag"]:
            return Node(function, (first,))
    return apply(function, *arguments)
