"""For each property, the cases worth trying and the test of one case."""

from axioms.search.attacks import axiom1, axiom2, convex, p1, p2
from axioms.search.attacks.attack import Attack

ATTACKS: dict[str, Attack] = {
    "axiom1": axiom1.ATTACK,
    "axiom2": axiom2.ATTACK,
    "p1": p1.ATTACK,
    "p2": p2.ATTACK,
    "p3": axiom2.ATTACK,
    "convex": convex.ATTACK,
}
