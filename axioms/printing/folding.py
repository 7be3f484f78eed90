"""The functions that a reader spells out, such as tan and min, recognised in a written term.

A function whose formula is as plain as its name, such as softplus, stays spelled out.
"""

from functools import lru_cache

from axioms.atoms import TEXT
from axioms.kernel.terms import MINUS_ONE, NOUGHT, ONE, Term, node, tidy, var, walk
from axioms.printing.parts import call, rivals_of

U = var("u")
DEFINITIONS = {
    name: TEXT[name.lower()].build(U)
    for name in ("tan", "cot", "sigmoid", "Phi", "sign", "heaviside", "loggamma")
}


def _argument(pattern: Term, term: Term) -> Term | None:
    """The u for which the pattern is, node for node, this term."""
    found, pairs = set(), [(pattern, term)]
    while pairs:
        mine, theirs = pairs.pop()
        if mine is U:
            found.add(theirs)
        elif (mine.op, mine.value, len(mine.args)) == (theirs.op, theirs.value, len(theirs.args)):
            pairs += zip(mine.args, theirs.args, strict=True)
        else:
            return None
    return found.pop() if len(found) == 1 else None


def least(terms: list[Term]) -> Term:
    return call("min", *terms)


def _is_negated(term: Term) -> bool:
    return term.op == "mul" and term.args[:-1] == (MINUS_ONE,)


def _fold(term: Term, done: dict[Term, Term]) -> Term:
    for name, pattern in DEFINITIONS.items():
        if argument := _argument(pattern, term):
            return call(name, done[argument])
    args = [done[arg] for arg in term.args]
    match term.op, term.args:
        case "loggamma", _:  # The kernel's is log|Γ|.
            return call("gammaln", *args)
        case "add", [power, guard] if power.op == "pow" and guard.args[:-1] == (NOUGHT,):
            # A reader keeps the exponent as typed, times 0, since that too must be defined.
            if guard.op == "mul" and tidy(guard.args[1]) is power.args[1]:
                return node("pow", (done[power.args[0]], done[guard.args[1]]))
        case "mul", [sign, top] if sign is MINUS_ONE and top.op == "max":
            if all(map(_is_negated, rivals_of(top))):
                return least([done[t.args[1]] for t in rivals_of(top)])
        case "mul", [one, below] if one is ONE and args[1].value == "sigmoid":
            return node("mul", (ONE, node("pow", (done[below.args[0]], MINUS_ONE))))
    return node(term.op, tuple(args), term.value)


@lru_cache(maxsize=256)
def folds(term: Term) -> dict[Term, Term]:
    """Each subterm, with these functions called by name."""
    done: dict[Term, Term] = {}
    for sub in walk(term):
        done[sub] = _fold(sub, done)
    return done


def folded(term: Term) -> Term:
    return folds(term)[term]
