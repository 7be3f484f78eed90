"""Which tactic takes each kind of goal on a region with symbols."""

from collections.abc import Callable, Mapping
from typing import Any

from axioms.kernel.goals import (
    Continuous,
    Convex,
    ConvexRegion,
    Defined,
    NowhereAffine,
    Quasiconvex,
    Rising,
    Semidefinite,
    Sign,
)
from axioms.prover.arrays import convexity, inequalities, shapes
from axioms.prover.shapes.regularity import prove_defined
from axioms.prover.state import Proof, Search

TACTICS: Mapping[type, Callable[[Search, Any], Proof]] = {
    Defined: prove_defined,
    Continuous: lambda search, goal: search.by(goal, "composed"),
    Semidefinite: lambda search, goal: search.by(goal, "minors"),
    Sign: inequalities.prove_sign,
    Convex: convexity.prove_convex,
    NowhereAffine: shapes.prove_nowhere_affine,
    Quasiconvex: shapes.prove_quasiconvex,
    Rising: shapes.prove_rising,
    ConvexRegion: shapes.prove_convex_region,
}
