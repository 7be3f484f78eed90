"""`axioms prox`."""

from axioms.cli.solving import answering

command = answering(
    "prox",
    """Compute the proximal operator, with its proof.

    It is the x that minimises f(x) + |x - v|**2/(2*t), as a function of v and t.

    \b
    Example:
      axioms prox "abs(x)" --claim "Max(v - t, 0) + Min(v + t, 0)"
    """,
)
