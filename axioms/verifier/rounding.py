"""A refutation that rests on the rounding of computed floats says nothing of what was meant."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from axioms.atoms.floats import evaluate
from axioms.atoms.written import absolute
from axioms.kernel.checker import Checked
from axioms.kernel.goals import About, Sequent
from axioms.kernel.statements import SHAPES, Holds, Shape
from axioms.kernel.terms import Term, is_integer, node, walk
from axioms.prover.outcomes import Outcome
from axioms.prover.witnesses import quantified

_ROUNDING = 1e-11  # Of the size of the terms. It allows for a condition number of some thousands.


def despite_rounding(outcome: Outcome) -> Outcome:
    """The outcome, or an unknown one if its witness fails by no more than rounding explains."""
    if not outcome.checked:
        hint = "Some floats here were computed, so the claim may fail by their rounding alone."
        return replace(outcome, reason=f"{outcome.reason} {hint}")
    if not outcome.checked.holds and _share(outcome.checked) < _ROUNDING:
        reason = (
            "The claim fails of the floats as they stand, but only by an amount that their "
            "rounding explains. Give exact numbers, or write the computation into the formula, as "
            "in np.sum((A @ x)**2) for x @ (A.T @ A) @ x."
        )
        return Outcome(outcome.statement, None, reason=reason)
    return outcome


def _share(checked: Checked) -> float:
    """By how much the witness fails, as a share of what cancels there. A tie breaks a strict
    claim whatever the rounding, so that counts as 1."""
    from axioms.prose.places import placed
    from axioms.prose.wordings.witnesses import chord_points, drop_points

    statement, step, option = checked.statement, checked.derivations[-1], 0
    chosen: dict[str, Term] = {}
    while step.rule in ("witness", "choose"):
        if step.rule == "witness":
            chosen |= quantified.chosen(cast(Sequent, step.goal), step.arguments[0])
        option = step.arguments[0] if step.rule == "choose" else option
        step = step.children[-1]

    def value(term: Term, place: dict[str, Term]) -> float:
        return float(evaluate(step.goal.region.pin(placed(term, chosen | place)), {}))

    if isinstance(statement, Holds):
        (written, signs), places = statement.parts[option], [dict[str, Term]()]
        gap = value(written, {})
        strict = 0 not in signs
    elif isinstance(statement, Shape) and step.rule in ("chord", "drop"):
        written, kind = statement.function.formula.written, SHAPES[statement.wanted]
        places = chord_points(step) if step.rule == "chord" else drop_points(step)
        first, *rest = (value(cast(About, step.goal).term, place) for place in places)
        weight = float(step.arguments[2]) if rest[1:] else 0
        gap = rest[0] - first * (1 - weight) - rest[-1] * weight
        gap *= abs(value(written, places[0])) if kind.logarithmic else 1
        strict = kind.basic == "strictly-convex"
    else:
        return 1
    size = max(value(_size(written), place) for place in places)
    return 1 if strict or not size else abs(gap) / size


def _size(term: Term) -> Term:
    """What the term would be if nothing in its sums cancelled."""
    sizes: dict[Term, Term] = {}
    for sub in walk(term):
        if sub.op in ("add", "mul", "abs", "max"):
            sizes[sub] = node(sub.op, tuple(sizes[arg] for arg in sub.args))
        elif sub.op in ("sum", "sup", "if"):
            sizes[sub] = node(
                sub.op, (sub.args[0], *map(sizes.__getitem__, sub.args[1:])), sub.value
            )
        elif sub.op == "pow" and is_integer(sub.args[1]) and sub.args[1].value > 0:
            sizes[sub] = node("pow", (sizes[sub.args[0]], sub.args[1]))
        else:
            sizes[sub] = sub if sub.axes else absolute(sub)
    return sizes[term]
