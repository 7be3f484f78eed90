"""Example 4: whether the printed π is the stationary point of the min-max program's Lagrangian.

For one worker and one task the constraints add π times the multiplier `PULL` to the entropy.
"""

from axioms.kernel.statements import Shape
from axioms.syntax.statements import read_claim, read_function
from proofs.claim import Claim
from proofs.shah_zhou.example_4 import EXAMPLE_4
from proofs.shah_zhou.formulas import at, full, partial

MULTIPLIERS = dict.fromkeys(
    ("tau0", "tau1", "sigma00", "sigma01", "sigma10", "sigma11"), "(-oo, oo)"
)
PI = full("minimax-entropy-as-printed")
PULL = "(tau1 - tau0 + (1 - x)*(sigma10 - sigma00) + x*(sigma11 - sigma01))"
LAGRANGIAN = f"(-p*log(p) - (1 - p)*log(1 - p) + p*{PULL})"


def log_pi(x: str) -> str:
    return f"log{at(PI, x=x, tau0='0', tau1='0')}"


CLAIMS = (
    Claim(
        EXAMPLE_4,
        says="With the printed entropy −π log π, the printed π is stationary for the Lagrangian.",
        statement=read_claim(
            f"{log_pi('0')} + {log_pi('1')} == 2*{log_pi('1/2')}",
            {name: reach for name, reach in MULTIPLIERS.items() if "sigma" in name},
        ),
        expect="refuted",
        note="That entropy has only the term for the answer 1. At a stationary point log π is then "
        "a task's multiplier plus an affine function of x, so two workers' log π differ by an "
        "affine function. The kernel refutes that for the printed π at τ = 0, where one worker "
        "has σ = 0 and so π = 1/2.",
        correction=True,
    ),
    Claim(
        EXAMPLE_4,
        says="With the entropy of both answers, the printed π is the Lagrangian's one maximum.",
        statement=(
            read_claim(f"{at(partial(LAGRANGIAN, 'p'), p=PI)} == 0", {"x": "[0, 1]"} | MULTIPLIERS),
            Shape(
                read_function(LAGRANGIAN, {"p": "(0, 1)"}, {"x": "[0, 1]"} | MULTIPLIERS),
                "strictly-concave",
            ),
        ),
        expect="proved",
        note="Add −(1 − π) log(1 − π). The multipliers are the differences between the τ and σ of "
        "the two answers. Checked for one worker and one task, over which the Lagrangian is a "
        "sum: its derivative vanishes there, and it is strictly concave in π.",
        correction=True,
    ),
)
