"""Coq proofs of the kernel's goals. Importing a module enters its rules in `task.FOLLOWERS`."""

from axioms.coq.proofs import (  # noqa: F401
    convexity,
    identities,
    inequalities,
    limits,
    order,
    polynomials,
    regions,
    signs,
    strictness,
    taylor,
)
