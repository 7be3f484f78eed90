"""`axioms when`."""

from axioms.cli.solving import answering

command = answering(
    "when",
    """Find for which values of a parameter a property holds.

    PROPERTY is one that `axioms decide` takes, or holds for an inequality.

    \b
    Example:
      axioms when "x**p" convex --box "x=(0, oo)" --parameter "p=(-oo, oo)"
    """,
    "property",
)
