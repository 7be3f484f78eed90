"""The basic shapes: their definitions in a theorem, their proofs and their refutations."""

from __future__ import annotations

from collections.abc import Sequence

from axioms.atoms.written import minus, plus, times
from axioms.coq.proofs.regions import convex_region
from axioms.coq.proofs.strictness import strictly_convex
from axioms.coq.proofs.task import unsupported
from axioms.coq.script import Script, Variable
from axioms.coq.terms import lowered, put
from axioms.coq.theorems.minors import short_chord
from axioms.coq.theorems.theorem import Subject
from axioms.coq.theorems.witnesses import Place, Witness, conjunct, coordinates
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Convex, NowhereAffine, Quasiconvex, Rising
from axioms.kernel.signs import NEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.terms import HALF, ONE, Term, node, num


class Segments:
    """Claims about the segments of a domain along which its first variables move."""

    def __init__(self, subject: Subject, moving: int) -> None:
        self.subject, self.domain, self.theorem = subject, subject.domain, subject.theorem
        self.moving, self.fixed = subject.names[:moving], subject.names[moving:]
        notation = subject.notation
        self.first, self.second = ([notation.fresh(f"{n}{k}") for n in self.moving] for k in "12")
        self.rest, self.t = [notation.names[name] for name in self.fixed], notation.fresh("t")
        self.g = notation.fresh("g")
        self.between = [
            f"((1 - {self.t}) * {a} + {self.t} * {b})"
            for a, b in zip(self.first, self.second, strict=True)
        ]

    def _at(self, function: str, point: list[str]) -> str:
        return " ".join([function, *point, *self.rest])

    def _chords(self, claim: str, weights: str = "0 <= {} <= 1", *, each: bool = True) -> str:
        ends = " -> ".join(self._at("domain", point) for point in (self.first, self.second))
        names = " ".join([*self.first, *self.second, *self.rest * each, self.t])
        return f"forall {names} : R,\n    {ends} -> {weights.format(self.t)} ->\n    {claim}"

    def define(self, basic: str, *, each: bool = True) -> str:
        """Add the definition of a basic shape, and return its name. Without `each` it is for one
        value of the parameters, which it takes as arguments."""
        g, t, name = self.g, self.t, basic.replace("-", "_")
        left, middle, right = (self._at(g, p) for p in (self.first, self.between, self.second))
        chord = f"(1 - {t}) * {left} + {t} * {right}"
        if basic == "increasing":
            parts = []
            for index, larger in enumerate(self.second):
                moved = [*self.first[:index], larger, *self.first[index + 1 :]]
                ends = " -> ".join(self._at("domain", point) for point in (self.first, moved))
                claim = f"{self.first[index]} <= {larger} -> {left} <= {self._at(g, moved)}"
                names = " ".join([*self.first, *self.rest, larger])
                parts.append(f"(forall {names} : R,\n    {ends} -> {claim})")
            body = " /\\\n  ".join(parts)
        elif basic == "strictly-convex":
            apart = " \\/ ".join(
                f"{a} <> {b}" for a, b in zip(self.first, self.second, strict=True)
            )
            body = self._chords(f"{apart} ->\n    {middle} < {chord}", "0 < {} < 1")
        else:
            bound = chord if basic == "convex" else f"Rmax ({left}) ({right})"
            body = self._chords(f"{middle} <= {bound}", each=each)
        kind = " -> ".join("R" * (len(self.subject.names) + 1))
        given = f" ({' '.join(self.rest)} : R)" if self.rest and not each else ""
        self.theorem.definitions.append(
            f"Definition {name} ({g} : {kind}){given} : Prop :=\n  {body}."
        )
        return name

    def _enter(self, script: Script, *more: str) -> None:
        """Take two points p and q of the domain and a weight s."""
        first, second = ([f"{k}{n}" for n, _ in enumerate(self.moving)] for k in "ab")
        rest = [f"c{n}" for n, _ in enumerate(self.fixed)]
        script.write(f"intros {' '.join([*first, *second, *rest, 's Hp Hq Hs', *more])}.")
        script.write(f"pose (p := values [{'; '.join(first + rest)}]).")
        script.write(f"pose (q := values [{'; '.join(second)}]).")

    def _convex_domain(self, script: Script, guide: Derivation | None) -> None:
        moving = [Variable(name) for name in self.moving]
        script.write(
            "pose (groups := {} : list region). pose (M := {}).", self.domain.groups, moving
        )
        script.write("assert (C : ConvexSet M (concat groups)).")
        convex_region(self.domain.context(script), frozenset(self.moving), guide)

    def domain_is_convex(self, guide: Derivation | None) -> None:
        body = self._chords(self._at("domain", self.between))
        self.theorem.definitions.append(f"Definition convex_domain : Prop :=\n  {body}.")
        script = self.theorem.claim("convex_domain", self.subject.names)
        self._convex_domain(script, guide)
        self._enter(script)
        script.write("exact (domain_convex M groups C p q s Hp Hq Hs).")

    def prove(
        self,
        script: Script,
        basic: str,
        term: Term,
        guides: Sequence[Derivation | None],
        region: Derivation | None,
    ) -> None:
        moving = frozenset(self.moving)
        self._convex_domain(script, region)
        if basic == "increasing":
            by_name = dict(zip(sorted(self.moving), guides, strict=True))
            names = [f"v{n}" for n, _ in enumerate(self.subject.names)]
            for name in self.moving:
                script.write(
                    "split. " * (name != self.moving[-1]) + f"intros {' '.join(names)} y Hp Hq L."
                )
                script.write(f"pose (e := values [{'; '.join(names)}]).")
                lemma = "increases M groups C {} {} e y eq_refl _ Hp Hq L"
                script.write(f"refine ({lemma}).", Variable(name), term)
                self.domain.task(script, Rising, term, frozenset({name}), False).prove(
                    by_name[name]
                )
            return
        if basic == "strictly-convex":
            self._enter(script, "Moved")
            lemma = "on_chord M groups C strictly_below {} p q s _ Hp Hq _ _ Hs"
            script.write(f"refine ({lemma}).", term)
            strictly_convex(self.domain.task(script, NowhereAffine, term, moving), *guides)
            options = (f"exists {n}%nat; exact (conj eq_refl Moved)" for n in range(len(moving)))
            script.write("lra.")
            script.write(f"each_of Moved; first [{' | '.join(options)}].")
            return
        self._enter(script)
        shape = "below_chord" if basic == "convex" else "below_ends"
        script.write(f"refine (on_chord M groups C {shape} {{}} p q s _ Hp Hq Hs).", term)
        kind = (
            (Convex, term, moving, bool(self.domain.cuts))
            if basic == "convex"
            else (Quasiconvex, term, moving)
        )
        self.domain.task(script, *kind).prove(guides[0])

    def refute(
        self,
        witness: Witness,
        basic: str,
        term: Term,
        guide: Derivation,
        rest: Place,
        *,
        each: bool = True,
    ) -> None:
        """The hypothesis G says that the term has the shape."""
        script, names = witness.script, self.subject.names
        if guide.rule == "drop":
            at, name, step = guide.arguments
            start = coordinates(self.moving, at, rest)
            end = {**start, name: plus(start[name], put(lowered(step), rest))}
            part = conjunct("G", self.moving.index(name), len(self.moving))
            holes = " (eval {} e)" * (len(names) + 1)
            values = [*(start[n] for n in names), end[name]]
            witness.denies(
                put(term, start), NONPOSITIVE, put(term, end), f"{part}{holes} _ _ _", *values
            ).prove()
            witness.member(start)
            witness.member(end)
            witness.compares(start[name], NONPOSITIVE, end[name])
            return
        if guide.rule not in ("chord", "negative_minor"):
            raise unsupported(guide)
        start = coordinates(self.moving, guide.arguments[0], rest)
        weight = num(guide.arguments[2]) if guide.rule == "chord" else HALF

        def mixed(first: Term, second: Term) -> Term:
            return plus(times(minus(ONE, weight), first), times(weight, second))

        def sides(end: Place) -> tuple[Term, Term]:
            """The term's value between the two points, and the bound on that."""
            between = {**start, **{name: mixed(start[name], end[name]) for name in self.moving}}
            left, middle, right = (put(term, place) for place in (start, between, end))
            return middle, node("max", (left, right)) if basic == "quasiconvex" else mixed(
                left, right
            )

        if guide.rule == "chord":
            end = coordinates(self.moving, guide.arguments[1], rest)
        else:
            end = short_chord(witness, start, guide, lambda end: minus(*sides(end)))
        middle, bound = sides(end)
        values = [
            *(p[n] for p in (start, end) for n in self.moving),
            *(start[n] for n in self.fixed * each),
            weight,
        ]
        strict = basic == "strictly-convex"
        fact = f"G{' (eval {} e)' * len(values)} _ _ _{' _' * strict}"
        task = witness.denies(middle, NEGATIVE if strict else NONPOSITIVE, bound, fact, *values)
        is_about_gap = guide.rule == "chord" and basic == "convex" and guide.children
        task.settle(guide.children[-1] if is_about_gap else None)
        witness.member(start)
        witness.member(end)
        script.write("ranges.")
        if strict:
            name = next(
                (n for n in self.moving if witness.differ(start[n], end[n])), self.moving[0]
            )
            index = self.moving.index(name)
            script.write("right. " * index + "left. " * (index + 1 < len(self.moving)) + "idtac.")
            witness.compares(start[name], NEGATIVE | POSITIVE, end[name])
