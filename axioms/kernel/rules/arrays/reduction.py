"""From a goal with arrays to a scalar goal."""

import math
from collections.abc import Iterable
from dataclasses import replace as changed
from itertools import combinations, product

from axioms.kernel.arrays import at, new_name, shape
from axioms.kernel.calculus import determinant, is_affine
from axioms.kernel.goals import Along, Convex, Goal, NowhereAffine, Quasiconvex, Rising, Sign
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.registry import chosen_facts, defined, fresh, opened, require, rule
from axioms.kernel.signs import NONNEGATIVE, POSITIVE
from axioms.kernel.sums import Entries, WrittenOut, axis
from axioms.kernel.terms import INDEXED, NOUGHT, Term, entry, node, num, replace, var, walk

_MOST_ENTRIES = 10_000


def atoms_of(*terms: Term) -> list[Term]:
    """The sums, entries and their like of which the terms are scalar functions."""
    found = (sub for term in terms for sub in walk(term, lambda sub: sub.op not in INDEXED))
    return list(dict.fromkeys(sub for sub in found if sub.op in INDEXED))


def variables_for(atoms: Iterable[Term], names: Iterable[str]) -> dict[Term, Term]:
    """A new variable for each atom. No formula can spell their names."""
    taken, variables = set(names), {}
    for atom in atoms:
        variables[atom] = var(name := new_name(taken, "§"))
        taken.add(name)
    return variables


def freed(
    term: Term, region: Region, kept: tuple[int, ...]
) -> tuple[Term, Region, dict[Term, Term]]:
    """The term and the kept facts with a variable for each atom, which ranges over its enclosure.

    Each point of the region gives a point of the new one, at which the term has the same value.
    """
    facts = chosen_facts(region, kept)
    atoms = atoms_of(term, *(fact for fact, _ in facts))
    facts += [(k.args[0] - k, NONNEGATIVE) for k in atoms if k.op == "index"]
    variables = variables_for(atoms_of(term, *(fact for fact, _ in facts)), region.names)
    ranges = {v.value: region.enclose(atom) or REALS for atom, v in variables.items()}
    box = Region({**region.box, **ranges})
    plain = box.assuming((in_variables(fact, variables), signs) for fact, signs in facts)
    return in_variables(term, variables), plain, variables


def in_variables(term: Term, variables: dict[Term, Term]) -> Term:
    new: dict[Term, Term] = {}
    for sub in walk(term, lambda sub: sub.op not in INDEXED):
        new[sub] = variables.get(sub) or node(sub.op, tuple(new[a] for a in sub.args), sub.value)
    return replace(new[term], {}, simplify=True)


def _moving(goal: Along, variables: dict[Term, Term], region: Region) -> frozenset[str]:
    new = (v.value for atom, v in variables.items() if atom.names & goal.moving)
    return goal.moving.intersection(region.box).union(new)


@rule("abstract", arrays=True)
def abstract(goal: Sign | Convex | Quasiconvex | Rising, kept: tuple[int, ...]) -> list[Goal]:
    """What holds for all values of the sums and entries holds for those that they take. If they
    are affine, a segment of the region gives a segment of their values."""
    term, region, variables = freed(goal.term, goal.region, kept)
    if isinstance(goal, Sign):
        return [defined(term, region), Sign(term, region, goal.signs)]
    require(all(is_affine(atom, goal.moving) for atom in variables), "A sum is not affine.")
    moving = _moving(goal, variables, region)
    require(moving == goal.moving or not isinstance(goal, Rising), "A sum or an entry moves.")
    scalar = changed(goal, term=term, region=region, moving=moving)
    return [
        defined(node("add", (NOUGHT, *variables)), goal.region),
        defined(term, region),
        Convex.of(term, region, moving) if isinstance(goal, Convex) else scalar,
    ]


@rule("separable", arrays=True)
def separable(goal: NowhereAffine) -> list[Goal]:
    """A sum is strictly convex if each term is so in the scalars and in that term's own entry of
    every array: along a segment a scalar moves, or some entry does."""
    term, region, places = goal.term, goal.region, list[Term]()
    while term.op == "sum":
        region, place = opened(region, term.args[0])
        term, places = at(term, place), [*places, place]
    arrays = [s for s in region.symbols if s.value.name in goal.moving]
    lengths = tuple(place.args[0] for place in places)
    require(all(s.op == "array" and shape(s) == lengths for s in arrays), "The shapes differ.")
    plain, box, variables = freed(term, region, ())
    moved = {atom for atom in variables if atom.names & goal.moving}
    require(moved == {entry(s, *places) for s in arrays}, "Other entries or sums move.")
    moving = _moving(goal, variables, box)
    return [
        defined(node("add", (NOUGHT, *variables)), region),
        defined(plain, box),
        Convex(plain, box, moving),
        NowhereAffine(plain, box, moving),
    ]


def entries_of(region: Region, *terms: Term) -> tuple[dict[Term, Entries], Region]:
    """A variable for each entry of the terms' arrays, and the scalar region on which they have
    their ranges and their structure. Mirrored entries of a symmetric matrix share one."""
    box, facts = dict(region.box), list[Fact]()
    found: dict[Term, Entries] = {}
    symbols = frozenset().union(*(term.symbols for term in terms))
    for array in sorted(symbols, key=lambda symbol: symbol.value.name):
        known = array.value
        if array.op != "array" or known.values:
            continue
        axes = [axis(length) for length in array.args]
        require(math.prod(map(len, axes)) <= _MOST_ENTRIES, "There are too many entries.")
        names = {
            p: f"{known.name}{sorted(p) if known.structure else list(p)}" for p in product(*axes)
        }
        fresh(region, *names.values())
        require(box.keys().isdisjoint(names.values()), "Two entries have one name.")
        box |= dict.fromkeys(names.values(), known.range)
        found[array] = {place: var(name) for place, name in names.items()}
        if known.structure in ("psd", "pd"):
            matrix, rows = WrittenOut(found).matrix(array), range(len(axes[0]))
            minors = (chosen for size in rows for chosen in combinations(rows, size + 1))
            signs = POSITIVE if known.structure == "pd" else NONNEGATIVE
            facts += [(determinant(matrix, chosen), signs) for chosen in minors]
    return found, Region(box).assuming(facts)


@rule("written_out", arrays=True)
def written_out(goal: Sign | Convex | NowhereAffine | Quasiconvex) -> list[Goal]:
    """Where every length is a number, an array is its entries. The goal is to hold for each value
    of each index. A matrix is semidefinite, or definite, when its principal minors are ≥ 0, or > 0.
    """
    region, moving = goal.region, goal.moving if isinstance(goal, Along) else frozenset()
    moved = (symbol for symbol in region.symbols if symbol.value.name in moving)
    terms = [goal.term, *(fact for fact, _ in region.facts), *moved]
    entries, box = entries_of(region, *terms)
    symbols = frozenset().union(*(term.symbols for term in terms))
    indices = sorted((s for s in symbols if s.op == "index"), key=lambda s: s.value.name)
    axes = [axis(index.args[0]) for index in indices]
    require(math.prod(map(len, axes)) <= _MOST_ENTRIES, "There are too many cases.")
    cells = (v.value for a in entries if a.value.name in moving for v in entries[a].values())
    moving = moving.intersection(region.box).union(cells)
    goals: list[Goal] = []
    for places in product(*axes):
        entries |= {k: {(): num(p)} for k, p in zip(indices, places, strict=True)}
        write = WrittenOut(entries, irrationals := dict[str, Interval]())
        term, facts = write(goal.term), [(write(t), signs) for t, signs in region.facts]
        fresh(box, *irrationals)
        plain = box.extended(irrationals).assuming(facts)
        if isinstance(goal, Sign | Convex):
            goals.append(
                goal.on(plain, term) if isinstance(goal, Sign) else Convex.of(term, plain, moving)
            )
        else:
            goals.append(changed(goal, term=term, region=plain, moving=moving))
    return goals
