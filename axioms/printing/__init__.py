"""The one printer. It reads only terms, so what it shows is what the kernel checked.

A term is printed as it is built: nothing is reordered, and nothing cancels.
"""

from collections.abc import Sequence
from typing import Any

from axioms.kernel.statements import Function, Statement
from axioms.kernel.statements.function import comparisons
from axioms.kernel.terms import Term
from axioms.printing import answers as answers
from axioms.printing import statements
from axioms.printing.conditions import logic
from axioms.printing.folding import folded
from axioms.printing.plain import Plain
from axioms.printing.typeset import Printed, Printer


def formula(term: Term) -> str:
    """Plain text, which reads back to the same value."""
    return Plain(term.names)(folded(term))


def condition(term: Term) -> str:
    """The same for a term that is 1 where a condition holds, and 0 elsewhere."""
    return Plain(term.names)(logic(folded(term)))


def mathematics(term: Term) -> Printed:
    """As a paper has it, in Unicode `text` and in `latex`."""
    return Printer(term.names)(folded(term))


def _set(phrase: statements.Phrase, latex: bool) -> str:
    return statements.as_latex(phrase) if latex else statements.as_text(phrase)


def subject(statement: Statement, *, latex: bool = False) -> str:
    """The formula on its domain, as in "x**2 on x in [0, 1]"."""
    return _set(statements.about(statement), latex)


def predicate(statement: Statement, *, latex: bool = False) -> str:
    """What is said of the subject, as in "strongly-convex in x with modulus 3"."""
    return _set(statements.says(statement), latex)


def claim(statement: Statement, *, latex: bool = False) -> str:
    """The whole statement."""
    return _set(statements.whole(statement), latex)


def summary(results: Sequence[Statement]) -> str:
    """The subject of a certificate's statements, and what their names leave out, as a modulus."""
    more = (said for each in results if (said := predicate(each)) != each.name)
    return "; ".join([subject(results[0]), *more])


def function(given: Function) -> str:
    """A formula or a condition on its domain."""
    shown = folded(written := given.formula.written)
    return statements.as_text(
        [logic(shown) if comparisons(written) else shown, *statements.on_domain(given)]
    )


def as_json(given: Function) -> dict[str, Any]:
    written = given.formula.written
    parts = {
        "formula": condition(written) if comparisons(written) else formula(written),
        "box": {name: str(interval) for name, interval in given.box.items()},
        "parameters": {name: str(interval) for name, interval in given.parameters.items()},
        "where": [condition(each.written) for each in given.where],
    }
    return {key: part for key, part in parts.items() if part}
