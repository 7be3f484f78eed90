"""Example 3: additive noise with the distribution function F."""

from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.kernel.statements import Entails, Satisfies
from axioms.syntax.statements import Assumption, read_claim, read_entailment
from proofs.claim import Claim, Counterexample, Not
from proofs.shah_zhou.formulas import OPEN_TOP, SQUARE, at, has, listed, loss, p1_to_p3

EXAMPLE_3 = Source(SHAH_ZHOU, "Example 3")


def margin(x: str = "x", w: str = "w") -> str:
    return f"-({x} - 1/2)*{w}"


def noisy(cdf: str) -> str:
    """The printed loss, for a distribution function of u."""
    return f"-log(1 - {at(cdf, u=margin())})"


GAUSSIAN, LOGISTIC = noisy("Phi(u)"), noisy("sigmoid(u)")
GAPPED = "2*Min(Max(u + 1/2, 0), 1/4) + 2*Min(Max(u - 1/4, 0), 1/4)"  # Uniform on ±[1/4, 1/2].

Point = tuple[str, str]


def any_loss(point: Point) -> str:
    """The kernel cannot take the logarithm of an arbitrary term. So h stands for it, and is any
    function that strictly increases on (0, ∞)."""
    return f"-h(1 - F({margin(*point)}))"


def compared(low: Point, relation: str, high: Point, given: str) -> Entails:
    """Where `given` holds, the loss at `low` is below that at `high`, for every F."""
    u, v = margin(*low), margin(*high)
    return read_entailment(
        ("W", *dict.fromkeys(low + high)),
        ("F", "h"),
        (
            Assumption("F(u) < F(v)", "-W/2 <= u < v <= W/2", ("u", "v"), ((u, v),)),
            Assumption("F(u) < 1", "-W/2 <= u <= W/2", ("u",), ((v,),)),
            Assumption("h(u) < h(v)", "0 < u < v", ("u", "v"), ((f"1 - F({v})", f"1 - F({u})"),)),
            Assumption(given),
        ),
        f"{any_loss(low)} {relation} {any_loss(high)}",
    )


ABILITIES = "(0 <= w1 < w2 <= W)"
EVERY_INCREASING_F = (
    read_claim("log(u) < log(u + d)", {"u": "(0, oo)", "d": "(0, oo)"}),
    compared(("x2", "w"), "<=", ("x1", "w"), "(0 <= x1 < x2 <= 1) & (0 <= w <= W)"),
    compared(("x", "w1"), "<", ("x", "w2"), f"(0 <= x < 1/2) & {ABILITIES}"),
    compared(("x", "w2"), "<", ("x", "w1"), f"(1/2 < x <= 1) & {ABILITIES}"),
    read_entailment(("x",), ("F", "h"), (), f"{any_loss(('x', '0'))} == {any_loss(('0', '0'))}"),
)

CLAIMS = (
    Claim(
        EXAMPLE_3,
        says="With Gaussian or logistic noise the loss has P1–P3, with g(w) = 1/2.",
        statement=(
            *p1_to_p3(loss(GAUSSIAN), "1/2"),
            *p1_to_p3(loss(LOGISTIC), "1/2"),
            read_claim(f"{GAUSSIAN} == {listed('additive-noise')}", SQUARE),
        ),
        expect="proved",
        note="L = −log(1 − F(−(x − 1/2)w)), with the standard F and w in [0, 1].",
    ),
    *(
        Claim(
            EXAMPLE_3,
            says=f"With {name} noise the loss is convex.",
            statement=Satisfies(loss(formula), "convex"),
            expect="refuted",
        )
        for name, formula in (("Gaussian", GAUSSIAN), ("logistic", LOGISTIC))
    ),
    Claim(
        EXAMPLE_3,
        says="P2 holds for every F that is not constant on [−W/2, W/2].",
        statement=Counterexample(
            (
                read_claim(
                    f"{at(GAPPED, u='u + d')} >= {GAPPED}", {"u": "(-oo, oo)", "d": "[0, oo)"}
                ),
                read_claim(f"{GAPPED} == 0", {"u": "(-oo, -1/2]"}),
                read_claim(f"{GAPPED} == 1/2", {"u": "[-1/4, 1/4]"}),
                read_claim(f"{GAPPED} == 1", {"u": "[1/2, oo)"}),
                *map(Not, has(loss(noisy(GAPPED), OPEN_TOP), "p2", "axiom1")),
            )
        ),
        expect="refuted",
        note="Take noise uniform on ±[1/4, 1/2], and w in [0, 1). F climbs from 0 to 1 but is flat "
        "around 0, so a weak worker costs what a spammer does. Axiom 1 fails too.",
        correction=True,
    ),
    Claim(
        EXAMPLE_3,
        says="P1–P3 hold, with g(w) = 1/2, for every F that strictly increases and stays below 1 "
        "on [−W/2, W/2].",
        statement=EVERY_INCREASING_F,
        expect="proved",
        note="For every such F and every W, with any strictly increasing function in the place of "
        "log. That log is one is checked apart.",
        correction=True,
    ),
)
