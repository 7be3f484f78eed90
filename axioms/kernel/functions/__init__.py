"""One record for each function that a term may apply."""

from axioms.kernel.functions.elementary import ELEMENTARY
from axioms.kernel.functions.gamma import GAMMAS
from axioms.kernel.functions.inverses import INVERSES
from axioms.kernel.terms import EXACT

FUNCTIONS = {**ELEMENTARY, **INVERSES, **GAMMAS}
EXACT.update((name, function.exact) for name, function in FUNCTIONS.items())
