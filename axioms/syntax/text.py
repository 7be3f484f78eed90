"""Plain text, with or without the names of NumPy and its kin. It is parsed and never evaluated."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, NoReturn
from unicodedata import normalize

from flint import fmpq

from axioms.atoms import RESERVED, TEXT, constant
from axioms.errors import FormulaError
from axioms.syntax import dialects, library, tree
from axioms.syntax.floats import lift
from axioms.syntax.scopes import resolved
from axioms.syntax.spelling import CODE, USE, Source, plain_name
from axioms.syntax.tree import MOST_DEPTH, MOST_DIGITS, NOTHING, PAPER, Node, Span, refuse

_PIECEWISE = "Write Piecewise((value, condition), ..., (value, True))."
_NAMING = re.compile(r"\s*([^\W\d]\w*)\s*(\([\w\s,;]*\)\s*)?(:?)=(?!=)")  # A leading "L(x, w) =".
_HEADING = re.compile(
    r"\s*(?:(?:\w+\s*=\s*)?lambda\s([\w\s,]*):(?!=)|(?:def\s+\w+\(([\w\s,]*)\):\s*)?return\s)"
)
_FROM_ONE = re.compile(r"range\(1, ?(?:\w|\([\w.]+\))+ ?\+ ?1\)")
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_BINDERS = {"sum": "sum", "product": "prod", "prod": "prod", "max": "max", "min": "min"}
_OWN = {*TEXT, *_BINDERS, "piecewise", "eq", "ne", "and", "or"}
_VALUES = {"none": None, "true": True, "false": False, "inf": tree.INF, "oo": tree.INF}


def read(text: str, context: tree.Context) -> tree.Reading:
    reader = _Reader(text, context)
    root = reader.source.tree(reader.scales, claim=context.claim)
    if context.claim and isinstance(root, ast.Tuple):  # As in "x > 0, y > 0".
        if not all(isinstance(part, ast.Compare) for part in root.elts):
            reader.fail(root, "This comma has two readings.", "Write each condition in full.")
        root = ast.copy_location(ast.BoolOp(ast.And(), root.elts), root)
    arguments = tuple(map(plain_name, re.findall(r"\w+", reader.arguments)))
    return tree.Reading(reader.value(root, 0), from_zero=reader.from_zero, arguments=arguments)


class _Reader:
    def __init__(self, text: str, context: tree.Context) -> None:
        self.names, self.functions = set(context.names), context.functions
        self.bound: set[str] = set()
        self.arguments = ""
        self.source = Source(text, self._heading(text, context.claim))
        texts = ["", *(token.text for token in self.source.tokens), ""]
        around = list(zip(texts, texts[1:], texts[2:], strict=False))
        self.used = {n for b, n, a in around if n.isidentifier() and b != "." and a != "("}
        self.indices = {n for b, n, a in around if (b, a) in (("(", ","), ("for", "in"))}
        self.modules = {n for _, n, a in around if a == "." and n in dialects.MODULES} - self.names
        called = {n for _, n, a in around if a == "(" and n.lower() not in TEXT}
        self.has_arrays = "@" in texts or bool(called & library.FUNCTIONS.keys())
        words = {a for b, n, a in around if n == "." and b not in self.modules}
        words |= {n for _, n, a in around if a == "="}
        is_tensor = dialects.shows_tensor(words) or re.search(r"\bF\.\w+\((?!\))", text)
        self.flavour = "torch" if "torch" in self.modules else "tensor" if is_tensor else ""
        has_limits = re.search(r",\s*\(\s*[^\W\d]\w*\s*,[^,]+,", text)
        first = self.modules - {"F"} or re.search(r"\[\s*(0|-\s*\d+)\s*[\],]|,\s*0\s*\]", text)
        loops = texts.count("range") > len(_FROM_ONE.findall(text))
        pythonic = ":" in texts or loops or re.search(r",\s*0\s*,\s*len\(", text)
        self.from_zero = bool(pythonic or (first and not has_limits))

    def _heading(self, text: str, claim: bool) -> int:
        """A leading "f(x) =" only names what follows. In "exp(x) = y >= 0" it is a claim."""
        if found := _HEADING.match(text):
            self.arguments = found[1] or found[2] or ""
            self.names.update(re.findall(r"\w+", self.arguments))
            return found.end()
        if not (found := _NAMING.match(text)):
            return 0
        name = normalize("NFKC", found[1])
        is_function = name.lower() in _OWN or dialects.find(name, "")
        if claim and not found[3] and (is_function or not found[2]):
            return 0
        taken = {normalize("NFKC", each) for each in (*self.names, *self.functions)}
        if claim and (name in taken or is_function or constant(name)):
            advice = f"Write == for an equation, or leave out the name: {name} is taken."
            refuse("This is ambiguous.", Span(text, *found.span()), advice)
        self.arguments = found[2] or ""
        return found.end()

    def scales(self, name: str) -> bool:
        is_value = name in self.names or name in self.used or constant(name)
        is_function = name.lower() in _OWN or name in self.functions or dialects.find(name, "")
        return bool(is_value and not is_function and name != "Φ")

    def fail(self, at: ast.expr, problem: str, advice: str) -> NoReturn:
        refuse(problem, self.source.span(at), advice)

    def value(self, at: ast.expr, depth: int) -> Node:
        found = self.anything(at, depth)
        if isinstance(at, ast.Tuple):
            advice = "Write decimals with a point, as in 0.5."
            self.fail(at, "A comma stands outside the arguments of a function.", advice)
        if not isinstance(found, Node | list | bool):
            self.fail(at, CODE, USE)
        return found if isinstance(found, Node) else lift(found).at(self.source.span(at))

    def anything(self, at: ast.expr, depth: int) -> Any:
        """A node or, for a function's argument, perhaps a list, a tuple, a string or None."""
        if depth > MOST_DEPTH:
            self.fail(at, "The formula is nested too deeply.", f"The limit is {MOST_DEPTH} levels.")
        found = self._read(at, depth + 1)
        return found.at(self.source.span(at)) if isinstance(found, Node) else found

    def _read(self, at: ast.expr, depth: int) -> Any:
        def each(*parts: ast.expr) -> tuple[Node, ...]:
            return tuple([self.value(part, depth) for part in parts])

        match at:
            case ast.Constant(value=str() as quoted):
                return quoted
            case ast.Constant(value=int() | float()):
                return self._number(at)
            case ast.Name():
                return self._name(at)
            case ast.UnaryOp(op=ast.UAdd()):
                return self.value(at.operand, depth)
            case ast.UnaryOp():
                return Node("negative" if isinstance(at.op, ast.USub) else "not", each(at.operand))
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                first, links = self._chain(at, (ast.Add, ast.Sub))
                terms = ((self.value(k.right, depth), isinstance(k.op, ast.Sub)) for k in links)
                return Node("add", (*each(first), *[-u if minus else u for u, minus in terms]))
            case ast.BinOp(op=ast.Mult() | ast.Div() | ast.Mod() | ast.MatMult()):
                return self._product(at, depth)
            case ast.BinOp(op=ast.Pow()):
                if self._is_transpose(at):
                    self.fail(
                        at,
                        "This may be a power or a transpose.",
                        "Write x.T @ y, or give T a range.",
                    )
                base, exponent = each(at.left, at.right)
                if "**" in self._sign(at):
                    return base**exponent
                if self.source.python(at.right) == "- 1":
                    return Node("power", (base, exponent), PAPER)
                return Node("entrywise", (base,), None, self.source.span(at)) ** exponent
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr() as op):
                first, links = self._chain(at, (type(op),))
                parts = each(first, *(link.right for link in links))
                return Node("and" if isinstance(op, ast.BitAnd) else "or", parts)
            case ast.BoolOp():
                return Node("and" if isinstance(at.op, ast.And) else "or", each(*at.values))
            case ast.Compare() if all(type(op) in _RELATIONS for op in at.ops):
                for part in (at.left, *at.comparators):
                    if isinstance(part, ast.BinOp) and isinstance(part.op, ast.BitAnd | ast.BitOr):
                        advice = "Put each comparison in brackets: (x > 0) & (w < 1)."
                        self.fail(part, "& and | bind more tightly than a comparison.", advice)
                relations = tuple(_RELATIONS[type(op)] for op in at.ops)
                return Node("compare", each(at.left, *at.comparators), relations)
            case ast.IfExp():
                return Node("piecewise", (*each(at.body, at.test, at.orelse), tree.TRUE))
            case ast.List() | ast.Tuple():
                items = [self.anything(part, depth) for part in at.elts]
                return items if isinstance(at, ast.List) else tuple(items)
            case ast.Slice():
                return slice(*(p and self.value(p, depth) for p in (at.lower, at.upper, at.step)))
            case ast.Subscript(value=ast.Attribute(attr="shape", value=owner)):
                return self._applied(at, library.FUNCTIONS["size"], each(owner, at.slice), {})
            case ast.Subscript():
                given = self.anything(at.value, depth), self.anything(at.slice, depth)
                is_ordered = getattr(given[0], "op", "") in ("eigenvalues", "singular_values")
                is_numpys = is_ordered and isinstance(at.slice, ast.Constant)
                origin = 0 if self.from_zero or is_numpys else None
                return self._applied(at, library.entries, (*given, origin), {})
            case ast.Attribute() if self._flavour(at.value) is not None:
                if at.attr in library.CONSTANTS:
                    return library.CONSTANTS[at.attr]
                return at.attr if "float" in at.attr else self.fail(at, CODE, USE)
            case ast.Attribute(attr="_T"):
                return Node("transpose", each(at.value), PAPER)
            case ast.Attribute() if at.attr in library.PROPERTIES:
                return self._applied(
                    at, library.PROPERTIES[at.attr], [self.anything(at.value, depth)], {}
                )
            case ast.ListComp():
                return self._comprehension("table", at, depth)
            case ast.Call(func=ast.Name() | ast.Attribute()):
                return self._call(at, depth)
        self.fail(at, CODE, USE)

    def _sign(self, at: ast.BinOp) -> str:
        return self.source.text[self.source.span(at.left).end : self.source.span(at.right).start]

    def _chain(self, at: ast.expr, kinds: tuple[type, ...]) -> tuple[ast.expr, list[ast.BinOp]]:
        """The first operand, and the operations in order. A long chain is one level deep."""
        links = []
        while isinstance(at, ast.BinOp) and isinstance(at.op, kinds):
            links.append(at)
            at = at.left
        for link in links:
            listed = (isinstance(side, ast.List | ast.ListComp) for side in (link.left, link.right))
            if any(listed) and not isinstance(link.op, ast.MatMult):
                advice = "For a vector write np.array([...]), and to group use round brackets."
                self.fail(link, "Arithmetic on a list has two readings.", advice)
        return at, links[::-1]

    def _is_transpose(self, at: ast.expr) -> bool:
        is_power = (
            isinstance(at, ast.BinOp) and isinstance(at.op, ast.Pow) and "^" in self._sign(at)
        )
        return is_power and self.source.python(at.right) == "T" and "T" not in self.names  # type: ignore[attr-defined]

    def _factor(self, at: Any, depth: int) -> Node:
        if self._is_transpose(at):
            return Node("transpose", (self.value(at.left, depth),), PAPER, self.source.span(at))
        if (
            isinstance(at, ast.UnaryOp)
            and isinstance(at.op, ast.USub)
            and self._is_transpose(at.operand)
        ):
            return -self._factor(at.operand, depth)
        return self.value(at, depth)

    def _product(self, at: ast.expr, depth: int) -> Node:
        first, links = self._chain(at, (ast.Mult, ast.Div, ast.Mod, ast.MatMult))
        signed = any(isinstance(link.op, ast.Mult) for link in links)
        factor = (
            self.value
            if signed and all(not isinstance(k.op, ast.Mod) for k in links)
            else self._factor
        )
        factors = [factor(first, depth)]
        for before, link in zip([None, *links], links, strict=False):
            span, right = self.source.span(link), factor(link.right, depth)
            if isinstance(link.op, ast.Mod):
                self._refuse_two_readings(before, before.right if before else first, link)
                if before and before.col_offset != link.col_offset and factors[1:]:  # (a/b)x
                    factors = [Node("mul", tuple(factors))]
                left = factors.pop()
                run = left.args if left.op == "juxtapose" else (left,)
                factors.append(Node("juxtapose", (*run, right), None, span))
            elif isinstance(link.op, ast.MatMult):
                left = Node("mul", tuple(factors)) if factors[1:] else factors[0]
                factors = [(left @ right).at(span)]
            else:
                self._refuse_split_exponent(before.right if before else first, link)
                inverted = Node("reciprocal", (right,), None, span)
                factors.append(inverted if isinstance(link.op, ast.Div) else right)
        return Node("mul", tuple(factors)) if factors[1:] else factors[0]

    def _refuse_split_exponent(self, left: ast.expr, at: ast.BinOp) -> None:
        """Nobody writes x^1/2 for x/2."""
        while isinstance(left, ast.UnaryOp):
            left = left.operand
        if isinstance(left, ast.BinOp) and isinstance(at.op, ast.Div) and "^" in self._sign(left):
            rest = self.source.text[self.source.span(left.left).end : self.source.span(at).end]
            if re.search(r"\^\s*-?1/\w+$", rest):
                advice = "Write the exponent in brackets, as in x^(1/2)."
                self.fail(at, "This fraction may be the exponent.", advice)

    def _refuse_two_readings(self, before: ast.BinOp | None, left: ast.expr, at: ast.BinOp) -> None:
        """1/2x and e^2x are read in two ways, but x^2 y and x^2(1 − x) in one."""
        gap, right = self._sign(at), self.source.span(at.right)
        while isinstance(left, ast.UnaryOp):
            left = left.operand
        stem, mark, _ = (name := self.source.python(left)).partition("_")
        is_operator = stem in (*_BINDERS, "log", "norm") and mark and name not in self.names
        if (isinstance(left, ast.Name) and is_operator) or str(right).startswith("_"):
            advice = "Write LaTeX with its backslashes, or calls such as sum(x) and norm(x, 1)."
            self.fail(at, "Plain text has subscripts only on variables.", advice)
        if before and isinstance(before.op, ast.Div):
            if before.col_offset == at.col_offset:  # It has no brackets of its own.
                top, bottom = self.source.span(before.left), self.source.span(before.right)
                advice = f"Write ({top})/({bottom})*({right}), or ({top})/(({bottom})*({right}))."
                self.fail(at, "This product may be above the line or below it.", advice)
        elif isinstance(left, ast.BinOp) and isinstance(left.op, ast.Pow) and self._sign(left):
            base, exponent = self.source.span(left.left), self.source.span(left.right)
            is_clear = isinstance(left.right, ast.Constant) and gap and str(base).lower() != "e"
            closed = ")" in self.source.text[exponent.end : right.start]
            if not (is_clear or closed or self._is_transpose(left) or self._sign(left).isspace()):
                advice = f"Write {base}**({exponent})*({right}), or {base}**({exponent}*({right}))."
                self.fail(at, "This product may be inside the exponent or outside it.", advice)

    def _number(self, at: ast.expr) -> Node:
        text = self.source.python(at)
        if text.isdecimal():
            return tree.number(int(text))
        scale = text.lower().partition("e")[2]
        if scale and abs(int(scale)) > 2 * MOST_DIGITS:
            self.fail(at, "The number is too long.", f"The limit is {MOST_DIGITS:,} digits.")
        return tree.number(fmpq(*Fraction(text).as_integer_ratio()))

    def _name(self, at: ast.Name) -> Any:
        name = self.source.name(at.id)
        alike = [known for known in self.names if known.lower() == name.lower()]
        if name not in self.names:
            if number := constant(name):
                return tree.PI if number.op == "pi" else tree.E
            if name.lower() in _VALUES:
                return _VALUES[name.lower()]
            if name.lower() in RESERVED:
                self.fail(at, f"{name} is a function.", f"Write {name}(...) with brackets.")
            if len(alike) == 1 and alike[0] not in self.used and not self.has_arrays:
                name = alike[0]
        stem, _, place = name.rpartition("_")
        if stem and re.fullmatch("[0-9]{1,9}", place):
            return Node("subscript", (tree.name(stem), tree.number(int(place))), name)
        if stem and place in self.indices | {*"ijk"}:
            return Node("subscript", (tree.name(stem), tree.name(place)), name)
        return tree.name(name)

    def _flavour(self, at: ast.expr) -> str | None:
        """Whose module this is, if it is one."""
        if isinstance(at, ast.Attribute) and at.attr in dialects.MODULES:
            return self._flavour(at.value)
        return (
            dialects.MODULES[at.id]
            if isinstance(at, ast.Name) and at.id in self.modules - {"F"}
            else None
        )

    def _applied(self, at: ast.expr, meaning: Callable[..., Any], args: Any, options: Any) -> Any:
        try:
            return library.applied(meaning, args, options)
        except FormulaError as error:
            self.fail(at, "Cannot read this part.", str(error))

    def _call(self, at: ast.Call, depth: int) -> Any:
        function, args = at.func, list(at.args)
        name = self.source.name(getattr(function, "attr", None) or getattr(function, "id", ""))
        if len(args) == 1 and isinstance(args[0], ast.GeneratorExp) and name in _BINDERS:
            return self._comprehension(_BINDERS[name], args[0], depth)
        if isinstance(function, ast.Attribute):
            owner, flavour = function.value, self._flavour(function.value)
            family = getattr(owner, "attr", getattr(owner, "id", ""))
            if family == "F" and "F" in self.modules and args and name not in ("dot", "reshape"):
                flavour = "torch"
            if family in dialects.DISTRIBUTIONS and name in dialects.DISTRIBUTIONS[family]:
                meaning: Any = dialects.DISTRIBUTIONS[family][name]
            elif flavour is None:
                meaning = dialects.method(name, self.flavour) or self.fail(function, CODE, USE)
                args.insert(0, owner)
            else:
                meaning = dialects.find(name, flavour, family) or self._unknown(function, name)
        elif (own := self._own(at, name, depth)) is not None:
            return own
        else:
            meaning = dialects.find(name, "") or dialects.find(name.lower(), "")
            meaning = meaning or self._unknown(function, name)
        given = [self.anything(arg, depth) for arg in args]
        options = {str(option.arg): self.anything(option.value, depth) for option in at.keywords}
        return self._applied(at, meaning, given, options)

    def _unknown(self, at: ast.expr, name: str) -> NoReturn:
        known = [each.replace("phi", "Phi") for each in (*TEXT, *library.FUNCTIONS)]
        close = get_close_matches(name.lower(), known, 1)
        advice = f"Did you mean {close[0]}?" if close else "Write it with exp, log and powers."
        product = f" For a product, write {name}*(...)." if len(name) == 1 else ""
        self.fail(at, f"Unknown function {self.source.span(at)}.", advice + product)

    def _own(self, at: ast.Call, name: str, depth: int) -> Node | None:
        """A call of one of plain text's own functions."""
        lower, parts = "phi" if name == "Φ" else name.lower(), at.args

        def args() -> tuple[Node, ...]:
            return tuple([self.value(arg, depth) for arg in parts])

        if name in self.functions and parts:
            return Node("call", args(), name)
        if name in self.names or lower in self.names or (name in self.used and lower not in TEXT):
            advice = f"Write {name}*(...). For the function, rename the variable."
            self.fail(at, "A product needs its sign.", advice)
        if name == "phi":
            advice = "Write Phi for the distribution function, or exp(-u**2/2)/sqrt(2*pi)."
            self.fail(at.func, "phi may mean the normal density.", advice)
        if at.keywords:
            return None
        if lower in _BINDERS and parts[1:] and all(_is_limits(part) for part in parts[1:]):
            return self._binder(_BINDERS[lower], at, depth)
        if name == "_bars":
            return tree.apply("abs", *args())
        if name == "_norm":
            kind = (
                {"F": "fro", "nuc": "nuc"}.get(self.source.python(parts[-1])) if parts[1:] else None
            )
            return Node("norm", args()[: 1 if kind else 2], tree.Along(kind or PAPER))
        if lower == "piecewise":
            for piece in parts or [at]:
                if not isinstance(piece, ast.Tuple) or len(piece.elts) != 2:
                    problem = "A piece is a value and a condition in brackets."
                    self.fail(piece, problem if parts else "Piecewise has no pieces.", _PIECEWISE)
            parts = [part for piece in parts for part in getattr(piece, "elts", ())]
            return Node("piecewise", args())
        if name in ("And", "Or") and parts:
            return Node(lower, args())
        if name in ("Eq", "Ne") and len(parts) == 2:
            return Node("compare", args(), ("==" if name == "Eq" else "!=",))
        if lower in ("max", "min", "logsumexp", "sum") and len(parts) == 1:
            return self._over_its_index(lower, at, depth)
        if lower not in TEXT:
            return None
        if len(parts) not in TEXT[lower].arity:
            count = f"{TEXT[lower].arity[0]} arguments".replace("1 arguments", "one argument")
            advice = "Write decimals with a point, and a logarithm to base b as log(u)/log(b)."
            self.fail(
                at,
                f"{name} takes {count}.",
                "Only the principal branch is read." if lower == "lambertw" else advice,
            )
        first, *rest = args()
        if name in ("max", "min", "logsumexp") and self.source.python(parts[-1]) in (
            "0",
            "1",
            "- 1",
        ):
            first = Node("entrywise", (first,), None, self.source.span(at))  # Or is it an axis?
        return tree.apply(TEXT[lower].name, first, *rest)

    def _over_its_index(self, kind: str, at: ast.Call, depth: int) -> Node:
        """logsumexp(x[i]/t) runs over i, unless a sum binds that."""
        body = self.value(at.args[0], depth)
        places = (
            p for node in tree.nodes(resolved(body)) if node.op == "index" for p in node.args[1:]
        )
        free = {p.value for p in places if p.op == "name"} - self.bound - self.names - {"n"}
        if not free:
            return lift(library.FUNCTIONS[kind](body))
        body = tree.apply("exp", body) if kind == "logsumexp" else body
        for index in sorted(free):
            body = tree.binder(_BINDERS.get(kind, "sum"), index, body)
        return tree.apply("log", body) if kind == "logsumexp" else body

    def _within(self, indices: Collection[str], parts: list[ast.expr], depth: int) -> list[Node]:
        before = self.names, self.bound
        self.names, self.bound = self.names | {*indices}, self.bound | {*indices}
        found = [self.value(part, depth) for part in parts]
        self.names, self.bound = before
        return found

    def _binder(self, kind: str, at: Any, depth: int) -> Node:
        indices = [self.source.name(limits.elts[0].id) for limits in at.args[1:]]
        (body,) = self._within(indices, at.args[:1], depth)
        for k, limits in enumerate(at.args[1:]):
            ends = self._within(indices[k + 1 :], limits.elts[1:], depth)
            body = tree.binder(kind, indices[k], body, *ends).at(self.source.span(at))
        return body

    def _comprehension(self, kind: str, at: ast.ListComp | ast.GeneratorExp, depth: int) -> Node:
        indices = [self.source.name(self.source.python(loop.target)) for loop in at.generators]
        (body,) = self._within(indices, [at.elt], depth)
        for k, loop in reversed(list(enumerate(at.generators))):
            ends = getattr(loop.iter, "args", ())
            is_range = self.source.python(loop.iter).startswith("range (") and len(ends) in (1, 2)
            if not is_range or not indices[k].isidentifier() or (k and kind == "table"):
                self.fail(loop.iter, CODE, "A loop runs over range(n), or range(a, b).")
            low, high = [tree.number(0), *self._within(indices[:k], list(ends), depth)][-2:]
            guards = tuple(self._within(indices[: k + 1], loop.ifs, depth))
            guard = Node("and", guards) if guards else NOTHING
            body = tree.binder(kind, indices[k], body, low, high - 1, guard)
        return body


def _is_limits(at: ast.expr) -> bool:
    return isinstance(at, ast.Tuple) and len(at.elts) == 3 and isinstance(at.elts[0], ast.Name)
