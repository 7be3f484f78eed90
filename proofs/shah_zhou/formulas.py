"""Writing the paper's formulas down for the kernel. Nothing here runs a solver."""

from collections.abc import Mapping

from axioms import printing
from axioms.catalog import model
from axioms.kernel.calculus import derivative
from axioms.kernel.statements import Function, Satisfies
from axioms.kernel.statements.roles import put
from axioms.kernel.terms import var
from axioms.syntax.scalars import parse
from axioms.syntax.statements import read_function
from proofs.claim import Using

SQUARE = {"x": "[0, 1]", "w": "[0, 1]"}
OPEN_TOP = {"x": "[0, 1]", "w": "[0, 1)"}


def loss(formula: str, box: Mapping[str, str] = SQUARE, **parameters: str) -> Function:
    return read_function(formula, box, parameters)


def listed(name: str, answer: int = 1) -> str:
    """The catalog's slice L(x, w) of a model."""
    return f"({printing.formula(parse(model(name).loss(answer)).written)})"


def full(name: str, answer: int = 1) -> str:
    """The catalog's model, in all its parameters."""
    return f"({printing.formula(parse(model(name).losses[answer]).written)})"


def at(formula: str, **values: str) -> str:
    """Print the formula with these in place of its names. Any cancelling is left to the kernel."""
    terms = {name: var(f"({value})") for name, value in values.items()}
    return f"({printing.formula(put(parse(formula).written, terms))})"


def has(function: Function, *properties: str) -> tuple[Satisfies, ...]:
    return tuple(Satisfies(function, name) for name in properties)


def p1_to_p3(function: Function, g: str) -> tuple[Satisfies | Using, ...]:
    """P1, P3, and P2 with this very g."""
    p1, p2, p3 = has(function, "p1", "p2", "p3")
    return p1, Using(p2, ("threshold", parse(g, ["w"]).term)), p3


def total(formula: str, labels: Mapping[tuple[int, int], int]) -> str:
    """The sum of L(xⱼ, wᵢ; answer) over `labels`, which maps (worker i, task j) to the answer."""
    return " + ".join(
        at(formula, x=f"x{j}" if answer else f"1 - x{j}", w=f"w{i}")
        for (i, j), answer in labels.items()
    )


def partial(formula: str, *names: str) -> str:
    """A partial derivative of a smooth formula, as the kernel takes it and not as SymPy does."""
    term = parse(formula).term
    for name in names:
        term = derivative(term, name)
    return f"({printing.formula(term)})"
