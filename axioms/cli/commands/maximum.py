"""`axioms maximum`."""

from axioms.cli.solving import answering

command = answering(
    "maximum",
    """Find the global maximum, with its proof.

    It is exact where it has a closed form, and otherwise a bracket at most 1e-8 wide.

    \b
    Example:
      axioms maximum "log(x)/x"
    """,
)
