"""Theorems about arrays of every size.

Terms with arrays are written as Coq's own formulas, and each rule for them is a lemma of
`library/Sums.v`. Where sums and entries can stand as variables, the scalar exporter takes over.
"""

from axioms.coq.arrays import inductions, quadratics, shapes, signs

__all__ = ["inductions", "quadratics", "shapes", "signs"]
