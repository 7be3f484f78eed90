"""The claim of each kind of statement about a formula."""

from collections.abc import Sequence

from axioms.kernel.checker import Checked
from axioms.kernel.logic import Domain
from axioms.kernel.rules.moduli import with_modulus
from axioms.kernel.statements import SHAPES, Function, Holds, Shape
from axioms.kernel.terms import Term, apply, tidy, var
from axioms.printing.conditions import logic
from axioms.printing.domains import Range, declared, domain, range_of
from axioms.printing.folding import U
from axioms.printing.parts import call, sides_of
from axioms.printing.statements import symbols_of
from axioms.prose.layout import items, listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import FUNCTION_LETTERS, Pen
from axioms.prose.registry import argument_wording, claim_wording
from axioms.prose.steps import Step
from axioms.prose.terms.idiom import Idiom, as_fraction
from axioms.prose.wordings import lipschitz
from axioms.prose.wordings.goals import adjective
from axioms.prose.wordings.moduli import with_bowl
from axioms.prose.wordings.witnesses import Gap


def _range(pen: Pen, ends: Range, names: Sequence[str]) -> str:
    """The range of variables that share it. An end such as 1/E is printed as it was typed."""
    (low, high), letters = ends, ", ".join(pen.typed(var(name)) for name in names)
    first, last = (e.at and (pen.typed(e.at) if e.cut else pen(e.at)) for e in ends)
    if not (first or last):
        return f"${letters} ∈ ℝ$"
    if low.at is high.at:
        return f"${letters} = {first}$"
    if first and last and names[1:]:
        return f"${letters} ∈ {'[('[low.open]}{first}, {last}{'])'[high.open]}$"
    if not last:
        return f"${letters} {'≥>'[low.open]} {first}$"
    lower = f"{first} {'≤<'[low.open]} " * bool(first)
    return f"${lower}{letters} {'≤<'[high.open]} {last}$"


def _domain(pen: Pen, function: Function, names: Sequence[str]) -> str:
    """Numbers that share a range are listed together, and so are arrays that share a shape."""
    groups: dict[Range, list[str]] = {}
    alike: dict[tuple[Term, str], list[str]] = {}
    ranges, symbols = domain(function).ranges, {s.value.name: s for s in function.symbols}
    for name in names:
        if name in ranges:
            groups.setdefault(ranges[name], []).append(name)
        else:
            member, words = declared(symbols[name])
            alike.setdefault((member.args[1], words), []).append(pen.variable(name))
    arrays = (
        f"{words} ${', '.join(group)} ∈ {pen.typed(among)}$".lstrip()
        for (among, words), group in alike.items()
    )
    return listed([*(_range(pen, ends, group) for ends, group in groups.items()), *arrays])


def _sizes(pen: Pen, function: Function) -> str:
    """ "sizes m, n ≥ 1", and notice to the pen of every name."""
    pen.reserve(*function.box, *function.parameters, *(s.value.name for s in function.symbols))
    if function.symbols:
        pen.keep_for_indices()
    groups: dict[Range, list[str]] = {}
    for size in symbols_of(function)[2]:
        groups.setdefault(range_of(size.value.range), []).append(size.value.name)
    names = [name for group in groups.values() for name in group]
    pen.order = [*names, *pen.order]
    ranges = listed(_range(pen, ends, group) for ends, group in groups.items())
    return f"{'sizes' if names[1:] else 'size'} {ranges}" * bool(names)


def _fixed(function: Function, *, data: bool) -> list[str]:
    arrays = [s.value.name for s in symbols_of(function)[1] if bool(s.value.values) == data]
    return arrays if data else [*function.parameters, *arrays]


def _conditions(pen: Pen, function: Function) -> str:
    pen.use_ends(function)
    for written, _ in function.cuts:
        pen.learn(written)
    parts = list(map(pen.condition, domain(function).conditions))
    return f" with {listed(parts)}" * bool(parts)


def _glossary(pen: Pen) -> str:
    """What softplus and its like mean."""
    meanings = [
        f"${pen.typed(call(name, U))} = {pen.typed(Idiom().shown(as_fraction(meaning)))}$"
        for name, meaning in pen.idiom.aliases.glossary().items()
    ]
    return f", where {listed(meanings)}" * bool(meanings)


def setting(
    pen: Pen,
    function: Function,
    letters: str,
    variables: Sequence[str],
) -> tuple[str, Name]:
    """ "let f(x) = … for 0 < x < 1.", and the name f."""
    sizes = _sizes(pen, function)
    pen.parameters = frozenset(function.region.names - function.moving)
    typed = pen.learn(function.formula.written)
    name = Name(pen.fresh(letters), True, len(variables) == 1 and not function.arrays)
    arguments = ", ".join(pen.typed(var(variable)) for variable in variables)
    text = f"let ${name}({arguments}) = {pen.typed(typed)}$ for {_domain(pen, function, variables)}"
    fixed, data = (_domain(pen, function, _fixed(function, data=k)) for k in (False, True))
    text += f", with any fixed {fixed}" * bool(fixed) + f", with {data}" * bool(data)
    text = f"for any {sizes}, " * bool(sizes) + text + _conditions(pen, function)
    return f"{text}{_glossary(pen)}.", name


def for_some(holds: bool, fixed: object) -> str:
    return ", for some value of the parameters" * (not holds and bool(fixed))


def _call(pen: Pen, function: Function, term: Term, name: Name) -> None:
    for own in (term, function.region.pin(term)):
        pen.call(own, name.telling(own))


@claim_wording(Shape)
def shape(pen: Pen, statement: Shape, holds: bool) -> tuple[str, str]:
    function, pen.order = statement.function, statement.function.variables
    opening, name = setting(
        pen, function, "Lℓ" if function.is_objective else "fFg", function.variables
    )
    name_terms(pen, statement, name)
    return opening, _has_shape(pen, statement, name, holds)


def name_terms(pen: Pen, statement: Shape, name: Name) -> None:
    """The function, and those that the property is really about, such as log f."""
    function, kind = statement.function, SHAPES[statement.wanted]
    term = function.formula.term
    if kind.logarithmic:
        _call(pen, function, apply("log", term), Name(f"log {name}", spelled=True))
    if statement.modulus and kind.basic != "lipschitz":
        about = kind.basic, statement.moving, tidy(statement.modulus)
        variables = Domain.of(function.region, statement.moving).variables.values()
        terms = with_modulus(kind.basic, term, variables, about[2])
        for own, label in zip(terms, with_bowl(pen, name, *about), strict=True):
            _call(pen, function, own, label)
    _call(pen, function, term * kind.sign, name if kind.sign > 0 else -name)


def _has_shape(pen: Pen, statement: Shape, name: Name, holds: bool) -> str:
    letters, verb = (
        ", ".join(map(pen.variable, pen.in_order(statement.moving))),
        "is" if holds else "is not",
    )
    block = (f" in $({letters})$" if statement.block[1:] else f" in ${letters}$") * bool(
        statement.block
    )
    modulus = f"${pen(m)}$" if (m := statement.modulus) else ""
    if statement.wanted == "smooth":
        text = (
            f"the gradient of ${name}${block} {verb} Lipschitz"
            + f" with constant {modulus}" * bool(modulus)
        )
    elif statement.wanted == "lipschitz":
        text = f"${name}$ {verb} Lipschitz{block}" + f" with constant {modulus}" * bool(modulus)
    elif SHAPES[statement.wanted].basic == "increasing":
        way = "falls" if statement.wanted == "increasing" else "rises"
        each = " in each variable" * (len(statement.moving) > 1 and holds and not block)
        each = " in each entry" if holds and statement.function.arrays else each
        meaning = f"it never {way}" if holds else f"it {way} somewhere"
        text = f"${name}$ {verb} {statement.wanted}{block}{each} ({meaning})"
    else:
        text = (
            f"${name}$ {verb} {adjective(statement.wanted)}{block}"
            + f" with modulus {modulus}" * bool(modulus)
        )
    function = statement.function
    sizes = listed(f"${pen.variable(size.value.name)}$" for size in symbols_of(function)[2])
    fixed = _fixed(function, data=False) or statement.moving != function.moving
    some = f", for some {sizes}{' and some value of the parameters' * bool(fixed)}"
    return text + (some if sizes and not holds else for_some(holds, fixed))


def premises_and_claims(pen: Pen, checked: Checked) -> tuple[str, Sequence[Step]]:
    """The proof of the premises, which a witness does not need, and the derivations that follow."""
    first = len(checked.statement.premises())
    needed = checked.derivations[:first] if checked.holds else ()
    return sentences(*(pen.prove(step, stated=True) for step in needed)), checked.derivations[
        first:
    ]


def reduction(pen: Pen, statement: Shape, name: Name) -> str:
    meaning = _meaning(pen, statement, name)
    return f"the property means that {meaning}." * bool(meaning)


def _meaning(pen: Pen, statement: Shape, name: Name) -> str:
    """What a property with a modulus or a logarithm comes down to."""
    kind = SHAPES[statement.wanted]
    if kind.logarithmic:
        return f"${name} > 0$ and $log {name}$ is {statement.wanted.removeprefix('log-')}"
    if not kind.has_modulus:
        return ""
    m = statement.modulus or var(pen.fresh("mμ"))
    terms = [f"${each}$" for each in with_bowl(pen, name, kind.basic, statement.moving, m)]
    some = f" for some ${pen(m)} > 0$" * (statement.modulus is None)
    return f"{listed(terms)} {'are' if terms[1:] else 'is'} convex{some}"


@argument_wording(Shape)
def shape_argument(pen: Pen, checked: Checked) -> str:
    statement = checked.statement
    assert isinstance(statement, Shape)
    name = pen.name_of(statement.function.formula.term)
    name = -name if name.negated else name
    premises, claims = premises_and_claims(pen, checked)
    if statement.wanted == "lipschitz":
        return sentences(
            premises, lipschitz.argument(pen, statement, name, claims[0], checked.holds)
        )
    lead = reduction(pen, statement, name)
    texts = [pen.prove(step) for step in claims]
    if checked.holds and SHAPES[statement.wanted].basic == "strictly-convex":
        return sentences(
            premises,
            texts[0],
            then("moreover", texts[1]),
            f"hence {_has_shape(pen, statement, name, True)}.",
        )
    return sentences(premises, lead, items(texts))


@claim_wording(Holds)
def inequality(pen: Pen, statement: Holds, holds: bool) -> tuple[str, str]:
    function = statement.function
    pen.order = names = [*function.variables, *_fixed(function, data=False)]
    sizes = _sizes(pen, function)
    claim = pen.condition(logic(pen.learn(function.formula.written)))
    ranges = _domain(pen, function, names) + _conditions(pen, function)
    ranges = f"{sizes.replace('size $', 'sizes $')}, and all " * bool(sizes) + ranges
    data = _domain(pen, function, _fixed(function, data=True))
    claim += f" for all {ranges}" * bool(ranges) + f", with {data}" * bool(data) + _glossary(pen)
    return "", claim if holds else f"it is false that {claim}"


@argument_wording(Holds)
def inequality_argument(pen: Pen, checked: Checked) -> str:
    statement = checked.statement
    assert isinstance(statement, Holds)
    (premises, claims), texts = premises_and_claims(pen, checked), []
    for index, step in enumerate(claims):
        letter = pen.fresh(FUNCTION_LETTERS)
        if step.rule == "choose":
            index, step = step.arguments[0], step.children[0]
        written, signs = statement.parts[index]
        sides, lower = tuple(map(tidy, sides_of(written))), -1 in signs and 1 not in signs
        gap = Gap(
            letter,
            True,
            len(tidy(written).names) == 1 and not written.indexed,
            lower,
            spelled=True,
            sides=sides,
        )
        meaning = f"the {gap.either('left side minus the right', 'right side minus the left')}"
        if written.op == "if":
            meaning = "$1$ where the claim holds, and $0$ elsewhere"
            gap = Gap(letter, True, gap.single)
        lead = f"let ${gap}$ be {meaning}." * (checked.holds or not gap.sides)
        lead = f"in comparison {index + 1}, " * (len(statement.parts) > 1) + lead
        texts.append(sentences(lead, then("then", pen.prove(step, gap))))
    return sentences(premises, items(texts))
