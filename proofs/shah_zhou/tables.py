"""The paper's objective on any table: the sum of a loss over all the labels.

Label k is the answer y[k] of worker[k] to task[k]. A statement with these maps is about every
choice of them. The paper's own form is a k × d table Y, of each worker's answer to each task.
"""

from collections.abc import Callable, Mapping

from axioms.kernel.statements import Function
from axioms.syntax.statements import read_function
from proofs.shah_zhou.formulas import at

ANSWERS = {"y[i]": "[0, 1]", "n": "[1, oo)"}  # Any answer but 1 counts as 0.


def over_labels(loss: Callable[..., str], x: str = "x[task[k]]", w: str = "w[worker[k]]") -> str:
    """`loss` writes L(x, w) for an answer of 1. An answer of 0 costs L(1 − x, w)."""
    label = f"Piecewise(({loss(x=x, w=w)}, y[k] == 1), ({loss(x=f'1 - ({x})', w=w)}, True))"
    return f"Sum({label}, (k, 1, n))"


def over_table(
    one: str, zero: str, tasks: Mapping[str, str], workers: Mapping[str, str]
) -> Function:
    """The sum over the table of the losses of the answers 1 and 0, in names that belong to a task
    or to a worker. Any other entry stands for the paper's ∞: that worker was not asked."""
    entries = {name: f"{name}[j]" for name in tasks} | {name: f"{name}[i]" for name in workers}
    pieces = f"({at(one, **entries)}, Y[i,j] == 1), ({at(zero, **entries)}, Y[i,j] == 0), (0, True)"
    box = {f"{name}[i]": interval for name, interval in {**tasks, **workers}.items()}
    return read_function(
        f"Sum(Sum(Piecewise({pieces}), (j, 1, d)), (i, 1, k))", box, {"Y[i,j]": "(-oo, oo)"}
    )
