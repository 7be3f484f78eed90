"""Reads a printed proof as a referee would, from its words and formulas alone.

It finds a symbol that is used before it is defined, or is defined twice, and an equation or an
inequality that interval arithmetic refutes at a point of the range printed for it. It passes over
what a proof only supposes, and over what it cannot evaluate, such as a limit.
"""

import ast
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from unicodedata import normalize

from flint import fmpq

from axioms import atoms
from axioms.errors import InputError, InvalidCertificate
from axioms.kernel import terms
from axioms.kernel.calculus import derivative, determinant, is_affine
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Defined
from axioms.kernel.intervals import REALS, Infinity, Interval, point
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import ANY, RELATIONS, ZERO, Signs
from axioms.kernel.statements import Entails, Holds, NeverConvex, Satisfies, Shape, Statement
from axioms.kernel.terms import NOUGHT, UNDEFINED, Term, num, substitute, tidy, var
from axioms.prose.layout import Line, Maths

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
LOWERED = "₀₁₂₃₄₅₆₇₈₉"
PLAIN = str.maketrans(f"{RAISED}−·", "0123456789--*") | {0x2080 + k: f"_{k}" for k in range(10)}
NAME = rf"[^\W\d{RAISED}ᵀ][^\W{RAISED}ᵀ]*"
SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
KNOWN = {"e", "π", "ℝ", "det", "lim", "inf", "if", "and", "otherwise", "λ"}
SUPPOSED = (
    r"\b(would|if|means|needs|for some|says|meets|true|agree|same slope|is the same|differs|asks"
    r"|impossible|absurd|no such|false|set where|at which|either|open|attempt|set out"
    r"|near|side of|boundary|face|point|integrating)\b"
)
SCOPE = r"\b(for|let|all) $"
RANGING = r"\b(for|for every|at|take|where|let|domain|with|putting|so that) $"
DECLARING = (
    r"\b(let|hessian|complement|matrix|by|some|every|such|side|all|just one,|nondecreasing|each"
    r"|index|choose|direction|any|vector|coordinates) $"
)


INSIDE = (NOUGHT, ZERO)  # Stands for the words "inside the domain".


class Unread(Exception):
    """A formula that has no value here."""


def as_python(text: str) -> str:
    def partial(found: re.Match[str]) -> str:
        below = re.findall(rf"∂({NAME})([{RAISED}]?)", found[2])
        names = [name for name, k in below for _ in range(int(k.translate(PLAIN) or 1))]
        return f"D_({found[1]}, {', '.join(names)})"

    def primed(found: re.Match[str]) -> str:
        order = " ′″‴".index(found[2]) if found[2] in "′″‴" else found[2][1:-1].translate(PLAIN)
        return f"P_({found[1]}, {order}){'@' * bool(found[3])}{found[3]}"

    text = re.sub(rf"∂[{RAISED}]?({NAME})/((?:∂{NAME}[{RAISED}]?)+)", partial, text)
    text = re.sub(rf"\b(det|log) ({NAME}(?:\[.*?\])?)", r"\1(\2)", text)
    text = re.sub(rf"({NAME})([′″‴]|⁽[{RAISED}]+⁾)(\(?)", primed, text)
    text = re.sub(rf"(?<![\w.])([\d.]+)(?=[^\W\d{RAISED}]|\()", r"\1*", text)
    text = re.sub(rf"([){RAISED}])\(", r"\1*(", text)
    text = re.sub(rf"[{RAISED}]+", r"**(\g<0>)", text).translate(PLAIN)
    while (simpler := re.sub(r"\|(?=[^\s|)])([^|]*[^\s|(])\|", r"abs(\1)", text)) != text:
        text = simpler
    while braces := re.search(r"\{([^{}]*)\}", text):
        rows = (r.replace(" otherwise", " if True").split(" if ") for r in braces[1].split("; "))
        text = text.replace(braces[0], f"[{', '.join(f'({v}, {test})' for v, test in rows)}]")
    for symbol, spelling in {"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", " = ": " == "}.items():
        text = text.replace(symbol, spelling)
    return text.replace("…", "")


@dataclass
class Matrix:
    entry: Callable[[str, str], Term]
    rows: list[str]


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Condition:
    """It lasts while the text stays at this `depth` or deeper, or else for one `line`."""

    fact: Fact
    depth: int
    pinned: bool = False


class Referee:
    """`domain` is that of the claim, and `gaps` are its left sides less its right."""

    def __init__(self, domain: Region, gaps: Sequence[Term] = ()) -> None:
        self.has_arrays, self.gaps, self.found = bool(domain.symbols), gaps, Findings()
        self.domain = Region(
            entries(domain) | domain.box, (f for f in domain.facts if not f[0].indexed)
        )
        self.declared = {name.removesuffix("()") for name in domain.names}
        self.meanings: dict[str, tuple[tuple[str, ...], Term]] = {}
        self.matrices: dict[str, Matrix] = {}
        self.scope: list[Condition] = []
        self.place: dict[str, fmpq] = {}
        self._pivot, self._comparison = "", 0
        self._points: dict[tuple[Fact, ...], list[dict[str, fmpq]]] = {}

    # Formulas

    def expanded(self, term: Term, but: Sequence[str] = ()) -> Term:
        for name, (_, meaning) in reversed(self.meanings.items()):
            if name in term.names and name not in but:
                term = substitute(term, {name: self.expanded(meaning, but)})
        return term

    def slope(self, function: str, by: Sequence[str]) -> Term:
        """A derivative, of the piece that holds at the point in hand."""
        own, meaning = self.meanings[function]
        term = self.expanded(var(function), [*by, *(own or self.variables(meaning))])
        while guard := terms.first_guard(term):
            if len(signs := self.signs(guard)) > 1 or signs == ZERO:
                raise Unread
            term = terms.resolve(term, guard, signs)
        if not term.names <= {*self.domain.box, *self.meanings, *self.place}:
            raise Unread
        return reduce(derivative, by, term)

    def variables(self, term: Term) -> frozenset[str]:
        """Those that it is written in, once its abbreviations are spelled out."""
        return self.expanded(
            term, [name for name in self.meanings if name[0] in "uvtsrqzθηξζκρ"]
        ).names

    def arguments(self, name: str) -> Sequence[str]:
        own, meaning = self.meanings[name]
        if len(found := own or tuple(self.variables(meaning))) != 1 and not own:
            raise Unread
        return found

    def applied(self, term: Term, name: str, at: Sequence[ast.expr]) -> Term:
        names = self.arguments(name)
        if len(names) != len(at) or (term.branching and not names):
            raise Unread
        values = dict(zip(names, map(self.value, at), strict=True))
        return substitute(self.expanded(term, names), values)

    def value(self, tree: ast.expr) -> Term:
        match tree:
            case ast.Constant(value=float() | int()):
                return num(fmpq(*Fraction(tree.source).as_integer_ratio()))
            case ast.Name(id=name):
                known = name in self.declared or not atoms.constant(name)
                return (
                    var("lambda" if name == "λ" not in self.declared else name)
                    if known
                    else atoms.constant(name)
                )
            case ast.UnaryOp():
                return -self.value(tree.operand)
            case ast.BinOp(op=ast.MatMult(), left=ast.Call(args=[ast.Name(id=name), _])):
                return self.applied(self.value(tree.left), name, [tree.right])
            case ast.BinOp():
                way = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv"}
                method = getattr(self.value(tree.left), f"__{way.get(type(tree.op), 'pow')}__")
                return method(self.value(tree.right))
            case ast.Subscript(value=ast.Name(id=name), slice=ast.Tuple(elts=[a, b])):
                return self.matrices[name].entry(a.id, b.id)
            case ast.List():
                term = UNDEFINED
                for value, test in (row.elts for row in reversed(tree.elts)):
                    then = self.value(value)
                    for guard, signs in reversed(self.facts(test)):
                        then = terms.branch(guard, signs, then, term)
                    term = then
                return term
            case ast.Call(func=ast.Name(id=name)):
                return self.called(name, tree.args)
        raise Unread

    def called(self, name: str, args: list[ast.expr]) -> Term:
        if name == "D_":
            return self.slope(args[0].id, [each.id for each in args[1:]])
        if name == "P_":
            return self.slope(args[0].id, self.arguments(args[0].id)[:1] * args[1].value)
        if name == "det":
            whole = isinstance(args[0], ast.Name)
            matrix = self.matrices[(args[0] if whole else args[0].value).id]
            rows = matrix.rows if whole else [each.id for each in args[0].slice.elts]
            entries = tuple(tuple(matrix.entry(a, b) for b in rows) for a in rows)
            return determinant(entries, tuple(range(len(rows))))
        if name in self.meanings:
            return self.applied(var(name), name, args)
        return tidy(atoms.TEXT[name.lower()].build(*map(self.value, args)))

    def facts(self, tree: ast.expr) -> list[Fact]:
        if isinstance(tree, ast.BoolOp):
            return [fact for part in tree.values for fact in self.facts(part)]
        if isinstance(tree, ast.Constant):
            return []
        sides = pairwise(map(self.value, [tree.left, *tree.comparators]))
        links = zip(sides, tree.ops, strict=True)
        return [(a - b, RELATIONS[SIGNS[type(op)]]) for (a, b), op in links]

    # Points

    def signs(self, term: Term) -> frozenset[int]:
        term = self.expanded(term)
        place = Region({name: point(value) for name, value in self.place.items()})
        if not term.names <= place.names:
            raise Unread
        if any(
            not n.region.signs(n.term, 128) <= n.signs for _, n in conditions(Defined(term, place))
        ):
            raise Unread
        return place.signs(term, 128) or ANY

    def points(self) -> list[dict[str, fmpq]]:
        """A few at which the printed conditions hold. A printed bound replaces the one before."""
        facts = tuple((self.expanded(c.fact[0]), c.fact[1]) for c in self.scope)
        if facts not in self._points:
            names = {name for term, _ in facts for name in term.names} - self.domain.names
            region = self.domain.extended(dict.fromkeys(names, REALS))
            region = reduce(bounded, facts, region)
            region = region.interior(
                n for n, i in region.box.items() if INSIDE in facts and not i.is_point
            )
            unknown = self.has_arrays and names  # A letter for a sum has a range of its own.
            self._points[facts] = [] if unknown else list(self.drawn(region))
        return self._points[facts]

    def drawn(self, region: Region) -> Iterator[dict[str, fmpq]]:
        rng, left = random.Random(0), 6
        for attempt in range(40):
            self.place = {n: inside(i, rng, attempt) for n, i in region.box.items()}
            for term in (term for term, signs in region.facts if signs == ZERO):
                for name in sorted(term.names)[:1] if not term.branching else ():
                    root = substitute(var(name) - term / derivative(term, name), self.place)
                    self.place[name] = root.value if root.op == "num" else self.place[name]
            with suppress(Unread):
                within = all(i.has(self.place[n]) for n, i in region.box.items())
                if within and all(self.signs(t) <= signs for t, signs in region.facts):
                    yield self.place
                    if not (left := left - 1):
                        return

    # Sentences

    def check(self, text: str, tree: ast.Compare) -> None:
        outcome = "unchecked"
        for place in self.points():
            self.place = place
            for (a, b), op in zip(pairwise([tree.left, *tree.comparators]), tree.ops, strict=True):
                with suppress(*UNREAD):
                    left, right, signs = self.value(a), self.value(b), RELATIONS[SIGNS[type(op)]]
                    if "…" in text and signs == ZERO:  # At least three digits are shown.
                        left, right = (left - right) ** 2, left**2 / 2500
                        signs = RELATIONS["<="]
                    outcome = "checked"
                    if not self.signs(left - right) & signs:
                        self.found.faults.append(f"{text} is false at {self.place}")
                        return
        self.found.counts[outcome] += 1

    def introduce(self, role: str, text: str, tree: ast.expr | None, words: str) -> bool:
        """Take note of what the formula defines, and say whether that is all that it does."""
        head = re.match(rf"({NAME})(?:\(((?:{NAME}(?:, )?)+)\))?( = |$| [≥>∈≠] )", text)
        name = head[1].translate(PLAIN) if head else ""
        if not name or name in KNOWN or name in self.domain.names or name.lower() in atoms.TEXT:
            return False
        if name not in self.declared:
            if head[3] != " = " and not re.search(DECLARING + "|(for|and) $", role):
                return False
        elif not re.search(r"\b(let|take) $", role) or head[3] not in (" = ", ""):
            return False
        elif name in self.meanings:
            self.found.faults.append(f"{name} is defined again in {text}")
        self.declared |= {name, *(head[2] or "").split(", ")} if self.has_arrays else {name}
        gaps = [gap for gap in self.gaps[self._comparison :][:1] if not gap.indexed]
        if gaps and (side := re.search(r"be the (left|right) side", words)):
            self.meanings[name] = (), gaps[0] if side[1] == "left" else -gaps[0]
        if head[3] != " = " or not isinstance(tree, ast.Compare):
            return False
        with suppress(*UNREAD):
            equal = [t for t, op in zip(tree.comparators, tree.ops, strict=True) if is_equal(op)]
            meaning = self.value(equal[-1])
            own = head[2].translate(PLAIN).split(", ") if head[2] else ()
            self.meanings[name] = tuple(own), meaning
        return not tree.ops[1:]

    def remainder(self, equation: ast.expr | None, name: str) -> None:
        """A θ for which an equation holds, as in Taylor's theorem."""
        with suppress(*UNREAD):
            ((gap, _),) = self.facts(equation)
            gap = self.expanded(gap, self.variables(gap))
            self.meanings[name] = (), -substitute(gap, {name: 0}) / derivative(gap, name)

    def matrix(self, words: str, texts: list[str]) -> None:
        """The Hessians and Schur complements that a sentence brings in."""
        if found := re.search(r"Hessian \$(\d+) of \$(\d+)", words):
            letter, of = (texts[int(k)].translate(PLAIN) for k in found.groups())

            def entry(a: str, b: str) -> Term:
                return self.slope(of.lstrip("-"), (a, b)) * (-1) ** ("-" in of)

            self.declared.add(letter)
            self.matrices[letter] = self._last = self.matrices.get(letter) or Matrix(entry, [])
        if found := re.search(r"(?:complement|a matrix) \$(\d+)", words):
            pivot = re.search(
                rf"≠ ({NAME})$|^({NAME})$", texts[-1] if "≠" in texts[-1] else texts[0]
            )
            old, at = self._last.entry, (pivot[1] or pivot[2]).translate(PLAIN)
            self._last = Matrix(lambda a, b: old(a, b) - old(a, at) * old(b, at) / old(at, at), [])
            self.matrices[texts[int(found[1])].translate(PLAIN)] = self._last

    def sentence(self, parts: list[tuple[str, str]], tail: str, depth: int) -> None:
        """Each formula comes with the words before it."""
        texts = [text for _, text in parts]
        words = "".join(f"{before}${k}" for k, (before, _) in enumerate(parts)) + tail
        if found := re.search(r"comparison (\d+)", words):
            self._comparison = int(found[1]) - 1
        if "inside" in words.lower():
            self.scope.append(Condition(INSIDE, depth))
        self.matrix(words, texts)
        claims, role = [], ""
        if remainder := re.search(r"\$(\d+),? for some \$(\d+)", words):
            at, words = int(remainder[1]), ""
            self.declared.add(letter := re.search(NAME, texts[at + 1])[0].translate(PLAIN))
            parts = parts[:at] + [("where " if " = " in t else "so ", t) for t in texts[at + 1 :]]
        for before, text in parts:
            tree, goes_on = parsed(text), re.fullmatch(r",? and |, ", before)
            # After "for x > 0," comes what is claimed there.
            ended = before == ", " and re.search(r"\b(for|at|putting) $", role)
            role = role if goes_on and role and not ended else before.lower()
            if (bound := re.match(rf"\S+ [<≤] ({NAME}) [<≤]", text)) and re.search(SCOPE, role):
                self.declared.add(bound[1].translate(PLAIN))
            if self.introduce(role, text, tree, words) or not isinstance(tree, ast.Compare):
                continue
            if re.search(RANGING, role) and "continuous where" not in role:
                with suppress(*UNREAD):
                    self.scope += [Condition(f, depth, "at " in role) for f in self.facts(tree)]
            else:
                claims.append((text, tree))
                role = ""
        if remainder:
            self.remainder(parsed(texts[at]), letter)
        self.require_declared(texts)
        for name in re.findall(rf"∂²{NAME}/∂({NAME})² |\[({NAME}), \2\] ", " ".join(texts[:1])):
            if self.matrices and (row := "".join(name).translate(PLAIN)) not in self._last.rows:
                self._last.rows.append(row)
        for text, tree in claims if not re.search(SUPPOSED, words.lower()) else ():
            if tree is claims[-1][1] and re.search("throughout|this gives", words):
                self.scope = [c for c in self.scope if not c.pinned]
            self.check(text, tree)

    def spaced(self, text: str) -> str:
        """Matrix notation with its symbols apart, and without the indices that it binds itself."""
        if not self.has_arrays:
            return text
        bound = re.findall(
            r"(?:Σ|Π|max|min)(?:([ᵢⱼₖₗₚᵣₛ])|\[(\w+))|for every (\w+)|\)\[(\w+) =", text
        )
        bound = {normalize("NFKC", "".join(each)) for each in bound}
        text = re.sub(
            r"Σ|Π|‖(_\S)?|𝟏|ℝ|\b(for every|tr\b|diag|times|λm(ax|in))|[λσ](?=\W|[ᵢⱼₖₗ₁ₙ])|ˣ",
            " ",
            text,
        )
        text = re.sub("[ᵢⱼₖₗₘₙₚᵣₛⁿᵐᵈᵏᵖ]", lambda c: f" {normalize('NFKC', c[0])} ", text)
        known = self.declared | bound | {"I"}

        def apart(name: re.Match[str]) -> str:
            whole = name[0].translate(PLAIN) in self.declared
            letters = [name[0]] if whole or not set(name[0].rstrip(LOWERED)) <= known else []
            return " ".join(letters) * (name[0] not in bound)

        return re.sub(NAME, apart, text)

    def require_declared(self, texts: Sequence[str]) -> None:
        """But for the arguments of a definition, and for indices."""
        heads = (re.match(rf"{NAME}\(([^()]*)\) = |((?:{NAME}, )+{NAME}) ≠", t) for t in texts)
        local = {name for head in heads if head for name in re.findall(NAME, head[1] or head[2])}
        for text in map(self.spaced, texts):
            for name in set(re.findall(NAME, text)) - KNOWN - local:
                if name.translate(PLAIN) not in self.declared and name.lower() not in atoms.TEXT:
                    self.found.faults.append(f"{name} is not defined in {text}")
                    self.declared.add(name.translate(PLAIN))

    def row(self, cells: Sequence[Sequence[str | Maths]], header: str, depth: int) -> None:
        """A part of the range, and a bound on the formula that heads the table."""
        if any("but for" in span for span in cells[0] if isinstance(span, str)):
            return
        before = self.scope
        ranges = [span.printed.text for span in cells[0] if isinstance(span, Maths)]
        bound = next(span.printed.text for span in cells[-1] if isinstance(span, Maths))
        with suppress(*UNREAD):
            facts = [fact for text in ranges for fact in self.facts(parsed(text))]
            self.scope = [*before, *(Condition(fact, depth) for fact in facts)]
            self.sentence([("", f"{header} {bound}")], "", depth)
        self.scope = before

    def read(self, lines: Sequence[Line], *, supposed: bool = False) -> None:
        header = ""
        for line in lines:
            self.scope = [c for c in self.scope if c.depth <= line.depth - (line.kind == "item")]
            if line.kind == "row":
                if header:
                    self.row(line.cells, header, line.depth)
                header = (
                    header or next(s for s in line.cells[-1] if isinstance(s, Maths)).printed.text
                )
                continue
            header = ""
            for parts, tail in sentences(line.cells[0]):
                self.sentence(parts, tail + " would" * supposed, line.depth)
        self.scope = []


def sentences(spans: Sequence[str | Maths]) -> Iterator[tuple[list[tuple[str, str]], str]]:
    """Each one's formulas, with the words before them, and the words after the last."""
    parts, before = [], ""
    for span in (*spans, ". "):
        if isinstance(span, Maths):
            parts.append((before, span.printed.text))
        *ended, before = re.split(
            r"\.(?: |$)", before + span if isinstance(span, str) else span.stop
        )
        for tail in ended:
            yield parts, tail
            parts = []


UNREAD = (
    Unread,
    KeyError,
    AttributeError,
    TypeError,
    ValueError,
    ZeroDivisionError,
    InputError,
    InvalidCertificate,
    TooLarge,
)


def is_equal(op: ast.cmpop) -> bool:
    return isinstance(op, ast.Eq)


def parsed(text: str) -> ast.expr | None:
    try:
        tree = ast.parse(source := as_python(text), mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return None
    for each in ast.walk(tree):
        if isinstance(each, ast.Constant):
            each.source = source.encode()[each.col_offset : each.end_col_offset].decode()
    return tree


def entries(domain: Region) -> dict[str, Interval]:
    """The ranges of xᵢ, Aᵢⱼ and their like, which Python reads as xi and Aij."""
    if any(term.indexed for term, _ in domain.facts):
        return {}
    arrays = (s for s in domain.symbols if s.op == "array" and not s.value.structure)
    places = {1: ["i", "j"], 2: ["ij"]}
    return {s.value.name + p: s.value.range for s in arrays for p in places.get(s.axes, ())}


def bounded(region: Region, fact: Fact) -> Region:
    """The region with a fact. A bound on one variable takes the place of those on that side."""
    alone = Region(dict.fromkeys(region.box, REALS)).assume(*fact)
    if alone.facts or not fact[0].names:
        return region.with_facts([*region.facts, *alone.facts])
    (name,) = fact[0].names
    own, old = alone.box[name], region.box[name]
    low, high = (old if isinstance(own[k], Infinity) else own for k in (0, 1))
    box = Interval(low.low, high.high, low.low_open, high.high_open)

    def is_replaced(term: Term, signs: Signs) -> bool:
        if term.names != {name} or not is_affine(term, term.names):
            return False
        is_lower = (1 in signs) == (1 in Region({}).signs(derivative(term, name)))
        return (low if is_lower else high) is own

    kept = [each for each in region.facts if not is_replaced(*each)]
    return Region({**region.box, name: own if box.is_empty else box}, kept)


def inside(interval: Interval, rng: random.Random, attempt: int) -> fmpq:
    """At each end in turn, then close to each, and then anywhere."""
    low, high = interval[:2]
    shares = [fmpq(0), fmpq(1), fmpq(1, 10**5), 1 - fmpq(1, 10**5)]
    share = shares[attempt] if attempt < 4 else fmpq(rng.randint(1, 96), 97)
    width = fmpq(rng.choice([1, 3, 12]))
    if isinstance(low, Infinity):
        low = -width if isinstance(high, Infinity) else high - width
    return low + ((low + 2 * width if isinstance(high, Infinity) else high) - low) * share


def review(claim: Sequence[Line], proof: Sequence[Line], statement: Statement) -> Findings:
    """The statement gives only the names, the domain and the two sides of a comparison."""
    if not isinstance(statement, Shape | Holds | Satisfies | NeverConvex | Entails):
        return Findings()  # A computed answer, such as a conjugate, is argued in other words.
    if isinstance(statement, Entails):
        bound = (name for each in statement.assumptions for name in each.variables)
        domain = Region(dict.fromkeys([*statement.constants, *statement.functions, *bound], REALS))
    else:
        domain = statement.function.region
    referee = Referee(domain, [tidy(gap) for gap, _ in getattr(statement, "parts", ())])
    referee.declared |= set(statement.roles.slice if hasattr(statement, "roles") else ())
    referee.read(claim, supposed=True)
    referee.read(proof, supposed=isinstance(statement, Entails))
    return referee.found
