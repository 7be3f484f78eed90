"""The functions that a formula may call: one record each, and tables of them by their spellings.

Importing this loads neither NumPy nor SymPy. The modules `floats` and `symbolic` do, and turn whole
terms into theirs.
"""

from axioms.atoms.abbreviations import ABBREVIATIONS
from axioms.atoms.primitives import PRIMITIVES
from axioms.atoms.record import Atom
from axioms.atoms.written import exp
from axioms.kernel.terms import ONE, PI, Term

ATOMS = {atom.name: atom for atom in (*PRIMITIVES, *ABBREVIATIONS)}
FORMS = {name: atom.forms for name, atom in ATOMS.items() if atom.forms}  # By a term's operation.


def _spelled(notation: str) -> dict[str, Atom]:
    return {spelling: atom for atom in ATOMS.values() for spelling in atom.spellings(notation)}


# The keys of TEXT, LATEX and CVXPY are in small letters.
TEXT, LATEX, LETTERS = _spelled("text"), _spelled("latex"), _spelled("letter")
PYTHON, SYMPY, CVXPY = _spelled("python"), _spelled("sympy"), _spelled("cvxpy")

# No variable has one of these names. Any other function is hidden by a variable of its name, so
# that adding a function changes the meaning of no formula. This set must never grow.
_RESERVED = """
    exp log ln log1p log2 log10 expm1 sqrt erf erfc sin cos tan sinh cosh tanh atan arctan xlogx abs
    sigmoid softplus logit relu sign heaviside max min piecewise pi true false oo
"""
RESERVED = frozenset(_RESERVED.split())
E = exp(ONE)


def constant(name: str) -> Term | None:
    return PI if name == "π" else {"pi": PI, "e": E}.get(name.lower())
