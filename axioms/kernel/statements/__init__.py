"""What can be proved or refuted: one record for each kind, with its goals."""

from axioms.kernel.statements.answers import ANSWERS
from axioms.kernel.statements.entailments import Assumption, Entails
from axioms.kernel.statements.function import Formula, Function
from axioms.kernel.statements.inequalities import Holds
from axioms.kernel.statements.objectives import PROPERTIES, NeverConvex, Satisfies
from axioms.kernel.statements.roles import Roles
from axioms.kernel.statements.shapes import SHAPES, Shape
from axioms.kernel.statements.statement import Statement

__all__ = [
    "KINDS",
    "PROPERTIES",
    "SHAPES",
    "Assumption",
    "Entails",
    "Formula",
    "Function",
    "Holds",
    "NeverConvex",
    "Roles",
    "Satisfies",
    "Shape",
    "Statement",
]

KINDS: tuple[type[Statement], ...] = (Satisfies, NeverConvex, Holds, Entails, Shape, *ANSWERS)
