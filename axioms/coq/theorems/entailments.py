"""Theorems about arbitrary functions, such as the paper's Theorem 1.

These need no library: the hypotheses are put to use at the certificate's values, and what is left
is arithmetic for Coq's own procedures.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from axioms.coq.notation import Notation, as_typed, conditions
from axioms.coq.proofs.task import unsupported
from axioms.coq.terms import Declined, compared, put
from axioms.coq.theorems.theorem import Theorem
from axioms.kernel.algebra import Algebra
from axioms.kernel.checker import Checked
from axioms.kernel.signs import ZERO
from axioms.kernel.statements import Entails
from axioms.kernel.terms import NOUGHT, ONE, Term, walk

_ARITHMETIC = ("num", "var", "add", "mul", "pow", "max", "abs", "call", "if")


@dataclass(frozen=True)
class _Test:
    """A condition in words, and where a chain of branches goes on if it holds and if it fails."""

    text: str
    joined_by: str
    then: Term
    otherwise: Term

    def inside(self, connective: str) -> str:
        return self.text if self.joined_by in ("", connective) else f"({self.text})"

    def turned(self) -> _Test:
        return _Test(f"~ ({self.text})", "", self.otherwise, self.then)


def proposition(condition: Term, notation: Notation) -> str:
    """The parser makes a chain of branches of a condition. This finds its ands and ors again."""
    if condition in (ONE, NOUGHT):
        return str(condition is ONE)
    tests: dict[Term, _Test] = {}
    pending = [condition]
    for branch in pending:
        if branch not in (ONE, NOUGHT) and branch not in tests:
            guard, then, otherwise = branch.args
            left, right = compared(guard) or (guard, NOUGHT)
            tests[branch] = _Test(
                notation.comparison(left, branch.value, right), "", then, otherwise
            )
            pending += [then, otherwise]
    while len(tests) > 1:
        uses = Counter(way for test in tests.values() for way in (test.then, test.otherwise))
        for branch, first in tests.items():
            if merged := _merged(first, {way: t for way, t in tests.items() if uses[way] == 1}):
                tests[branch] = merged[1]
                del tests[merged[0]]
                break
        else:
            raise Declined("A condition is too tangled to print.")
    test = tests[condition]
    if test.then is test.otherwise:
        return str(test.then is ONE)
    return (test if test.then is ONE else test.turned()).text


def _merged(first: _Test, later: dict[Term, _Test]) -> tuple[Term, _Test] | None:
    for way, other, connective in (
        (first.then, first.otherwise, "/\\"),
        (first.otherwise, first.then, "\\/"),
    ):
        for second in (later[way], later[way].turned()) if way in later else ():
            if (second.otherwise if connective == "/\\" else second.then) is other:
                text = f"{first.inside(connective)} {connective} {second.inside(connective)}"
                return way, _Test(text, connective, second.then, second.otherwise)
    return None


def _pairs(calls: Iterable[Term], algebra: Algebra) -> list[tuple[Term, Term]]:
    """The pairs of function values of which Coq must know that equal arguments make them equal."""
    alike: dict[str, list[Term]] = {}
    for each in calls:
        alike.setdefault(str(algebra.of(each)), []).append(each)
    pairs = [(first, other) for first, *rest in alike.values() for other in rest]
    leaders = combinations((first for first, *_ in alike.values()), 2)
    return pairs + [(first, second) for first, second in leaders if first.value == second.value]


def entails(statement: Entails, checked: Checked) -> Theorem:
    assumptions = [
        (a.variables, as_typed(a.given), as_typed(a.says)) for a in statement.assumptions
    ]
    conclusion = as_typed(statement.conclusion)
    terms = [conclusion, *(term for _, *parts in assumptions for term in parts)]
    subterms = [sub for term in terms for sub in walk(term)]
    if any(sub.op not in _ARITHMETIC for sub in subterms) or any(
        any(conditions(term)) for term in terms
    ):
        raise Declined("The statement has more than arithmetic and arbitrary functions in it.")
    arities = {(sub.value, len(sub.args)) for sub in subterms if sub.op == "call"}
    if len(dict(arities)) < len(arities):
        raise Declined("A function is used with two numbers of arguments.")
    bound = (name for variables, *_ in assumptions for name in variables)
    notation = Notation(dict.fromkeys([*statement.constants, *statement.functions, *bound]))
    names = notation.names
    binders = [
        f"({names[name]} : {' -> '.join('R' * (arity + 1))})" for name, arity in sorted(arities)
    ]
    binders += [f"({names[name]} : R)" for name in statement.constants]
    lines = [f"forall {' '.join(binders)}," * bool(binders)]
    for variables, given, says in assumptions:
        every = f"forall {' '.join(names[name] for name in variables)} : R, " * bool(variables)
        where = f"{proposition(given, notation)} ->\n      " * (given is not ONE)
        lines.append(f"  ({every}{where}{proposition(says, notation)}) ->")
    theorem = Theorem()
    script = theorem.claim("\n  ".join([*lines, f"  {proposition(conclusion, notation)}"]), ())
    script.libraries = {"Arithmetic"}
    hypotheses = [notation.fresh(f"H{number}") for number, _ in enumerate(assumptions)]
    taken = [
        *(names[name] for name, _ in sorted(arities)),
        *(names[name] for name in statement.constants),
    ]
    script.write(f"intros {' '.join([*taken, *hypotheses])}." if taken or hypotheses else "idtac.")
    guide, used = checked.derivations[-1], [conclusion]
    while guide.rule == "hypothesis":
        index, values = guide.arguments
        variables, given, says = assumptions[index]
        used += [put(term, dict(zip(variables, values, strict=True))) for term in (given, says)]
        script.write(
            f"pose proof ({' '.join([hypotheses[index], *map(notation.argument, values)])})."
        )
        guide = guide.children[-1]
    if guide.rule != "polynomial":
        raise unsupported(guide)
    script.write(f"clear {' '.join(hypotheses)}." if hypotheses else "idtac.")
    calls = dict.fromkeys(sub for term in used for sub in walk(term) if sub.op == "call")
    for first, second in _pairs(calls, Algebra(guide.goal.region)):
        sides = (*zip(first.args, second.args, strict=True), (first, second))
        equal = " -> ".join(notation.comparison(a, ZERO, b) for a, b in sides)
        script.write(f"assert ({equal}) by congruence.")
    script.write("arithmetic.")
    return theorem
