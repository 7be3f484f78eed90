"""Ids and labels of any type as positions among their sorted distinct values."""

from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axioms.errors import InputError

Codes = NDArray[np.int32]


def encode(values: "pd.Series[Any] | pd.Index") -> tuple[Codes, pd.Index]:
    """The position of each value among the sorted distinct values, or −1 for a blank."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind == "i" and len(values):
        numbers = values.to_numpy()
        low, high = int(numbers.min()), int(numbers.max())
        if high - low < 4 * len(numbers):  # Dense enough to look up without hashing.
            low = 0 if 0 < low <= high - low else low  # Spares a copy.
            offsets = np.subtract(numbers, low, dtype=np.intp) if low else numbers
            seen = np.zeros(high - low + 1, bool)
            seen[offsets] = True
            ids = pd.Index((np.flatnonzero(seen) + low).astype(numbers.dtype))
            if len(ids) == len(seen):
                return offsets.astype(np.int32), ids
            return (np.cumsum(seen, dtype=np.int32) - 1).take(offsets, mode="clip"), ids
    try:
        codes, distinct = _factorize(values)
    except TypeError as error:
        raise InputError(f"Ids and labels must be single values ({error}).") from None
    order = _sorting(distinct)
    ranks = np.full(len(distinct) + 1, -1, np.int32)  # The spare entry keeps −1 at −1.
    ranks[order] = np.arange(len(order))
    return ranks.take(codes), distinct.take(order)


def _factorize(values: "pd.Series[Any] | pd.Index") -> tuple[NDArray[np.integer], pd.Index]:
    if isinstance(values.dtype, pd.StringDtype) and values.dtype.storage == "python":
        codes, cells = pd.factorize(np.asarray(values.array))  # Spares a copy and a scan.
        return codes, pd.Index(cells, dtype=values.dtype)
    codes, distinct = values.factorize()
    return codes, cast(pd.Index, distinct).to_flat_index()  # A tuple is one id.


def _sorting(distinct: pd.Index) -> NDArray[np.intp]:
    """The positions of the values that are not blank, in order of value."""
    if distinct.dtype.kind not in "OU":
        return distinct.argsort()
    if getattr(distinct, "ordered", False) or getattr(distinct.dtype, "storage", "") == "pyarrow":
        order = distinct.argsort()  # Arrow's own order is Python's, without leaving Arrow.
        return order[np.asarray(distinct.astype("string").str.strip() != "", bool)[order]]
    values = distinct.tolist()
    kept = [i for i, value in enumerate(values) if not isinstance(value, str) or value.strip()]
    try:
        kept = sorted(kept, key=values.__getitem__)
    except TypeError:
        kept = sorted(kept, key=lambda i: (type(values[i]).__name__, str(values[i])))
    return np.array(kept, np.intp)
