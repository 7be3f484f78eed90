"""What non-convexity costs on a small table: a descent ends above the certified minimum."""

import pandas

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.crowd import aggregate, fit
from axioms.kernel.statements import Statement
from axioms.syntax.statements import read_claim
from axioms.verifier.solving import minimum
from proofs.claim import Claim, Deferred, Finding
from proofs.parts import SECONDS
from proofs.shah_zhou.formulas import at, listed

# Each worker's answers to two tasks. The third worker contradicts the others.
ANSWERS = {"w1": (1, 0), "w2": (1, 0), "w3": (0, 1)}
LABELS = [(f"x{j}", w, y) for w, row in ANSWERS.items() for j, y in enumerate(row, start=1)]


def total(**place: str) -> str:
    """The sum of GLAD's loss over the labels, with these values for some variables."""
    costs = (
        at(listed("glad"), x=place.get(x, x) if y else f"1 - {place.get(x, x)}", w=place.get(w, w))
        for x, w, y in LABELS
    )
    return " + ".join(f"({cost})" for cost in costs)


def descent_stops_short() -> Finding:
    """The bad start believes the third worker. `minimum` only suggests the statements."""
    table = pandas.DataFrame(LABELS, columns=["task", "worker", "label"])
    local = fit("glad", table, start=aggregate(table.assign(label=1 - table.label), "majority"))
    box = dict.fromkeys([*ANSWERS, "x1", "x2"], "[0, 1]")
    best = minimum(total(), box, timeout=SECONDS)
    if best.point is None:
        return Finding((), best.explanation)
    least = total(**{name: str(value) for name, value in best.point.items()})
    reached = local.minima[0].value
    parts: tuple[Statement, ...] = (
        read_claim(f"{total()} >= {best.low}", box),
        read_claim(f"{least} <= {best.high} < {reached:.4f} - 1/2", {}),
    )
    return Finding(parts, f"The global minimum is {best():.4f}. Descent stops at {reached:.4f}.")


CLAIMS = (
    Claim(
        Source(SHAH_ZHOU, "beyond"),
        says="On a table of three workers and two tasks, descent on GLAD's sum from a bad start "
        "ends more than 1/2 above the global minimum.",
        statement=Deferred(descent_stops_short),
        expect="proved",
        note="Two workers agree and one contradicts them. The kernel brackets the minimum over "
        "[0, 1]⁵, which follows the two. The value that `fit` reaches from a start that follows "
        "the one is measured.",
    ),
)
