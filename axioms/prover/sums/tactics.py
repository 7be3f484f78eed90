"""Which part of the prover takes a goal about every n."""

from axioms.kernel.goals import Convex, Curved, Defined, Quasiconvex, Rising, Sign
from axioms.kernel.sums import Every
from axioms.prover.state import Proof, Search, Stuck
from axioms.prover.sums import curvature, inequalities

_TACTICS = {
    Defined: lambda search, goal: search.by(goal, "free_sums"),
    Sign: inequalities.prove_sign,
    Convex: curvature.prove_convex,
    Curved: curvature.prove_curved,
    Quasiconvex: curvature.prove_quasiconvex,
    Rising: curvature.prove_rising,
}


def prove_every(search: Search, goal: Every) -> Proof:
    if type(goal.claim) not in _TACTICS:
        raise Stuck(goal)
    search.burn(1, goal)
    if any(name.endswith("()") for name in goal.region.box):
        return inequalities.prove_for_any_function(search, goal)
    proof, goal = inequalities.prepared(search, goal)
    return proof + _TACTICS[type(goal.claim)](search, goal)
