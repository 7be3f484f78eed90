"""The search and the verifier share the kernel's arithmetic, and nothing that finds or proves."""

import pytest
from hypothesis import strategies as st

import axioms
from axioms import search
from axioms.search.engine import sample

PROPERTIES = ("axiom1", "axiom2", "p1", "p2", "convex")
FAMILIES = [
    (search.convex_objectives(), ["convex"]),
    (search.convex_with_axiom1(), ["convex", "axiom1"]),
    (search.convex_with_axiom2(), ["convex", "axiom2"]),
    (search.with_both_axioms(), ["axiom1", "axiom2"]),
]
NAMES = ["convex", "convex with axiom1", "convex with axiom2", "both axioms"]


def blend(first, second, sign, scale):
    """A near miss: one objective, nudged by another that may or may not spoil it."""
    return axioms.Objective(f"{first.formula} {sign} ({second.formula})/{scale}", first.ability)


ANY = st.one_of(strategy for strategy, _ in FAMILIES)
BLENDS = st.builds(blend, ANY, ANY, st.sampled_from("+-"), st.sampled_from([1, 10, 1000]))


@pytest.mark.parametrize(("strategy", "built_in"), [*FAMILIES, (BLENDS, [])], ids=[*NAMES, "blend"])
def test_the_search_the_verifier_and_the_construction_agree(strategy, built_in):
    agreed = 0
    for objective in sample(strategy, 5, seed=0):
        for name, verdict in axioms.verify(objective, PROPERTIES, timeout=0.5).items():
            if name in built_in:
                assert verdict.status != "refuted", (objective, name, verdict)
            find = search.counterexample(objective, name, examples=10)
            if name in built_in or verdict.status == "proved":
                assert find is None, (objective, name, verdict, str(find))
            agreed += verdict.status == ("refuted" if find else "proved")
    assert agreed >= 10, "Too few verdicts were decided for the comparison to mean anything."


@pytest.mark.parametrize(("dropped", "kept"), [("axiom1", "axiom2"), ("axiom2", "axiom1")])
def test_what_survives_a_hunt_without_one_axiom_is_proved_to_deserve_it(dropped, kept):
    result = search.hunt(drop=dropped, candidates=8, examples=20)
    assert result.required == (kept, "convex")
    report = axioms.verify(result.survivor, [kept, "convex", dropped])
    assert {name: verdict.status for name, verdict in report.items()} == {
        kept: "proved",
        "convex": "proved",
        dropped: "refuted",
    }
