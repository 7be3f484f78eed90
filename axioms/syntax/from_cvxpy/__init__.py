"""CVXPY's expressions, constraints and problems, with the values and domains that CVXPY gives them.

Where an atom is infinite on the edge of its domain, as log is at 0, that edge is left out, since a
formula must be finite.
"""

from axioms.syntax.from_cvxpy.reading import read

__all__ = ["read"]
