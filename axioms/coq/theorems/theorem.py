"""A theorem's parts, a function's domain, and the claim that the formula is defined there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from axioms import printing
from axioms.coq.notation import Notation, as_typed, comment, conditions
from axioms.coq.proofs.task import Context, Task
from axioms.coq.script import MOST_LINES, TOO_LONG, Script
from axioms.coq.terms import Declined, Fact, bounds, lowered
from axioms.kernel.checker import Checked
from axioms.kernel.goals import About, Sign
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, Interval
from axioms.kernel.signs import Signs
from axioms.kernel.statements import Function
from axioms.kernel.terms import NOUGHT, Term
from axioms.output.wrapping import wrapped
from axioms.printing import domains

_DEFINED = ("domain", "convex", "convex_domain", "strictly_convex", "quasiconvex", "increasing")


@dataclass
class Theorem:
    """Definitions, and a conjunction of claims, each with its proof."""

    definitions: list[str] = field(default_factory=list)
    claims: list[tuple[str, Script]] = field(default_factory=list)

    def claim(self, text: str, names: Iterable[str]) -> Script:
        """Add a claim, whose proof goes into the script. The names are its variables, in order."""
        self.claims.append((text, script := Script(names)))
        return script

    def text(self, name: str, checked: Checked) -> str:
        if sum(len(script.lines) for _, script in self.claims) > MOST_LINES:
            raise Declined(TOO_LONG)
        terms: dict[str, str] = {}
        proof = []
        for number, (_, script) in enumerate(self.claims, start=1):
            proof += ["split."] * (number < len(self.claims))
            proof += ["{", *(f"  {line}" for line in script.text(terms)), "}"]
        libraries = sorted({library for _, script in self.claims for library in script.libraries})
        claims = [f"({text})" if self.claims[1:] else text for text, _ in self.claims]
        verdict = f"{'Proved' if checked.holds else 'Refuted'}: {printing.claim(checked.statement)}"
        lines = [
            wrapped(f"{comment(verdict)} *)", "(* "),
            "From Coq Require Import Reals.",
            "From CrowdAxioms Require Import Definitions.",
            f"From CrowdAxioms Require {' '.join(libraries)}.",
            "Open Scope R_scope.",
            "",
            *(f"{definition}\n" for definition in self.definitions),
            f"Theorem {name} :\n  " + " /\\\n  ".join(claims) + ".",
            "",
            "(* The rest is for Coq to read. *)",
            "Proof.",
            f"Import {' '.join(libraries)}.",
            "Open Scope R_scope.",
            *(f"Definition {term} := {body}." for body, term in terms.items()),
            *proof,
            "Qed.",
            "",
            f"Print Assumptions {name}.",
        ]
        return "\n".join(lines) + "\n"


def conjunction(parts: Sequence[str]) -> str:
    return " /\\ ".join(parts) or "True"


class Domain:
    """Ranges and conditions, as groups of facts that print one by one.

    The kernel's `box` has a rational end a little beyond each irrational one, which is among the
    cuts. `stated` is the box without such ends, since a theorem has only the user's hypotheses.
    """

    def __init__(
        self,
        box: Mapping[str, Interval],
        cuts: Iterable[tuple[Term, Signs]] = (),
        stated: Mapping[str, Interval] | None = None,
    ) -> None:
        self.box, self.stated, self.names = dict(box), dict(stated or box), list(box)
        self.cuts = [Fact(as_typed(term), signs) for term, signs in cuts]
        self.ranges = [facts for name in box if (facts := bounds(name, self.stated[name]))]
        self.groups = self.ranges + [[Fact(lowered(term), signs)] for term, signs, _ in self.cuts]

    def printed(self, notation: Notation) -> str:
        def chain(first: Fact, *rest: Fact) -> str:
            upper = (notation.fact(fact).removeprefix(notation.term(fact.term)) for fact in rest)
            return notation.fact(first) + "".join(upper)

        return conjunction(
            [*(chain(*facts) for facts in self.ranges), *map(notation.fact, self.cuts)]
        )

    def context(self, script: Script) -> Context:
        context = Context(script, dict(self.stated))
        for (fact,) in self.groups[len(self.ranges) :]:
            context.note(fact, context.assumed)
        return context

    def task(self, script: Script, kind: type[About], term: Term, *fields: object) -> Task:
        task = Task.of(self.context(script), kind, term, *fields)
        task.tidy_up()
        for name in (name for name in self.names if self.box[name] != self.stated[name]):
            for bound in bounds(name, self.box[name]):
                if bound not in bounds(name, self.stated[name]):
                    task.narrow(bound)
        return task

    def enter(self, script: Script, unbound: int = 0) -> None:
        """Take the variables, but for the first few, and the hypothesis H. Call the point e."""
        names = [f"v{number}" for number in range(unbound, len(self.names))]
        script.write(f"intros {' '.join([*names, 'H'])}.")
        script.write(f"pose (e := values [{'; '.join(['0'] * unbound + names)}]).")
        script.write("pose (groups := {} : list region).", self.groups)


def _stated(interval: Interval, low: domains.End, high: domains.End) -> Interval:
    """The interval, unbounded where a cut gives its end."""
    if low.cut:
        interval = interval._replace(low=MINUS_INFINITY, low_open=True)
    return interval._replace(high=INFINITY, high_open=True) if high.cut else interval


class Subject:
    """A function as a theorem states it: its formula, its domain, and that it is defined there."""

    def __init__(self, function: Function, variables: Sequence[str], symbol: str = "f") -> None:
        ranges = {**function.box, **function.parameters}
        self.names = [*variables, *(name for name in ranges if name not in variables)]
        self.notation = Notation(self.names, (symbol, *_DEFINED))
        box, exact = {name: ranges[name] for name in self.names}, domains.domain(function).ranges
        stated = {name: _stated(interval, *exact[name]) for name, interval in box.items()}
        self.domain = Domain(box, function.cuts, stated)
        self.written = as_typed(function.formula.written)
        self.symbol, self.theorem = symbol, Theorem()
        self.arguments = " ".join(self.notation.names[name] for name in self.names)
        self.binders = f" ({self.arguments} : R)" if self.names else ""
        domain = self.domain.printed(self.notation)
        self.theorem.definitions.append(f"Definition domain{self.binders} : Prop :=\n  {domain}.")

    def define(self) -> None:
        formula = self.notation.term(self.written)
        self.theorem.definitions.insert(
            0, f"Definition {self.symbol}{self.binders} : R :=\n  {formula}."
        )
        self.defined([self.written])

    def everywhere(self, claim: str, hypothesis: str = "") -> str:
        every = f"forall {self.arguments} : R, " if self.names else ""
        return f"{every}{hypothesis or f'domain {self.arguments}'.strip()} ->\n     {claim}"

    def defined(self, terms: Iterable[Term]) -> None:
        """Each condition of the domain is defined where those before it hold, and so are the terms
        where they all do."""
        cuts = [(cut.term, cut.signs) for cut in self.domain.cuts]
        for count, (cut, _) in enumerate(cuts):
            before = Domain(self.domain.box, cuts[:count], self.domain.stated)
            self._defined([cut], before, before.printed(self.notation))
        self._defined(terms, self.domain)

    def _defined(self, terms: Iterable[Term], domain: Domain, hypothesis: str = "") -> None:
        found = list(dict.fromkeys(each for term in terms for each in conditions(term)))
        if not found:
            return
        parts = []
        for guards, (term, signs, _) in found:
            text = self.notation.comparison(term, signs, NOUGHT)
            given = conjunction([self.notation.fact(guard) for guard in guards])
            parts.append(f"({given} -> {text})" if guards else text)
        script = self.theorem.claim(self.everywhere(conjunction(parts), hypothesis), self.names)
        domain.enter(script)
        for number, (guards, (term, signs, _)) in enumerate(found, start=1):
            if number < len(found):
                script.write("split.")
            facts = [Fact(lowered(guard.term), guard.signs) for guard in guards]
            script.write(
                "refine (guarded {} groups {} {} e H _)."
                if guards
                else "refine (on_domain groups {1} {2} e H _).",
                facts,
                signs,
                lowered(term),
            )
            task = domain.task(script, Sign, lowered(term), signs)
            for fact in facts:
                task = task.assumed(fact)
            task.prove()
