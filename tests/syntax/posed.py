"""The value of a posed problem at a point, for comparison with a library's."""

import numpy as np
from flint import fmpq

from axioms.atoms.floats import Evaluator


def value_at(problem, point, origin=0):
    """NaN where the formula is undefined, and None outside the problem's domain."""
    values = dict(point)
    for name, array in point.items():  # A short array may have been written out.
        for place in np.ndindex(np.shape(array)):
            values["_".join([name, *(str(k + origin) for k in place)])] = np.asarray(array)[place]
    evaluate = Evaluator(values)
    ranges = {**problem.box, **problem.parameters}
    for term in (problem.written, *problem.conditions):
        for array in (symbol.value for symbol in term.symbols if symbol.op == "array"):
            if not array.values:
                ranges[array.name] = array.range
                if not _has_structure(values[array.name], array.structure):
                    return None
    for name, interval in ranges.items():
        entries = np.ravel(values[name]).astype(float)
        if not all(interval.has(fmpq(*entry.as_integer_ratio())) for entry in entries):
            return None
    value = float(evaluate(problem.written))
    for condition in problem.conditions:
        holds = evaluate(condition)
        assert not np.isnan(holds), "A condition is defined wherever those before it hold."
        if not holds:
            return None
    return value


def _has_structure(matrix, structure):
    if structure and not np.allclose(matrix, matrix.T):
        return False
    return structure not in ("psd", "pd") or np.linalg.eigvalsh(matrix)[0] > 0
