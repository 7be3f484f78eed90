"""A number of terms at which a claim fails.

The search ties the entries into at most three blocks, so that it has as few
variables at n = 100 as at n = 3. The witness is then spread over all the entries.
"""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq

from axioms.kernel.intervals import Interval
from axioms.kernel.rules.sums import MOST_TERMS

# How far past the least n to look, in the first round and in the second. Later ones do both.
_NEAR, _FAR = (0, 1, 2, 3, 5), (11, 31, 100, MOST_TERMS)
_FUEL = 40  # For one search at one n, in the first round.


def counts_from_least(counts: Interval, steps: Iterable[int]) -> list[int]:
    """The whole numbers so far past the least of a range, or else its last that a rule takes."""
    allowed = [n for n in range(1, MOST_TERMS + 1) if counts.has(fmpq(n))]
    return sorted({allowed[min(step, len(allowed) - 1)] for step in steps if allowed})
