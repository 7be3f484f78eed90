"""`axioms conjugate`."""

from axioms.cli.solving import answering

command = answering(
    "conjugate",
    """Compute the convex conjugate, with its proof.

    It is the supremum of y*x - f(x), as a function of y.

    \b
    Example:
      axioms conjugate "log(1 + exp(x))" --at y=1/2
    """,
)
