"""The rules. Each maps a goal and a certificate's arguments to subgoals that together imply it.

A rule's docstring is its justification. Its name and arguments are part of the certificate format.
"""

from axioms.kernel.rules import (
    arrays,
    convexity,
    cuts,
    moduli,
    order,
    paths,
    polynomials,
    properties,
    quasiconvexity,
    regularity,
    sign,
    special,
    strictness,
    tight,
    witnesses,
)
from axioms.kernel.rules.registry import RULES

__all__ = [
    "RULES",
    "arrays",
    "convexity",
    "cuts",
    "moduli",
    "order",
    "paths",
    "polynomials",
    "properties",
    "quasiconvexity",
    "regularity",
    "sign",
    "special",
    "strictness",
    "tight",
    "witnesses",
]
