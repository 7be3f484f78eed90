"""What the phrases of a formula in LaTeX mean, as a syntax tree."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from axioms.syntax import tree
from axioms.syntax.latex import conditions
from axioms.syntax.latex.conditions import joined
from axioms.syntax.latex.dots import INDEX
from axioms.syntax.latex.functions import apply, power, reciprocal
from axioms.syntax.latex.parsing import (
    LETTER,
    ambiguous,
    bare,
    contents,
    fail,
    indices,
    is_comparison,
    items,
    letters,
    mark,
    opening,
    scripted,
    shown,
    walk,
)
from axioms.syntax.latex.products import Product
from axioms.syntax.latex.reader import Reader
from axioms.syntax.latex.survey import loose
from axioms.syntax.latex.tokens import Token, between
from axioms.syntax.tree import MOST_DIGITS, PAPER, TRUE, Along, Node

_NORMS = {
    **dict.fromkeys(["F", "Fro", "fro", "HS"], "fro"),
    **dict.fromkeys(["star", "nuc", "trace"], "nuc"),
}


class Phrases(Reader):
    def condition(self, part: Token) -> Node:
        parts = part.children
        match part.type:
            case "clause" | "conjunction":
                return joined(parts[1].value, [self.condition(each) for each in parts[::2]])
            case "negation":
                return Node("not", (self.condition(parts[1]),), None, part.span)
            case "relation":
                return conditions.relation(self, parts)
            case "group" | "bracket" if is_comparison(part) and opening(part) not in (
                "|",
                "‖",
                "<",
            ):
                return joined("and", conditions.each(self, conditions.listed(parts[1])))
        fail([part], "This is not a condition.", "Compare two values.")

    def indicator(self, clauses: Sequence[Token]) -> Node:
        holds = joined("and", conditions.each(self, clauses))
        return Node("piecewise", (tree.number(1), holds, tree.number(0), TRUE))

    def value(self, part: Token) -> Node:
        match (part := bare(part)).type:
            case "sum":
                return self._sum(part)
            case "product":
                return Product(self, part.children).read()
            case "clause" | "conjunction" | "negation" | "relation":
                advice = r"For 1 where it holds and 0 elsewhere, write \mathbb{1}\{...\}."
                fail([part], "A comparison stands where a value belongs.", advice)
        return Product(self, [part]).read()

    def _sum(self, part: Token) -> Node:
        terms, negative, summed = [], False, set[str]()
        for term in part.children:
            if term.type == "SIGN":
                negative ^= term.value == "-"
                continue
            if (
                escaped := summed.intersection(indices(term))
                & loose(part._replace(children=[term]))
                if summed
                else None
            ):
                advice = "Put brackets around all that is summed, or use another letter."
                fail([term], f"{min(escaped)} stands outside its sum.", advice)
            product = Product(self, term.children if term.type == "product" else [term])
            node = product.read()
            summed |= {*product.indices} - {*self.names.bound}
            terms.append((-node).at(term.span) if negative else node)
            negative = False
        return Node("add", tuple(terms), PAPER, part.span) if terms[1:] else terms[0]

    def only(self, phrase: Token) -> Node:
        if len(parts := contents(phrase) if opening(phrase) else items(phrase)) > 1:
            advice = "Write decimals with a point, as in 0.5."
            fail([phrase], "A comma stands outside the arguments of a function.", advice)
        return self.value(parts[0])

    def factor(self, base: Token, scripts: list[Token], *, followed: bool = False) -> Node:
        if base.type in LETTER:
            node, scripts = self._name(base, scripts)
        elif opening(base) == "‖":
            node, scripts = self._norm(base, scripts)
        elif base.value == "1" and (
            base.style or any(map(self.names.survey.may_transpose, scripts))
        ):
            lengths = [self.value(script.children[1]) for script in scripts if mark(script) == "_"]
            node, scripts = Node("ones", tuple(lengths)), [s for s in scripts if mark(s) != "_"]
        else:
            node = self._atom(base)
            if scripts and base.type == "group":
                self._refuse_unseen_braces(base, scripts)
        return self.raised(node if node.span else node.at(base.span), scripts, followed=followed)

    def _refuse_unseen_braces(self, base: Token, scripts: list[Token]) -> None:
        inner = bare(base)
        if inner.type in ("sum", "product") and scripted(inner.children[0])[0].type != "FUNCTION":
            inside, script = shown([inner]), shown(scripts)
            ambiguous([base, *scripts], f"({inside}){script}", inside + script)

    def _atom(self, part: Token) -> Node:
        parts = part.children
        match part.type:
            case "NUMBER":
                whole, _, decimals = part.value.partition(".")
                if len(whole + decimals) > MOST_DIGITS:
                    fail(
                        [part], "This number is too long.", f"The limit is {MOST_DIGITS:,} digits."
                    )
                return tree.number(fmpq(int(whole + decimals), 10 ** len(decimals)))
            case "CONSTANT":
                return Node("constant", (), part.value)
            case "bracket" if opening(part) == "<" and len(items(part)) == 2:
                return Node("inner", tuple(map(self.value, contents(part))))
            case "bracket" if opening(part) == "[" and is_comparison(part):
                return self.indicator(contents(part))
            case "bracket" if opening(part) == "|":
                return self._bars(part)
            case "bracket" if opening(part) == "<":
                fail([part], "An inner product has two arguments.", r"Write \langle x, y \rangle.")
            case "bracket" | "group":
                return self.only(part)
            case "over":
                return self._fraction(parts[2], parts[1], parts[3])
            case "fraction":
                return self._fraction(*parts)
            case "root" if len(parts) == 2:
                return apply("sqrt", self.value(parts[1]))
            case "root" if parts[1].value + parts[3].value == "[]":
                base, degree = self.value(parts[4]), self.value(parts[2])
                if degree.op != "number" or ((degree.value - 1) / 2).q != 1:
                    return power(base, reciprocal(degree))
                return apply("sign", base) * power(apply("abs", base), reciprocal(degree))
            case "cases":
                for early in (c for c in parts[1:-2:2] if c.children[-1].type == "OTHERWISE"):
                    fail([early], "This case hides those after it.", "Write it last.")
                return Node("piecewise", tuple(n for c in parts[1:-1:2] for n in self._case(c)))
            case "elided":
                self.names.bound.append(INDEX)
                body, low, high = map(self.value, parts)
                return tree.binder(part.value, self.names.bound.pop(), body, low, high)
            case "DOTS":
                fail([part], "Cannot read these dots.", r"Write the terms out, or \sum_{i=1}^{n}.")
        fail([part], "Cannot read this as a value.", "Look for a missing brace or operand.")

    def _bars(self, bracket: Token) -> Node:
        inside = self.only(bracket)
        parts = list(tree.nodes(inside)) if self.names.survey.has_arrays else []
        if all(n.op in ("name", "number", "add", "negative", "juxtapose") for n in parts):
            bold = [t for t in walk(bracket) if t.style == "bold" and t.value.islower()]
            if parts and bold and bracket.span.start not in self.names.survey.in_vectors:
                text = shown(contents(bracket))
                ambiguous([bracket], rf"\|{text}\| for the length", f"|({text})_i| for an entry")
        return Node("bars", (inside,))

    def _fraction(self, form: Token, top: Token, bottom: Token) -> Node:
        firsts = [next(t for t in walk(part) if t.value not in "{") for part in (top, bottom)]
        is_shaped = {t.value for t in firsts} == {"d"} and bare(bottom).type == "product"
        if is_shaped and not self.names.find("d"):
            advice = "Write its value, or give d a range."
            fail([top, bottom], "This looks like a derivative.", advice)
        above, below = self.value(top), self.value(bottom)
        if form.value == "binom":
            rest = apply("factorial", below) * apply("factorial", above - below)
            return apply("factorial", above) / rest
        return above * reciprocal(below)

    def _case(self, case: Token) -> tuple[Node, Node]:
        then, *_, when = case.children
        clauses = [] if when.type == "OTHERWISE" else conditions.listed(when)
        return self.value(then), joined("and", conditions.each(self, clauses))

    def _name(self, base: Token, scripts: list[Token]) -> tuple[Node, list[Token]]:
        spelling = self.names.spelling(base, scripts)
        if (name := spelling.name()) not in self.definitions or name in self.names.bound:
            return self.names.read(base, spelling, self.value), spelling.others
        if (key := (name, *self.names.bound)) not in self._defined:
            if (meaning := self.definitions[name]) is None:
                fail([base], f"{name} is defined by itself.", "Write it out.")
            self.definitions[name] = None
            self._defined[key], self.definitions[name] = self.value(meaning), meaning
        return self._defined[key], spelling.others

    def _norm(self, bracket: Token, scripts: list[Token]) -> tuple[Node, list[Token]]:
        inside = self.only(bracket)
        below = next((s for s in scripts if "_" in (mark(s), s.children[0].style)), None)
        others = [script for script in scripts if script is not below]
        if below is None:
            return Node("norm", (inside,), Along(PAPER)), others
        order, span = bare(below.children[-1]), between(bracket, below)
        if scripted(order)[0].value == "ell":  # As in \ell_1 and \ell^1.
            order = bare(order.children[-1].children[-1]) if len(order.children) == 2 else order
        word = order.value or "".join(letters(order)) * (order.type == "product")
        is_small = not any(name[0].isupper() for name in letters(bracket))
        is_dual = word == "star" and is_small and self.names.axes(contents(bracket)[0]) != 2
        if word in _NORMS and not is_dual and not self.names.find(word):
            return Node("norm", (inside,), Along(_NORMS[word]), span), others
        if word == "op":
            return tree.reduce("max", Node("singular_values", (inside,))).at(span), others
        names = [name for name in letters(order) if not self.names.find(name)]
        # A capital stands for a matrix or a space, and 0 counts entries.
        is_other = (
            any(name[0].isupper() or name[1:] for name in names)
            or word[1:] == "".join(names)[1:] != ""
        )
        is_other |= any(self.names.axes(part) for part in walk(order))
        if is_other or word in ("0", "star") or order.type in ("group", "MARK", "FUNCTION"):
            fail([below], "This is not a p-norm.", "Write its definition.")
        return Node("norm", (inside, self.value(order)), Along(PAPER), span), others

    def raised(self, node: Node, scripts: list[Token], *, followed: bool = False) -> Node:
        if sum(mark(script) == "^" for script in scripts) > 1:
            fail(scripts, "This is a double superscript.", "Group it with braces.")
        survey = self.names.survey
        for script in sorted(scripts, key=lambda script: mark(script) not in ("plus", "_")):
            span = node.span and node.span._replace(end=max(node.span.end, script.span.end))
            is_number = node.op in ("number", "constant")
            if (
                survey.doubts(script)
                and (followed or survey.may_transpose(script))
                and not is_number
            ) or (node.op == "constant" and followed and survey.may_transpose(script)):
                ambiguous([script], r"^\top for the transpose", "the power with another letter")
            match mark(script):
                case "^" | "transpose" if survey.may_transpose(script) and not is_number:
                    node = Node("transpose", (node,), PAPER)
                case "inverse transpose" if survey.may_transpose(script) and not is_number:
                    node = Node("transpose", (Node("inverse", (node,)),), PAPER)
                case "inverse transpose" if script.span.text[script.span.end - 2] == "T":
                    node = power(node, -tree.name("T"))
                case "^":
                    node = power(node, self.value(script.children[1]))
                case "plus":
                    node = apply("max", node, tree.number(0))
                case "!":
                    node = apply("factorial", node)
                case "_" if node.op not in ("bars", "name", "subscript", "number", "constant"):
                    places = self.names.places(bare(script.children[1]))
                    node = Node("index", (node, *map(self.value, places)), 1)
                case _:
                    fail([script], "Cannot read this script.", "Write its meaning.")
            node = node.at(span)
        return node
