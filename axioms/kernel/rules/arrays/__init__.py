"""Rules that look inside sums, maxima and arrays. Every other rule takes those as atoms."""

from axioms.kernel.rules.arrays import binders, matrices, reduction, segments

__all__ = ["binders", "matrices", "reduction", "segments"]
