"""Theorems about the shape of a function."""

from __future__ import annotations

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.notation import as_typed
from axioms.coq.proofs.task import unsupported
from axioms.coq.script import Variable
from axioms.coq.terms import TWO, call, lowered, raised, replaced
from axioms.coq.theorems.propositions import Propositions, stand_in
from axioms.coq.theorems.segments import Segments
from axioms.coq.theorems.theorem import Domain, Subject, Theorem, conjunction
from axioms.coq.theorems.witnesses import Witness, conjunct, fixed_at
from axioms.kernel.checker import Checked, Derivation
from axioms.kernel.goals import ConvexRegion, Sign
from axioms.kernel.intervals import INFINITY, Interval
from axioms.kernel.logic import ForAll, negation, roles
from axioms.kernel.rules.moduli import has_modulus, some_modulus
from axioms.kernel.signs import POSITIVE
from axioms.kernel.statements import SHAPES, Shape
from axioms.kernel.terms import NOUGHT, ONE, Term, node, tidy, var

_MODULUS = "#m"


class _Shape:
    """A function's theorem, up to its claims about the shape."""

    def __init__(self, statement: Shape, checked: Checked) -> None:
        function, self.wanted = statement.function, SHAPES[statement.wanted]
        self.statement, self.basic = statement, self.wanted.basic
        moving = [name for name in function.variables if name in statement.moving]
        self.subject = subject = Subject(function, moving)
        subject.define()
        self.segments = Segments(subject, len(moving))
        self.region = next(
            (d for d in checked.derivations if isinstance(d.goal, ConvexRegion)), None
        )
        if function.cuts:
            self.segments.domain_is_convex(self.region)
        self.modulus = statement.modulus and as_typed(statement.modulus)
        subject.defined([self.modulus] if self.modulus else [])
        self.formula = lowered(subject.written)
        self.f = node("call", tuple(map(var, subject.names)), "f()")
        subject.notation.names["f()"] = "f"
        if self.wanted.has_modulus:
            self.basic = "convex"

    def _reduced(self, modulus: Term | None) -> list[Term]:
        """The terms, in the call f(…), that must have the basic shape."""
        if not modulus:
            term = call("log", self.f) if self.wanted.logarithmic else self.f
            return [term if self.wanted.sign > 0 else opposite(term)]
        squares = plus(*(raised(var(name), 2) for name in self.segments.moving))
        bowl = times(modulus, raised(TWO, -1), squares)
        if self.wanted.basic == "strongly-convex":
            return [minus(self.f, bowl)]
        return [plus(bowl, self.f), minus(bowl, self.f)]

    def _says(self, name: str, term: Term) -> str:
        function = f"(fun {self.subject.arguments} => {self.subject.notation.term(term)})"
        return f"{name} {'f' if term is self.f else function}"

    def _value(self, term: Term) -> Term:
        return lowered(replaced(term, {self.f: self.subject.written}))

    def _positive(self, term: Term, guide: Derivation | None) -> None:
        subject = self.subject
        claim = subject.everywhere(subject.notation.comparison(term, POSITIVE, NOUGHT))
        subject.domain.enter(script := subject.theorem.claim(claim, subject.names))
        script.write("refine (on_domain groups GT {} e H _).", value := self._value(term))
        subject.domain.task(script, Sign, value, POSITIVE).prove(guide)

    def prove(self, guides: list[Derivation]) -> None:
        subject, modulus = self.subject, self.modulus
        if self.wanted.logarithmic:
            self._positive(self.f, guides.pop(0))
        if self.wanted.has_modulus and not modulus:
            # The modulus that was found says more than that there is one.
            if guides[0].rule != "witness":
                raise unsupported(guides[0])
            ((modulus,),), guides = guides[0].arguments, guides[0].children
            guides = guides[-len(self._reduced(modulus)) :]
            if modulus.op != "num":
                subject.defined([modulus])
                self._positive(modulus, None)
        name, terms = self.segments.define(self.basic), self._reduced(modulus)
        share = len(guides) // len(terms)
        for index, term in enumerate(terms):
            script, own = (
                subject.theorem.claim(self._says(name, term), subject.names),
                guides[index * share :],
            )
            self.segments.prove(script, self.basic, self._value(term), own[:share], self.region)

    def refute(self, guide: Derivation) -> None:
        subject, terms = self.subject, self._reduced(self.modulus)
        name, positive = self.segments.define(self.basic), self.wanted.logarithmic
        options = [f"({subject.everywhere(f'f {subject.arguments} > 0')})"] * positive
        options += [self._says(name, term) for term in terms]
        script, index = subject.theorem.claim(f"~ ({conjunction(options)})", subject.names), 0
        if guide.rule == "choose":
            (index,), (guide,) = guide.arguments, guide.children
        witness = Witness.against(script, subject.domain, index, len(options))
        guide, rest = fixed_at(guide, subject.domain)
        if index < positive:
            witness.at_point(rest, self.formula, POSITIVE, NOUGHT, guide=guide)
        else:
            self.segments.refute(
                witness, self.basic, self._value(terms[index - positive]), guide, rest
            )

    def refute_every_modulus(self, guide: Derivation) -> None:
        """At one value of the parameters. If m worked, so would k or 1/k for some k ≥ 1."""
        subject, segments, notation = self.subject, self.segments, self.subject.notation
        guide, rest = fixed_at(guide, subject.domain)
        if guide.rule != "no_modulus":
            raise unsupported(guide)
        (k, index), name = guide.arguments, segments.define("convex", each=False)
        m = notation.names[_MODULUS] = notation.fresh("m")
        values = "".join(f" {notation.argument(rest[each])}" for each in segments.fixed)
        claims = [self._says(name, term) + values for term in self._reduced(var(_MODULUS))]
        claim = f"forall {m} : R, {m} > 0 ->\n     ~ ({conjunction(claims)})"
        script = subject.theorem.claim(claim, [*subject.names, k])
        smooth = self.wanted.basic == "smooth"
        term = self._reduced(var(k) if smooth else raised(var(k), -1))[index]
        script.write(f"intros m Pm All. pose proof {conjunct('All', index, len(claims))} as Given.")
        script.write("destruct (whole_range m Pm) as (k & H & Above & Below).")
        script.write("restate Given m {} G.", "k" if smooth else "(/ k)")
        ends = " ".join(f"{end}{n}" for end in "ab" for n, _ in enumerate(segments.moving))
        script.write(f"intros {ends} s Hp Hq Hs. specialize (Given {ends} s Hp Hq Hs).")
        for n, _ in enumerate(segments.moving):
            script.write(
                f"pose proof (spare _ s (a{n} - b{n}) {'Above' if smooth else 'Below'} Hs)."
            )
        script.write("clear All Hp Hq. cbv beta in Given. lra.")
        script.write("pose (e := set {} k (values [])).", Variable(k))
        given = Domain({k: Interval(ONE.value, INFINITY, False, True)})
        script.write("pose (groups := {} : list region).", given.groups)
        witness = Witness(script, subject.domain, given)
        segments.refute(witness, "convex", self._value(term), guide.children[0], rest, each=False)

    def lipschitz(self, holds: bool, guides: list[Derivation]) -> None:
        function = stand_in(self.subject, self.statement.function, self.statement.moving)
        parameters, domain = roles(function.region, function.moving)
        about = "lipschitz", function.formula.term, domain
        body = has_modulus(*about, tidy(self.modulus)) if self.modulus else some_modulus(*about)
        claim = ForAll(parameters, body) if self.segments.fixed else body
        Propositions(self.subject).claim(claim if holds else negation(claim), guides)


def shape(statement: Shape, checked: Checked) -> Theorem:
    theorem = _Shape(statement, checked)
    guides = list(checked.derivations[len(statement.premises()) :])
    if statement.wanted == "lipschitz":
        theorem.lipschitz(checked.holds, guides)
    elif checked.holds:
        theorem.prove(guides)
    elif theorem.wanted.has_modulus and not statement.modulus:
        theorem.refute_every_modulus(*guides)
    else:
        theorem.refute(*guides)
    return theorem.subject.theorem
