"""Rules that look inside sums, maxima and arrays. Every other rule takes those as atoms."""

from axioms.kernel.rules.arrays import binders, reduction, segments

__all__ = ["binders", "reduction", "segments"]
