"""A condition, which is a term of branches, as comparisons joined by "and" and "or".

These are terms that are only printed. A "chain" has the signs of each link as its value. "and" and
"or" take any number of conditions, and "implies" takes two. "every" takes a maximum, and says
that each of its terms stands to 0 in the relation that is its value.
"""

from collections.abc import Iterable

from axioms.kernel.regions import Fact
from axioms.kernel.signs import ANY, NEGATIVE, NONPOSITIVE, SYMBOLS, flipped
from axioms.kernel.terms import NOUGHT, ONE, UNDEFINED, Term, node, tidy
from axioms.printing.parts import sides_of, split_sign

TRUE, FALSE = node("and"), node("or")


def _outcomes(term: Term, stops: set[Term]) -> list[Term]:
    """The tests that can be reached, and the stops that they lead to, the first test first."""
    found, pending = dict[Term, None](), [term]
    while pending:
        if (top := pending.pop()) not in found:
            found[top] = None
            pending += top.args[1:] if top.op == "if" and top not in stops else ()
    return list(found)


def _split(term: Term, true: Term, false: Term, both: bool) -> list[tuple[Term, Term, Term]]:
    """The parts of a conjunction, if `both`, or of a disjunction."""
    for rest in _outcomes(term, {true, false})[1:]:
        passed = true if both else false
        if (
            rest.op == "if"
            and rest not in (true, false)
            and passed not in _outcomes(term, {rest, true, false})
        ):
            first = (term, rest, false) if both else (term, true, rest)
            return [*_split(*first, both), *_split(rest, true, false, both)]
    return [(term, true, false)]


def comparison(fact: Fact) -> Term:
    guard, signs = fact
    left, right = sides_of(guard)
    if left.op == "sup" and right is NOUGHT and NEGATIVE <= signs <= NONPOSITIVE:
        return node("every", (left,), SYMBOLS[signs])
    if left.op == "sup" and right is NOUGHT and split_sign(left.args[1])[0]:
        least = node("least", (node("sup", (left.args[0], split_sign(left.args[1])[1])),))
        return node("chain", (least, right), (SYMBOLS[flipped(signs)],))
    return node("chain", (left, right), (SYMBOLS[signs],))


def _are_opposite(first: Term, second: Term) -> bool:
    if first.op == second.op == "sup" and first.args[0] is second.args[0]:
        return _are_opposite(first.args[1], second.args[1])
    return tidy(first) + tidy(second) is NOUGHT and "sup" not in (first.op, second.op)


def conjunction(parts: Iterable[Term]) -> Term:
    """With a < b and b < c as one chain, and with u ≤ 0 and −u ≤ 0 for every entry as u = 0."""
    found: list[Term] = []
    for part in (each for whole in parts for each in conjuncts(whole)):
        last = found[-1] if found else TRUE
        if last.op == part.op == "chain" and last.args[-1] is part.args[0]:
            found[-1] = node("chain", last.args + part.args[1:], last.value + part.value)
        elif last.value == part.value == "<=" and _are_opposite(last.args[0], part.args[0]):
            found[-1] = node("every", last.args, "==")
        else:
            found.append(part)
    return found[0] if len(found) == 1 else node("and", tuple(found))


def conjuncts(condition: Term) -> tuple[Term, ...]:
    return condition.args if condition.op == "and" else (condition,)


def logic(term: Term, true: Term = ONE, false: Term = NOUGHT) -> Term:
    """The condition under which the term is `true`. Anything but 1 and 0 stands for being > 0."""
    if term in (true, false):
        return TRUE if term is true else FALSE
    if any(t.op != "if" and t not in (true, false) for t in _outcomes(term, {true, false})):
        return node("chain", (term, NOUGHT), (">",))
    if len(options := _split(term, true, false, both=False)) > 1:
        *others, last = options
        if all(part.args[1:] == (no, yes) for part, yes, no in others):
            premises = (comparison((part.args[0], part.value)) for part, _, _ in others)
            return node("implies", (conjunction(premises), logic(*last)))
        return node("or", tuple(logic(*option) for option in options))
    if len(parts := _split(term, true, false, both=True)) > 1:
        return conjunction(logic(*part) for part in parts)
    guard, then, otherwise = term.args
    tests = [comparison((guard, signs)) for signs in (term.value, ANY - term.value)]
    if {then, otherwise} == {true, false}:
        return tests[then is false]
    ways = zip(tests, (then, otherwise), strict=True)
    return node("or", tuple(conjunction([test, logic(t, true, false)]) for test, t in ways))


def pieces(term: Term) -> list[tuple[Term, Term]]:
    """Values with their conditions. The first whose condition holds is the branch's value."""
    rows = []
    while term.op == "if":
        guard, then, otherwise = term.args
        tests = [(guard, term.value)]
        while then.op == "if" and otherwise in then.args[1:]:
            same = then.args[2] is otherwise
            tests.append((then.args[0], then.value if same else ANY - then.value))
            then = then.args[1 if same else 2]
        rows.append((then, conjunction(map(comparison, tests))))
        term = otherwise
    return rows + [(term, TRUE)] * (term is not UNDEFINED)
