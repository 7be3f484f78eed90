"""The sign of a term, where one step settles it or where its factors do."""

from collections.abc import Sequence
from dataclasses import replace

from axioms.kernel.goals import Follows, Sign
from axioms.kernel.signs import NONPOSITIVE, ZERO
from axioms.kernel.terms import (
    NOUGHT,
    Term,
    base_and_exponent,
    coefficient,
    node,
    num,
    tidy,
    var,
)
from axioms.printing import numbers
from axioms.printing.parts import factors_of, length, product
from axioms.prose.layout import indented, items, listed, sentences, then
from axioms.prose.names import NAMELESS, Name
from axioms.prose.pen import Pen
from axioms.prose.reasons import because, clearest, grounds, signs_of
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_absurd, is_routine, ratio
from axioms.prose.terms.forms import alternatives, expanded, oriented
from axioms.prose.vocabulary import fits


def _constant(pen: Pen, goal: Sign, name: Name) -> str:
    value = tidy(name.value(goal.term))
    left, relation = f"{name} = " * bool(name), pen.relation(name, goal.signs)
    if value is NOUGHT:
        return f"${name} = 0${', as its terms cancel' * name.spelled}." if name else ""
    if value.op == "num" and length(value) < 20:
        return f"${left}{pen(value)} {relation}$."
    shown = f"{pen(value)} = " * (value.op != "num" and (length(value) < 50 or not name))
    tool = ", by interval arithmetic" * (value.op != "num")
    if digits := numbers.expansion(value, 4):
        return f"${left}{shown}{digits} {relation}${tool}."
    return f"${(left + shown).removesuffix(' = ')} {relation}${tool}."


def evidently(pen: Pen, goal: Sign, name: Name, *equal: Term) -> str:
    """The sign of a term that an enclosure settles, perhaps in one of these `equal` forms."""
    if goal.region.enclose(NOUGHT) is None or is_absurd(goal):
        return "that is impossible."
    if not (last := (goal.term, *equal)[-1]).names:
        return _constant(pen, replace(goal, term=last), name)
    terms = [name.value(term) for term in (goal.term, *equal)]
    signs, relation = name.signs(goal.signs), pen.relation(name, goal.signs)
    form, seen = clearest(terms, signs, goal.region), oriented(terms[0], goal.region)
    clear = signs_of(seen, goal.region) <= signs and not grounds(seen, signs, goal.region).enclosed
    if name and name.told is goal.term and (form is seen or clear):
        return f"${name} {relation}${because(pen, seen, signs, str(name))}."
    if not fits(form):
        return f"{pen.claim(goal, name)}, by interval arithmetic."
    left = pen.equation(name, goal.term, form)
    if (
        not name
        and fits(seen := min(seen, expanded(tidy(seen)), key=length))
        and tidy(form) is not tidy(seen)
    ):
        left = f"{pen(seen)} = {left}"
    if form is NOUGHT:
        return f"${left}$."
    relation = "= 0" if signs_of(form, goal.region) == ZERO else relation
    return f"${left} {relation}${because(pen, form, signs, str(name))}."


def at_sight(pen: Pen, goal: Sign, name: Name) -> str:
    """The sign, if the factored formula shows it, though the search took a subdivision to it."""
    if not goal.term.names or name.told is goal.term or not fits(goal.term):
        return ""
    signs = name.signs(goal.signs)
    form = clearest([name.value(goal.term)], signs, goal.region)
    plain = signs_of(form, goal.region) <= signs and not grounds(form, signs, goal.region).enclosed
    return evidently(pen, goal, name) if plain else ""


def shortest(pen: Pen, goal: Sign, name: Name) -> str | None:
    """ "f″ = …" in its shortest form, unless the reader has it or it is too long."""
    if name.told is goal.term:
        return None
    form = min(alternatives(name.value(goal.term), goal.region), key=length)
    useful = fits(form) and not (name.spelled and length(form) > 80)
    return pen.equation(name, goal.term, form) if useful else None


def with_formula(pen: Pen, goal: Sign, name: Name) -> tuple[str, Name]:
    """A name for the goal's term, and the sentence with its formula, if the reader needs one."""
    if not name:
        return pen.named(name, goal.term)
    formula = shortest(pen, goal, name)
    return (f"${formula}$.", name.telling(goal.term)) if formula else ("", name)


@wording("enclose", routine=True)
def enclose(pen: Pen, step: Step, name: Name) -> str:
    return evidently(pen, step.goal, name)


@wording("identity", routine=True)
def identity(pen: Pen, step: Step, name: Name) -> str:
    term = tidy(step.goal.term)
    if name:
        return f"${name} = 0${', as its terms cancel' * (length(term) > 16 or name.spelled)}."
    return f"${pen.equation(name, term)} = 0$." if fits(term) else "the terms cancel."


@wording("polynomial", gist="Z3")
def polynomial(pen: Pen, step: Step, name: Name) -> str:
    goal = step.goal
    if isinstance(goal, Follows):
        found = "that these cannot all hold" if goal.term is NOUGHT else "that the claim follows"
        return f"taking each value of a function as an unknown, Z3 confirms {found}."
    left = shortest(pen, goal, name) if name and not is_absurd(goal) else None
    return (
        f"{f'${left} {pen.relation(name, goal.signs)}$' if left else pen.claim(goal, name)}, by Z3."
    )


@wording("lemmas")
def lemmas(pen: Pen, step: Step, name: Name) -> str:
    return with_lemmas(pen, step.goal, name, step.children[:-1], step.children[-1])


def _lettered(pen: Pen, form: Term, lemma: Step) -> tuple[Term, Name, str] | None:
    """The product with a letter for the factor that the lemma is about, and its definition."""
    factors = factors_of(form)
    for index, (base, k) in enumerate(map(base_and_exponent, factors)):
        if (c := ratio(base, lemma.goal.term)) and k.q == 1 and length(base) > 12:
            content = pen.idiom.content(base)
            letter = pen.function(lemma.goal.term).over(content / c)
            pen.call(base, Name(letter.letter, True))
            power = node("pow", (var(letter.letter), num(k))) if k != 1 else var(letter.letter)
            factors[index : index + 1] = [num(content**k.p), power]
            return product(factors), letter, f"${letter} = {pen(base / content)}$"
    return None


def _is_plain(lemma: Step) -> bool:
    """Whether it is enough to state the lemma, among the reasons for the product's sign."""
    goal = lemma.goal
    why = grounds(goal.term, goal.signs, goal.region)
    at_sight = not (why.enclosed or why.bounds) and all(ratio(t, goal.term) for t in why.facts)
    return is_routine(lemma) and at_sight and signs_of(goal.term, goal.region) <= goal.signs


def with_lemmas(pen: Pen, goal: Sign, name: Name, proofs: Sequence[Step], last: Step) -> str:
    signs = [each for each in proofs if isinstance(each.goal, Sign)]
    conditions = pen.aside(*(each for each in proofs if each not in signs))
    signs = [each for each in signs if not _is_plain(each)]
    if len(signs) == 1 and is_routine(last) and (c := ratio(signs[0].goal.term, goal.term)):
        told = signs[0].goal.term if name.told is goal.term else None
        return sentences(conditions, pen.prove(signs[0], name.over(c).telling(told)))
    if not (new := [each for each in signs if not pen.has_shown(each.goal)]):
        return sentences(conditions, pen.prove(last, name, stated=True))
    whole = form = oriented(name.value(goal.term), last.goal.region)
    letters, definitions, opening = {}, [], ""
    for each in new:
        if (length(each.goal.term) > 40 or not is_routine(each)) and (
            found := _lettered(pen, form, each)
        ):
            form, letters[each], definition = found
            definitions.append(definition)
    if definitions or (name and name.told is not goal.term and fits(form)):
        meanings = f" with {listed(definitions)}" * bool(definitions)
        opening = f"${str(name) or pen(whole)} = {pen(form)}${meanings}."
    if opening or name.told is goal.term:
        name = name.telling(last.goal.term)
    shown = [pen.prove(each, letters.get(each) or _upright(pen, each)) for each in new]
    body = items(shown)
    if len(shown) == 1:
        body = indented(then("here", shown[0]) if opening or conditions else shown[0])
    return sentences(conditions, opening, body, then("so", pen.prove(last, name, stated=True)))


def _upright(pen: Pen, lemma: Step) -> Name:
    """A sum is turned as it is among the factors, so that it is ≥ 0."""
    turned = lemma.goal.signs <= NONPOSITIVE and (
        lemma.goal.term.op == "add" or coefficient(lemma.goal.term)[0] < 0
    )
    return NAMELESS.over(pen.idiom.content(lemma.goal.term) * (-1 if turned else 1))
