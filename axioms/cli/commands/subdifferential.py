"""`axioms subdifferential`."""

from axioms.cli.solving import answering

command = answering(
    "subdifferential",
    """Compute the subgradients at each point, with a proof.

    To claim the least and the greatest, give --claim twice.

    \b
    Example:
      axioms subdifferential "Max(0, 1 - x)"
    """,
)
