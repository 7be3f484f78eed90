"""`axioms minimum`."""

from axioms.cli.solving import answering

command = answering(
    "minimum",
    """Find the global minimum, with its proof.

    It is exact where it has a closed form, and otherwise a bracket at most 1e-8 wide.

    \b
    Example:
      axioms minimum "x**4 - 3*x**2 + x"
    """,
)
