"""Answers, case by case, and why a claimed one is wrong."""

from __future__ import annotations

from collections.abc import Sequence

from axioms.kernel.arrays import index, new_name, shape
from axioms.kernel.checker import Checked
from axioms.kernel.goals import Sequent
from axioms.kernel.logic import Domain, constants
from axioms.kernel.regions import Fact
from axioms.kernel.signs import NONNEGATIVE, ZERO, Signs
from axioms.kernel.statements.answers import (
    ALONG,
    ANSWERS,
    BOUND,
    INFINITE,
    OTHER,
    SLACK,
    SLOPE,
    Answered,
    Conjugate,
    ConvexSet,
    Extremum,
    Prox,
    Subdifferential,
    When,
    cases,
    is_infinite,
)
from axioms.kernel.terms import NOUGHT, ONE, Term, entry, instantiate, node, num
from axioms.printing.answers import needed, possible
from axioms.prose.layout import items, listed, sentences
from axioms.prose.pen import Pen
from axioms.prose.places import at
from axioms.prose.registry import CLAIMS, argument_wording, claim_wording
from axioms.prose.steps import Step
from axioms.prose.wordings.statements import (
    _conditions,
    _domain,
    _fixed,
    _sizes,
    for_some,
    setting,
)
from axioms.prover.witnesses.quantified import chosen

Place = dict[str, Term]
Statement = Answered | When | ConvexSet


def _answers(statement: Answered | When) -> tuple[Term, ...]:
    return statement.answers if isinstance(statement, Answered) else (statement.verdict,)


def _number(pen: Pen, term: Term) -> str:
    return pen(term) if not is_infinite(term) else "∞" if term is INFINITE else "−∞"


def _if(pen: Pen, facts: Sequence[Fact]) -> str:
    return listed(_fact(pen, *fact) for fact in needed(facts))


def _fact(pen: Pen, term: Term, signs: Signs) -> str:
    """A maximum is large where some entry is, and small where every one is."""
    if term.op != "sup" or term.args[1].op == "sup" or len(signs - ZERO) != 1:
        return pen.fact(term, signs)
    place = index(letter := new_name(term.names), term.args[0])
    said = pen.fact(instantiate(term.args[1], place), signs)
    return f"{said} for {'some' if 1 in signs else 'every'} ${letter}$"


def _value(pen: Pen, statement: Answered, values: Sequence[Term]) -> str:
    low, high = values[0], values[-1]
    first, last = _number(pen, low), _number(pen, high)
    if not isinstance(statement, Subdifferential):
        return f"${first}$" if low is high else f"between ${first}$ and ${last}$"
    if low is INFINITE or high is -INFINITE:
        return "empty"
    if low is high:
        return f"the one slope ${first}$"
    return f"${'[('[is_infinite(low)]}{first}, {last}{'])'[is_infinite(high)]}$"


def _subject(pen: Pen, statement: Answered, f: str) -> str:
    match statement:
        case Extremum(attained=True) if INFINITE.value not in statement.low.names:
            return f"the {statement.name} of ${f}$"
        case Extremum(largest=largest):
            return f"the {'supremum' if largest else 'infimum'} of ${f}$"
        case Conjugate(dual=y):
            return f"the conjugate of ${f}$ at ${pen.variable(y)}$"
        case Prox(centre=v, step=t):
            return f"the prox of ${f}$ at ${pen.variable(v)}$, with step ${pen.variable(t)} > 0$,"
    return f"the subdifferential of ${f}$ at ${pen(statement.variable)}$"


def _by_entry(pen: Pen, statement: Prox) -> str | None:
    """The cases of each entry, if the entries have cases of their own."""
    lengths = shape(statement.value)
    letters = [c for c in "ijklpq" if c not in statement.value.names][: len(lengths)]
    places = [index(*pair) for pair in zip(letters, lengths, strict=True)]
    each = entry(statement.value, *places)
    if each.op != "if" or each.args[0].symbols.isdisjoint(places):
        return None
    parts = (f"${pen(value)}$ if {_if(pen, facts)}" for facts, (value,) in possible(each))
    subject = _subject(pen, statement, _name(pen, statement))
    return f"{subject} has at each ${', '.join(letters)}$ the entry {'; '.join(parts)}"


def _of_answer(pen: Pen, statement: Answered) -> str:
    if isinstance(statement, Prox) and (entries := _by_entry(pen, statement)):
        return entries
    subject, every = (
        _subject(pen, statement, _name(pen, statement)),
        list(possible(*statement.answers)),
    )
    if (
        isinstance(statement, Extremum)
        and statement.attained
        and statement.low is not statement.high
    ):
        subject = subject.replace("minimum", "infimum").replace("maximum", "supremum")
    parts = (
        _value(pen, statement, values) + f" if {_if(pen, facts)}" * bool(facts)
        for facts, values in every
    )
    unattained = isinstance(statement, Extremum) and statement.attained is False
    return f"{subject} is {'; '.join(parts)}" + ", and it is not attained" * unattained


def _of_ranges(pen: Pen, statement: When) -> str:
    clause = "the inequality holds"
    if statement.wanted != "holds":
        modulus = f" with modulus ${pen(statement.modulus)}$" if statement.modulus else ""
        clause = f"${_name(pen, statement)}$ is {statement.wanted.replace('ly-', 'ly ')}{modulus}"
    others = statement.function.parameters.keys() - set(statement.asked)
    clause += " for all values of the other parameters" * bool(others)
    where: dict[Term | None, list[str]] = {ONE: [], NOUGHT: [], None: []}
    for facts, (verdict,) in possible(statement.verdict):
        where[verdict if verdict in where else None].append(_if(pen, facts))
    holds, fails, unknown = (", or if ".join(each) for each in where.values())
    fixed = listed(f"${pen.variable(name)}$" for name in statement.asked)
    if not where[ONE] and not where[None]:
        return f"for no value of {fixed} is it true that {clause}"
    if not where[NOUGHT] and not where[None]:
        return f"{clause} for every value of {fixed}"
    if not where[None]:
        return f"{clause} if {holds}, and for no other value of {fixed}"
    said = [f"{clause} if {holds}"] * bool(holds) + [
        f"it is false that {clause} if {fails}"
    ] * bool(fails)
    return f"{'; '.join(said)}. Nothing is claimed if {unknown}"


def _name(pen: Pen, statement: Answered | When) -> str:
    return pen.name_of(statement.function.formula.term).letter or "f"


def clause(pen: Pen, statement: Answered | When) -> str:
    """The answer, for a pen that has its setting."""
    return _of_ranges(pen, statement) if isinstance(statement, When) else _of_answer(pen, statement)


@claim_wording(ConvexSet)
def convex_set(pen: Pen, statement: ConvexSet, holds: bool) -> tuple[str, str]:
    function, pen.order = statement.function, statement.function.variables
    sizes = _sizes(pen, function)
    fixed = _domain(pen, function, [*_fixed(function, data=False), *_fixed(function, data=True)])
    points = _domain(pen, function, function.variables) + _conditions(pen, function)
    letter, some = pen.fresh("CSK"), for_some(holds, fixed or sizes)
    opening = f"for any {sizes}, " * bool(sizes) + f"let ${letter}$ be the set of {points}"
    opening += f", for any fixed {fixed}" * bool(fixed)
    return f"{opening}.", f"${letter}$ is {'not ' * (not holds)}convex{some}"


@claim_wording(Extremum, Conjugate, Prox, Subdifferential, When)
def answer(pen: Pen, statement: Answered | When, holds: bool) -> tuple[str, str]:
    function = statement.function
    if isinstance(statement, When):
        opening, claim = CLAIMS[type(statement.where())](pen, statement.where(), True)
        opening = opening or f"consider the inequality {claim}."
    else:
        pen.reserve(*statement.given.variables)
        pen.order = [*function.variables, *statement.given.variables]
        opening, name = setting(pen, function, "fFg", function.variables)
        pen.call(function.formula.term, name.telling(function.formula.term))
    return opening, "it is false that " * (not holds) + clause(pen, statement)


def _letters(pen: Pen) -> dict[str, str]:
    wanted = {SLACK: "εδη", BOUND: "MKN", SLOPE: "sσμ", OTHER: "zuξ", ALONG: "τσr"}
    return {name: pen.fresh(letters) for name, letters in wanted.items()}


def _plan(pen: Pen, statement: Answered, value: str) -> str:
    """What the goals of each case are, in terms of the function and of the case's value."""
    f = _name(pen, statement)
    x = pen.variable(statement.function.variables[0])
    if isinstance(statement, Prox):
        v, t = pen.variable(statement.centre), pen.variable(statement.step)
        return (
            f"the claimed point ${value}$ is the prox if $({v} − {value})/{t}$ is a "
            f"subgradient there, that is if ${f}({x}) − {f}({value}) − "
            f"⟨{v} − {value}, {x} − {value}⟩/{t} ≥ 0$ for every ${x}$."
        )
    if isinstance(statement, Subdifferential):
        s, z = pen.variable(SLOPE), pen.variable(OTHER)
        return (
            f"a slope ${s}$ is a subgradient if ${f}({z}) − {f}({x}) − {s}·({z} − {x}) ≥ 0$ "
            f"for every ${z}$. We show this for the slopes that are named, and for any "
            f"other we find a ${z}$ at which it fails."
        )
    gap = (
        f"{value} − {f}"
        if isinstance(statement, Extremum) and statement.largest
        else f"{f} − {value}"
    )
    if isinstance(statement, Conjugate):
        gap = f"{value} − ⟨{pen.variable(statement.dual)}, {x}⟩ + {f}({x})"
    values = [value for _, each in cases(*statement.answers) for value in each]
    if isinstance(statement, Extremum) and statement.low is not statement.high:
        return f"we show that one end of the bracket bounds ${f}$, and that it reaches the other."
    finite = (
        f"for a finite value ${value}$, we show that ${gap}$ is never negative, and that it "
        f"reaches $0$ or falls below any ${pen.variable(SLACK)} > 0$."
    )
    infinite = f"for an infinite value, we pass any bound ${pen.variable(BOUND)} > 0$."
    return sentences(
        finite * (not all(map(is_infinite, values))), infinite * any(map(is_infinite, values))
    )


def _proved(pen: Pen, step: Step) -> str:
    """A sum that is only rearranged to be bounded term by term is not written out again."""
    whole = step.children[-1] if step.rule == "rewrite" else step
    if whole.rule != "termwise" or whole is step or whole.goal.term.op != "sum":
        return pen.prove(step)
    lead = "the difference is one sum over the entries, so we bound each of its terms."
    if step.goal.signs != NONNEGATIVE or step.children[-2].rule != "identity":
        return pen.prove(step)
    return sentences(lead, pen.prove(whole.children[0]))


def _is_reached(step: Step) -> bool:
    """Whether one point attains the bound."""
    step = step.children[-1] if step.rule == "choose" else step
    return step.rule == "witness" and 0 in step.children[-1].goal.signs


def _in_cases(pen: Pen, statement: Answered | When, steps: Sequence[Step], letter: str) -> str:
    context, texts = statement.given.within(constants(statement.function.region)), []
    for facts, values in cases(*_answers(statement)):
        count = len(statement.goals_in(facts, *values))
        own, steps = steps[:count], steps[count:]
        if own and all(signs for _, signs in needed(facts)):
            moving = Domain.of(statement.function.region, statement.function.moving - context.names)
            pen.region = Domain(moving.ranges, (), moving.symbols).within(context).assuming(facts)
            lead = f"let {_if(pen, facts)}." * bool(facts)
            is_named = (
                isinstance(statement, Extremum | Conjugate | Prox) and values[0] is values[-1]
            )
            if is_named and not is_infinite(values[0]) and not values[0].axes:
                lead = sentences(lead, f"put ${letter} = {pen(values[0])}$.")
            is_reached = isinstance(statement, Extremum | Conjugate) and _is_reached(own[-1])
            closing = "so the bound is reached at that point." * is_reached
            texts.append(sentences(lead, *(_proved(pen, step) for step in own), closing))
    return items(texts)


@argument_wording(*ANSWERS)
def argument(pen: Pen, checked: Checked) -> str:
    statement = checked.statement
    assert isinstance(statement, Statement)
    pen.region = statement.function.region
    with pen.calling(_letters(pen)):
        goals = statement.premises()
        own = len(statement.answers) if isinstance(statement, Answered) else 0
        first = len(statement.function.defined())  # The goals that define the answer come next.
        shown = [
            s
            for k, s in enumerate(checked.derivations[: len(goals)])
            if not first <= k < first + own
        ]
        premises = sentences(*(pen.prove(step, stated=True) for step in shown if checked.holds))
        steps = checked.derivations[len(goals) :]
        if not checked.holds:
            if isinstance(statement, ConvexSet):
                *inside, outside = steps[0].children
                failed = f"at the midpoint a condition fails, since {pen.prove(outside)}"
                return sentences(objection(pen, checked)[0], pen.aside(*inside), failed)
            pen.region = constants(statement.function.region)
            return sentences(objection(pen, checked)[0], "in detail:", pen.prove(steps[0]))
        if isinstance(statement, ConvexSet):
            return sentences(premises, *map(pen.prove, steps)) if steps else "it is a box."
        letter = pen.fresh("VUW")
        plan = _plan(pen, statement, letter) if isinstance(statement, Answered) else ""
        return sentences(premises, plan, _in_cases(pen, statement, steps, letter))


def _witnesses(step: Step) -> tuple[list[Place], Step]:
    """The values that a refutation chooses, one quantifier after another, and the step after."""
    places = []
    while step.rule in ("choose", "witness") and step.children:
        if step.rule == "witness":
            places.append(chosen(step.goal, step.arguments[0]))
        step = step.children[-1]
    return places, step


def _claimed(statement: Answered | When, step: Step) -> tuple[Term, ...]:
    """The values in the case that the refutation takes."""
    every = [values for _, values in cases(*_answers(statement))]
    if isinstance(statement, When):
        every = [values for values in every if values[0] in (ONE, NOUGHT)]
    return every[step.arguments[0] if step.rule == "choose" else 0]


def _written_out(term: Term, place: Place) -> Term:
    """Its value at a point, entry by entry."""
    if not term.axes:
        return at(term, place)
    count = int(at(shape(term)[0], place).value)
    return node("list", tuple(_written_out(entry(term, num(k + 1)), place) for k in range(count)))


def objection(pen: Pen, checked: Checked) -> tuple[str, list[Place]]:
    """Why a claim is wrong, in a sentence, and the points that show it."""
    statement, step = checked.statement, checked.derivations[-1]
    assert isinstance(statement, Statement)
    (place, *later), last = _witnesses(step)
    if isinstance(statement, ConvexSet):
        moving = statement.function.variables
        first, second = ({n: place[n + mark] for n in moving} for mark in ("", "′"))
        fixed = {n: t for n, t in place.items() if n.rstrip("′") not in moving}
        lead = f"with {pen.assignments(fixed)}, " * bool(fixed)
        ends = " and the point with ".join(map(pen.assignments, (first, second)))
        text = f"{lead}the point with {ends} lie in the set, and their midpoint does not."
        return text, [fixed | first, fixed | second]
    values = [_written_out(term, place) for term in _claimed(statement, step)]
    lead, more = (
        f"at {pen.assignments(place)} " * bool(place),
        {n: t for each in later for n, t in each.items()},
    )
    if isinstance(statement, When):
        truth = "fails" if values[0] is ONE else "holds"
        return f"{lead}the property {truth}, against the claim.", [place]
    own = {name: t for name, t in more.items() if not name.startswith("#")}
    if isinstance(statement, Subdifferential):
        slope = more.get(SLOPE, values[0])
        article = "no" if OTHER in more or isinstance(last.goal, Sequent) else "a"
        reason = f"the slope ${pen(slope)}$ is {article} subgradient there"
    elif isinstance(statement, Prox):
        reason = (
            f"the subgradient inequality fails at {pen.assignments(own)}"
            if own
            else "that is not in the domain"
        )
    elif own:
        reason = f"{pen.assignments(own)} goes beyond that"
    else:
        is_far = SLACK in more or BOUND in more
        reason = "no point comes near that" if is_far else "some points go beyond that"
    return f"{lead}the claim gives {_value(pen, statement, values)}, but {reason}.", [place | own]
