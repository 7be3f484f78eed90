"""The paper's objective on any table: the sum of a loss over all the labels.

Label k is the answer y[k] of worker[k] to task[k]. A statement with these maps is about every
choice of them.
"""

from collections.abc import Callable

ANSWERS = {"y[i]": "[0, 1]", "n": "[1, oo)"}  # Any answer but 1 counts as 0.


def over_labels(loss: Callable[..., str], x: str = "x[task[k]]", w: str = "w[worker[k]]") -> str:
    """`loss` writes L(x, w) for an answer of 1. An answer of 0 costs L(1 − x, w)."""
    label = f"Piecewise(({loss(x=x, w=w)}, y[k] == 1), ({loss(x=f'1 - ({x})', w=w)}, True))"
    return f"Sum({label}, (k, 1, n))"
