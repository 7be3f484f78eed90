"""The hunt for a counterexample to Theorem 1: a convex objective that meets both axioms."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from axioms.errors import InputError
from axioms.search import strategies
from axioms.search.engine import sample
from axioms.search.finds import Counterexample
from axioms.search.searching import EXAMPLES, MOST_EXAMPLES, Search, property_name, whole_number
from axioms.verifier.objective import Objective

AXIOMS = ("axiom1", "axiom2")
CANDIDATES, MOST_CANDIDATES = 200, 10_000
FAMILIES = {
    "convex with Axiom 1": strategies.convex_with_axiom1,
    "convex with Axiom 2": strategies.convex_with_axiom2,
    "convex": strategies.convex_objectives,
    "both axioms": strategies.with_both_axioms,
}


@dataclass(frozen=True)
class Trial:
    """A candidate, the family it was drawn from, and the requirements that it was seen to break."""

    family: str
    objective: Objective
    finds: tuple[Counterexample, ...]

    def __str__(self) -> str:
        title = f"{self.objective.formula}, w in {self.objective.ability} ({self.family})"
        finds = [f"{find.property}: {find}" for find in self.finds]
        return "\n".join([title, *(finds or ["No violation was found."])])


@dataclass(frozen=True)
class Hunt:
    """The candidates that were tried against the `required` properties, in order."""

    required: tuple[str, ...]
    trials: tuple[Trial, ...]

    @property
    def survivor(self) -> Objective | None:
        """The candidate in which no violation was found, if there is one. The hunt ends there."""
        return next((trial.objective for trial in self.trials if not trial.finds), None)

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        """By family: how many candidates were tried, broke each requirement, and survived."""
        tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for trial in self.trials:
            broken = [find.property for find in trial.finds]
            tallies[trial.family].update(["tried", *(broken or ["survived"])])
        columns = ("tried", *self.required, "survived")
        return {family: {c: tally[c] for c in columns} for family, tally in tallies.items()}

    def __str__(self) -> str:
        broken = ", ".join(
            f"{sum(row[name] for row in self.counts.values()):,} broke {name}"
            for name in self.required
        )
        outcome = "None survived."
        if self.survivor:
            outcome = f"One survived: {self.survivor.formula}, w in {self.survivor.ability}."
        return f"Candidates tried: {len(self.trials):,}; {broken}. {outcome}"

    def __repr__(self) -> str:
        return f"<Hunt: {self}>"


def hunt(
    *,
    drop: str | None = None,
    candidates: int = CANDIDATES,
    examples: int = EXAMPLES,
    seed: int = 0,
    on_trial: Callable[[], None] | None = None,
) -> Hunt:
    """Search up to `candidates` generated objectives for a convex one that meets both axioms.

    With `drop`, "axiom1" or "axiom2" is not required. A candidate survives if `counterexample`,
    with this many `examples`, would find nothing against any requirement. That is no proof of it.

    `candidates` is at most 10,000, and `on_trial` is called after each.
    """
    dropped = None if drop is None else property_name(drop).replace("p3", "axiom2")
    if dropped not in (None, *AXIOMS):
        raise InputError(f"The hunt can drop axiom1 or axiom2, not {drop}.")
    candidates = whole_number("candidates", candidates, 1, MOST_CANDIDATES)
    examples = whole_number("examples", examples, 1, MOST_EXAMPLES)
    seed = whole_number("seed", seed, 0)

    axioms = tuple(name for name in AXIOMS if name != dropped)
    trials = []
    for family, objective in _candidates(candidates, seed):
        trials.append(Trial(family, objective, _finds(objective, axioms, seed, examples)))
        if on_trial:
            on_trial()
        if not trials[-1].finds:
            break
    return Hunt((*axioms, "convex"), tuple(trials))


def _candidates(count: int, seed: int) -> Iterator[tuple[str, Objective]]:
    """An equal share from each family, taking the families in turn."""

    def share(family: str, size: int) -> Iterator[tuple[str, Objective]]:
        for objective in sample(FAMILIES[family](), size, seed=seed):
            yield family, objective

    sizes = Counter(islice(cycle(FAMILIES), count))
    shares = {family: share(family, size) for family, size in sizes.items()}
    for family in islice(cycle(FAMILIES), count):
        yield from islice(shares[family], 1)


def _finds(
    objective: Objective, axioms: tuple[str, ...], seed: int, examples: int
) -> tuple[Counterexample, ...]:
    """The axioms that fail at simple points, or else the first violation of any requirement."""
    search = Search(objective)
    if finds := tuple(filter(None, map(search.probe, axioms))):
        return finds
    find = search.probe("convex")
    for name in (*axioms, "convex"):
        find = find or search.explore(name, seed=seed, examples=examples)
    return (find,) if find else ()
