"""Theorems about arrays of every size.

Terms with arrays are written as Coq's own formulas, and each rule for them is a lemma of
`library/Sums.v`. Where sums and entries can stand as variables, the scalar exporter takes over.
"""
