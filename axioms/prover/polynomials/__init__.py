"""Algebraic proofs of inequalities: squares, differences, roots and constraints."""
