"""The theory of matrices: definiteness, quadratic forms, eigenvalues and singular values."""

from collections.abc import Callable, Sequence

from axioms.kernel.arrays import squared_norm
from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Convex, NowhereAffine, Quasiconvex, Rising, Sign
from axioms.kernel.intervals import REALS
from axioms.kernel.matrices import extreme, inner, mixture, product, trace, transposed
from axioms.kernel.rules.arrays.matrices import diagonal_forms, quotient, stand_in
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import HALF, NOUGHT, Term, apply, mul, node
from axioms.printing.typeset import RELATION
from axioms.prose.layout import listed, sentences, then
from axioms.prose.names import NAMELESS, Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, of_kind
from axioms.prose.wordings.binders import learnt
from axioms.prose.wordings.goals import adjective

_KINDS = {"symmetric": "symmetric", "psd": "positive semidefinite", "pd": "positive definite"}
_LETTERS = {1: "zysrcea", 2: "YWZVBCR"}
_Wording = Callable[[Pen, Step, Name], str]
_VALUES = {"eigenvalues": "eigenvalues", "singular_values": "singular values"}


def _new_arrays(step: Step, below: Step) -> list[Term]:
    new = below.goal.region.symbols - step.goal.region.symbols
    return sorted((s for s in new if s.op == "array"), key=lambda symbol: symbol.value.name)


def _lettered(write: _Wording) -> _Wording:
    """Give the arrays that a step brings in letters that nothing else in the proof has."""

    def with_letters(pen: Pen, step: Step, name: Name) -> str:
        new = dict.fromkeys(array for below in step.children for array in _new_arrays(step, below))
        letters = {
            array.value.name: pen.letter_for(
                array.value.name, array.value.name[0] + _LETTERS[array.axes]
            )
            for array in new
        }
        with pen.calling(letters):
            return write(pen, step, name)

    return with_letters


def _reasons(pen: Pen, step: Step, conditions: Sequence[Step]) -> str:
    """The side conditions. A quadratic form comes with its vector, and what that must be."""
    texts = []
    for each in conditions:
        if isinstance(each.goal, Sign) and (vectors := _new_arrays(step, each)):
            nonzero = " ≠ 0" * (0 not in each.goal.signs)
            opening = f"take any vector ${pen(vectors[0])}{nonzero}$."
            texts.append(sentences(opening, then("then", pen.prove(each, stated=True))))
        else:
            texts.append(pen.aside(each))
    return sentences(*texts)


def _rewritten(pen: Pen, step: Step, name: Name, opening: str) -> str:
    """The goal, once parts of its term have been given other forms."""
    *conditions, rest = step.children
    own = name.telling(None)
    return sentences(
        _reasons(pen, step, conditions), opening, then("then", pen.prove(rest, own, stated=True))
    )


@wording("of_arrays", gist="the structure of a matrix")
@_lettered
def of_arrays(pen: Pen, step: Step, name: Name) -> str:
    (_, symbols, values), (*conditions, rest) = step.arguments, step.children
    definitions = listed(
        f"${pen(symbol)} = {pen(value)}$"
        + (f" ({_KINDS[kind]})" if (kind := symbol.value.structure) else "")
        for symbol, value in zip(symbols, values, strict=True)
    )
    opening = sentences(_reasons(pen, step, conditions), f"put {definitions}.")
    if isinstance(step.goal, Sign):
        return sentences(opening, then("then", pen.prove(rest, name.telling(None), stated=True)))
    shaped = adjective(type(step.goal).__name__.lower(), name)
    return sentences(
        opening,
        then("then", pen.prove(rest, name.nameless, stated=True)),
        f"so {pen.claim(step.goal, name)}, as a {shaped} function of an affine map.",
    )


@wording("gram", gist="a factor of a semidefinite matrix")
@_lettered
def gram(pen: Pen, step: Step, name: Name) -> str:
    (matrix,), (root,) = step.arguments, _new_arrays(step, step.children[-1])
    factored = f"${pen(matrix)} = {pen(product(transposed(root), root))}$"
    opening = f"as ${pen(matrix)}$ is positive semidefinite, {factored} for some ${pen(root)}$."
    return _rewritten(pen, step, name, opening)


@wording("operator_norm", gist="the bound by the spectral norm")
def operator_norm(pen: Pen, step: Step, name: Name) -> str:
    matrix, operand, transpose = step.arguments
    image = product(transposed(matrix) if transpose else matrix, operand)
    bound = extreme(node("singular_values", (matrix,)), 1) * squared_norm(operand) ** HALF
    fact = pen.compared(squared_norm(image) ** HALF, "<=", bound)
    return learnt(pen, step, name, f"by the property of the spectral norm, {fact}.")


@wording("rayleigh", gist="a bound on a quadratic form")
@_lettered
def rayleigh(pen: Pen, step: Step, name: Name) -> str:
    (matrix, weights, side), conditions = step.arguments, step.children[:-1]
    is_vector, relation = weights.axes == 1, "<=" if side > 0 else ">="
    paired = inner(weights, product(matrix, weights)) if is_vector else inner(matrix, weights)
    mass = squared_norm(weights) if is_vector else trace(weights)
    end = extreme(node("eigenvalues", (matrix,)), side) if side else NOUGHT
    fact = pen.compared(paired, relation, node("mul", (end, mass)) if side else NOUGHT)
    if is_vector:
        why = "by Rayleigh's bound," if side else f"as ${pen(matrix)}$ is positive semidefinite,"
    else:
        why = f"take for that vector each unit eigenvector of ${pen(matrix)}$, multiply by its"
        why += f" eigenvalue{', which is $≥ 0$,' * (not side)} and add. this gives"
    text = sentences(_reasons(pen, step, conditions), f"{why} {fact}.")
    return _bounded(pen, step, name, text)


def _bounded(pen: Pen, step: Step, name: Name, text: str) -> str:
    rest = step.children[-1]
    if not name and rest.rule == "bounded_by" and rest.goal.term is rest.goal.region.facts[-1][0]:
        return text
    return sentences(text, then("so", pen.prove(rest, name, stated=True)))


@wording("bounded_by")
def bounded_by(pen: Pen, step: Step, name: Name) -> str:
    (_, rest), (*conditions, last) = step.arguments, step.children
    claim = pen.claim(step.goal, name)
    if rest is NOUGHT and not pen.aside(*conditions):
        return f"{claim}."
    relation = RELATION[name.signs(step.goal.signs | ZERO)]
    left = str(name) or pen(name.value(step.goal.term))
    return sentences(
        f"${left} {relation} {pen(name.value(rest))}$.",
        pen.aside(*conditions),
        then("now", pen.prove(last, name.nameless, stated=True)) if rest is not NOUGHT else "",
        f"hence {claim}.",
    )


@wording("eigenvector", gist="an eigenvector")
@_lettered
def eigenvector(pen: Pen, step: Step, name: Name) -> str:
    (spectrum, part), (z,) = step.arguments, _new_arrays(step, step.children[-1])
    kind = "an eigenvector" if spectrum.op == "eigenvalues" else "a right singular vector"
    equal = pen.compared(part, "==", quotient(spectrum, part, z))
    opening = f"choose {kind} ${pen(z)} ≠ 0$ of ${pen(spectrum.args[0])}$ for which {equal}."
    return _rewritten(pen, step, name, opening)


@wording("diagonalise", gist="a basis of eigenvectors")
@_lettered
def diagonalise(pen: Pen, step: Step, name: Name) -> str:
    spectrum, variable, vectors, *items = step.arguments
    new, coordinates, _ = diagonal_forms(step.goal.region, spectrum, variable, vectors, *items)
    kind = "eigenvectors" if spectrum.op == "eigenvalues" else "right singular vectors"
    basis = f"in an orthonormal basis of {kind} of ${pen(spectrum.args[0])}$"
    named = listed(
        f"${pen(v)}$ have the coordinates ${pen(c)}$"
        for v, c in zip(vectors, coordinates, strict=True)
    )
    equations = listed(
        f"the {_VALUES[part.op]} of ${pen(part.args[0])}$ are the entries of ${pen(value)}$"
        if part.axes
        else pen.compared(part, "==", value)
        for part, value in new.items()
    )
    opening = f"{basis}, let {named}. so {equations}." if vectors else f"{basis}, {equations}."
    return _rewritten(pen, step, name, opening)


def _plainly_rises(step: Step) -> bool:
    """Whether the function is made of sums and maxima of the entries."""
    terms = (each.goal for each in step if isinstance(each.goal, Rising))
    return isinstance(step.goal, Rising) and all(
        is_affine(goal.term, goal.moving) or goal.term.op == "sup" for goal in terms
    )


def _symmetric_function(pen: Pen, step: Step, name: Name, *kinds: type) -> tuple[str, Name]:
    """Bring in the function of a vector, and prove its shapes."""
    (spectrum, symbol, *_), (shapes, _) = step.arguments, of_kind(step, Rising, *kinds)
    function, interval = pen.function(shapes[0].goal.term, name), symbol.value.range
    within = f", for entries in ${pen.interval('', interval)}$" * (interval != REALS)
    formula = pen(function.value(shapes[0].goal.term))
    values = f"the {_VALUES[spectrum.op]} of ${pen(spectrum.args[0])}$"
    text = sentences(
        _reasons(pen, step, [each for each in step.children[:-1] if each not in shapes]),
        f"let ${function}({pen(symbol)}) = {formula}${within}.",
        f"this function is symmetric, and we need its value at {values}.",
        *(
            f"{pen.claim(each.goal, function)}."
            if _plainly_rises(each)
            else pen.prove(each, function, stated=True)
            for each in shapes
        ),
    )
    return text, function


@wording("davis", gist="a symmetric function of the spectrum")
@_lettered
def davis(pen: Pen, step: Step, name: Name) -> str:
    text, _ = _symmetric_function(pen, step, name, Convex, NowhereAffine, Quasiconvex)
    author = "Davis" if step.arguments[0].op == "eigenvalues" else "Lewis"
    return sentences(text, f"by {author}'s theorem, {pen.claim(step.goal, name)}.")


@wording("majorised", gist="majorisation")
@_lettered
def majorised(pen: Pen, step: Step, name: Name) -> str:
    (spectrum, _, parts, weights), rest = step.arguments, step.children[-1]
    text, function = _symmetric_function(pen, step, NAMELESS, Quasiconvex)
    own, other = pen(spectrum), pen(stand_in(spectrum, parts, weights))
    less, more = (own, other) if parts else (other, own)
    weakly, author = "weakly " * (spectrum.op != "eigenvalues"), "Ky Fan" if parts else "Schur"
    return sentences(
        text,
        f"by {author}'s theorem ${more}$ {weakly}majorises ${less}$,",
        f"so ${function}({less}) ≤ {function}({more})$.",
        then("now", pen.prove(rest, stated=True)) if rest.goal.term.op != "num" else "",
        f"hence {pen.claim(step.goal, name)}.",
    )


@wording("ky_fan", gist="a sum of the outermost of a spectrum")
def ky_fan(pen: Pen, step: Step, name: Name) -> str:
    spectrum, count, side = step.arguments
    end, shaped = ("largest", "convex") if side == 1 else ("least", "concave")
    return sentences(
        pen.aside(*step.children),
        f"by Ky Fan's theorem the sum of the ${pen(count)}$ {end} {_VALUES[spectrum.op]} is",
        f"{shaped} in the matrix, so {pen.claim(step.goal, name)}.",
    )


@wording("inverse_order", gist="the order of inverses")
@_lettered
def inverse_order(pen: Pen, step: Step, name: Name) -> str:
    (less, more, vector), conditions = step.arguments, step.children[:-1]
    high, low = (inner(vector, product(node("inverse", (m,)), vector)) for m in (less, more))
    text = sentences(
        _reasons(pen, step, conditions),
        f"as ${pen(less)}$ is positive definite and ${pen(mixture((more, 1), (less, -1)))}$ is",
        "positive semidefinite, and inversion reverses that order,",
        f"{pen.compared(low, '<=', high)}.",
    )
    return _bounded(pen, step, name, text)


@wording("von_neumann", gist="von Neumann's trace inequality")
def von_neumann(pen: Pen, step: Step, name: Name) -> str:
    bound = inner(*(node("singular_values", (matrix,)) for matrix in step.arguments))
    fact = pen.compared(apply("abs", inner(*step.arguments)), "<=", bound)
    return learnt(pen, step, name, f"by von Neumann's trace inequality, {fact}.")


@wording("det_product", gist="the product rule for determinants")
def det_product(pen: Pen, step: Step, name: Name) -> str:
    part, factors = step.arguments
    equal = pen.compared(part, "==", mul(*(node("det", (factor,)) for factor in factors)))
    return _rewritten(pen, step, name, f"determinants multiply, so {equal}.")
