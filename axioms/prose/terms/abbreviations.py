"""Letters for the subterms that would make the formulas of one proof long."""

from collections import Counter
from collections.abc import Callable, Sequence

from axioms.kernel.terms import Term, var, walk
from axioms.printing.parts import lengths, swapped

_LONG, _SHORTEST, _LEAST_SAVING, _MOST = 44, 7, 24, 16


def _best(terms: Sequence[Term], few: bool) -> Term | None:
    """The subterm of a long formula whose name would save most."""
    uses: Counter[Term] = Counter()
    sizes: dict[Term, int] = {}
    candidates: dict[Term, None] = {}
    for term in dict.fromkeys(terms):
        sizes.update(lengths(term))
        own = Counter({term: 1})
        for sub in reversed(walk(term)):
            for arg in sub.args:
                own[arg] += own[sub]
                # A factor or an addend that is itself a product would hide its sign and its powers.
                whole = arg.op not in ("mul", "pow") or sub.op not in ("add", "mul")
                if (
                    whole
                    and sub.op != "if"
                    and arg.names
                    and not arg.indexed  # A letter would hide its indices.
                    and sizes[term] > _LONG * (1 if few else 2)
                ):
                    candidates[arg] = None
        uses += own

    def saving(sub: Term) -> int:
        return (
            (uses[sub] - 1) * (sizes[sub] - 2) if sizes[sub] >= _SHORTEST * (1 if few else 2) else 0
        )

    # A long formula that stands alone has just been given a name, or is the point of its sentence.
    for term in terms:
        if sizes[term] > 2 * _LONG // 3:
            candidates.pop(term, None)
    best = max(candidates, key=saving, default=None)
    return best if best and saving(best) >= _LEAST_SAVING else None


def abbreviated(
    terms: Sequence[Term], letter: Callable[[], str], most: int = _MOST
) -> tuple[list[Term], dict[Term, Term]]:
    """The terms with letters in them, and what each letter stands for, inner ones first."""
    terms, meanings = list(terms), dict[Term, Term]()
    while len(meanings) < most and (old := _best([*terms, *meanings.values()], len(meanings) < 3)):
        new = var(f"#{len(meanings)}")
        terms = [swapped(term, {old: new}) for term in terms]
        meanings = {**{name: swapped(t, {old: new}) for name, t in meanings.items()}, new: old}
    letters: dict[Term, Term] = {}
    while waiting := {name.value for name in meanings if name not in letters}:
        ready = [n for n, t in meanings.items() if n.value in waiting and not t.names & waiting]
        letters |= {name: var(letter()) for name in ready}
    named = {new: swapped(meanings[old], letters) for old, new in letters.items()}
    return [swapped(term, letters) for term in terms], named
