"""The Hessian's eigenvalues in floats, to guess a modulus or where convexity fails."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from axioms.errors import InvalidCertificate
from axioms.kernel.calculus import second_derivatives
from axioms.kernel.regions import Region
from axioms.kernel.rules.convexity import cells
from axioms.kernel.terms import Term
from axioms.prover.guesses.numeric import Floats, estimate
from axioms.prover.guesses.places import Columns, cloud, highest, within


def hessians(term: Term, names: list[str], columns: Columns) -> Floats:
    """A matrix for each point. It is NaN on a branch boundary, and where rounding has eaten the
    digits."""
    size = len(next(iter(columns.values())))
    result = np.full((size, len(names), len(names)), np.nan)
    try:
        pieces = cells(term)
    except InvalidCertificate:
        return result
    for cell in pieces:
        rows = second_derivatives(cell.piece, names)
        plain, nudged = np.array(
            [[estimate(entry, columns) for entry in row] for row in rows]
        ).T.swapaxes(0, 1)
        with np.errstate(all="ignore"):
            scale = abs(plain).max(axis=(1, 2))
            steady = (abs(plain - nudged).max(axis=(1, 2)) <= 1e-7 * scale) & (scale < 1e150)
        chosen = steady & within(Region({}, cell.path), columns)
        result[chosen] = plain[chosen]
    return result


def extreme(
    score: Callable[[Floats], Floats], term: Term, region: Region, moving: frozenset[str]
) -> tuple[float, dict[str, float]]:
    """The highest score of the eigenvalues, which come in rising order, and where it is."""
    names = sorted(name for name in moving if not region.box[name].is_point)

    def at(columns: Columns) -> Floats:
        matrices = hessians(term, names, columns)
        usable = np.isfinite(matrices).all(axis=(1, 2))
        scores = np.full(len(matrices), np.nan)
        scores[usable] = score(np.linalg.eigvalsh(matrices[usable]).astype(float))
        return scores

    return highest(at, region, cloud(region, term)) if names else (np.nan, {})
