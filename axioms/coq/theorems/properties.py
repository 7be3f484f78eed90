"""The two axioms, P1 and P2: their claims in a theorem, their proofs and their refutations."""

from __future__ import annotations

from flint import fmpq

from axioms.atoms.written import minus, opposite, plus
from axioms.coq.notation import as_typed
from axioms.coq.proofs.signs import positive_side
from axioms.coq.proofs.task import Context, Task, unsupported
from axioms.coq.script import Variable
from axioms.coq.terms import Fact, bounds, constant, inner_point, lowered, put
from axioms.coq.theorems.theorem import Domain, Subject
from axioms.coq.theorems.witnesses import fixed_at
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import About, Continuous, Rising, Sign
from axioms.kernel.intervals import REALS, Interval, meet, point, with_signs
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Signs
from axioms.kernel.statements import Satisfies
from axioms.kernel.terms import HALF, NOUGHT, ONE, Term, num, tidy, var

X = var("x")
_DEFINITIONS = {"axiom1": "Axiom1", "axiom2": "Axiom2", "p3": "Axiom2", "p1": "P1", "p2": "P2"}


class Objective:
    """The claim that L(x, w) has a property for all its parameters, or not, and its proof."""

    def __init__(
        self, statement: Satisfies, subject: Subject, holds: bool, guide: Derivation
    ) -> None:
        loss, roles = statement.loss, statement.roles
        self.term, self.holds, self.guide = lowered(as_typed(loss.formula.written)), holds, guide
        self.abilities = meet(loss.box["w"], with_signs(NONNEGATIVE))
        self.below = self.abilities._replace(high_open=True)
        own = subject.names[2:]
        names = [roles.renaming.get(name, name) for name in own]
        self.parameters = Domain({"x": REALS, "w": REALS, **{n: loss.parameters[n] for n in names}})
        notation = subject.notation
        x, w, *rest = (notation.names[name] for name in subject.names)
        shifted = (
            plus(var(roles.ability), num(roles.spammer)) if roles.spammer else var(roles.ability)
        )
        loss_text = (
            f"(fun {x} {w} => L {x} {notation.argument(shifted)} {' '.join(rest)}".strip() + ")"
        )
        loss_text = loss_text if rest or roles.spammer else "L"
        abilities = self.below if statement.wanted == "p2" else self.abilities
        among = f"(fun {w} => {Domain({roles.ability: abilities}).printed(notation)}) "
        definition = _DEFINITIONS[statement.wanted]
        claim = f"{definition} {among * (definition != 'Axiom2')}{loss_text}"
        if rest:
            given = Domain({name: subject.domain.box[name] for name in own}).printed(notation)
            claim = f"forall {' '.join(rest)} : R, {given} ->\n     {claim}"
        self.script = subject.theorem.claim(claim if holds else f"~ ({claim})", ["x", "w", *names])
        self.context = Context(self.script, dict(self.parameters.box))

    def prove(self) -> None:
        """Either way the proof goes on with parameters e, which H says are in their `groups`."""
        guide, names = self.guide, self.parameters.names[2:]
        if not names:
            self.script.write("generalize I.")
        if self.holds or not names:
            self.parameters.enter(self.script, unbound=2)
        else:
            guide, place = fixed_at(guide, self.parameters)
            self._choose([tidy(place[name]) for name in names])
        self._follow(guide)

    def _choose(self, values: list[Term]) -> None:
        """Deny the claim at these values of the parameters."""
        script, names = self.script, self.parameters.names[2:]
        self.context.box.update((n, point(v.value)) for n, v in zip(names, values, strict=True))
        coordinates = "; eval {} (values [])" * len(names)
        script.write(f"pose (e := values [0; 0{coordinates}]).", *values)
        script.write("pose (groups := {} : list region).", Domain(self.context.box).groups)
        script.write("assert (H : described groups e) by ranges.")
        at = " (e {})" * len(names)
        script.write(f"intros G. refine (_ (G{at} _)); [clear G | ranges].", *map(Variable, names))

    def _follow(self, guide: Derivation) -> None:
        if guide.rule not in RULES:
            raise unsupported(guide)
        getattr(self, f"_{guide.rule}")(guide.children, *guide.arguments)

    def _on(self, abilities: Interval) -> Context:
        context = self.context.copy()
        context.box.update(x=Interval(fmpq(0), fmpq(1)), w=abilities)
        return context

    def _task(
        self,
        context: Context,
        kind: type[About],
        term: Term,
        *fields: object,
        given: tuple[Fact, ...] = (),
    ) -> Task:
        return Task.of(context, kind, term, *fields).assumed(*given)

    def _at(self, x: Term, w: Term) -> Term:
        return put(self.term, {"x": x, "w": w})

    def _falls_in_x(self, guides: list[Derivation]) -> None:
        whole = self._on(self.abilities)
        self.script.write("refine (falls_in_x {} {} e _ _ _). ranges.", whole.facts, self.term)
        self._task(whole, Rising, opposite(self.term), frozenset("x"), False).prove(guides[0])

    def _flat_at_zero(self, guides: list[Derivation]) -> None:
        whole = self._on(point(fmpq(0)))
        self.script.write(
            "refine (flat_at_zero {} {} e (fun w => w = 0) _ _). ranges.", whole.facts, self.term
        )
        gap = minus(self._at(X, NOUGHT), self._at(NOUGHT, NOUGHT))
        self._task(whole, Sign, gap, ZERO).prove(guides[0])

    def _epsilon(self, guides: list[Derivation], size: fmpq) -> None:
        whole, near = self._on(self.abilities), Interval(fmpq(0), size, True, True)
        self.script.write(
            "refine (epsilon {} {} {} {} e _ _ _ _ _). ranges. ranges.",
            size,
            1 - size,
            whole.facts,
            self.term,
        )
        corners = (near, POSITIVE), (Interval(1 - size, fmpq(1), True, True), NEGATIVE)
        for (answers, signs), guide in zip(corners, guides, strict=True):
            whole.box.update(x=answers, w=near)
            self._task(whole, Sign, minus(self.term, self._at(X, NOUGHT)), signs).prove(guide)

    def _threshold(self, guides: list[Derivation], g: Term) -> None:
        whole, g, moving = self._on(self.below), lowered(g), frozenset("w")
        self.script.write(
            "refine (threshold {} {} {} e _ _ _ _ _ _ _ _). ranges. checked.",
            g,
            whole.facts,
            self.term,
        )
        self._task(whole, Sign, minus(g, HALF), NONNEGATIVE).prove(guides[1])
        positive_side(below_one := self._task(whole, Sign, minus(g, ONE), NEGATIVE))
        below_one.prove(guides[2])
        self._task(whole, Rising, g, moving, False).prove(guides[3])
        for term, signs, guide in (
            (self.term, POSITIVE, guides[4]),
            (opposite(self.term), NEGATIVE, guides[5]),
        ):
            self._task(whole, Rising, term, moving, True, given=(Fact(minus(g, X), signs),)).prove(
                guide
            )

    def _proposition_2(self, guides: list[Derivation]) -> None:
        among = "(fun w => described {} (place 0 w e))"
        ranges = [bounds("w", self.below if self.holds else self.abilities)]
        small = num(inner_point(self.below))
        if self.holds:
            self.script.write(
                f"refine (proposition_2 _ {among} _ (eval {{}} e) _ _). ranges.", ranges, small
            )
        else:
            lemma = f"proposition_2 {among} _ _ (eval {{}} e)"
            self.script.write(
                f"intros P. apply ({lemma}) in P; [revert P | ranges].", ranges, small
            )
        self._follow(guides[0])

    def _changes(self, lemma: str, numbers: tuple[fmpq, ...], holes: int) -> None:
        self.script.write(
            f"refine ({lemma}{' (eval {} e)' * len(numbers)}{' _' * holes}). ranges.",
            *map(num, numbers),
        )

    def _compare(
        self, first: tuple[fmpq, fmpq], signs: Signs, second: tuple[fmpq, fmpq], guide: Derivation
    ) -> None:
        left, right = (self._at(*map(constant, place)) for place in (first, second))
        self.script.write("refine (compared_on groups {} {} {} e H _).", signs, left, right)
        self._task(self.context, Sign, minus(left, right), signs).prove(guide)

    def _rise(self, guides: list[Derivation], left: fmpq, right: fmpq, w: fmpq) -> None:
        self._changes("rise", (left, right, w), 4)
        self._compare((right, w), POSITIVE, (left, w), guides[0])

    def _tilt(self, guides: list[Derivation], left: fmpq, right: fmpq) -> None:
        self._changes("tilt", (left, right), 3)
        self._compare((right, fmpq(0)), NONZERO, (left, fmpq(0)), guides[0])

    def _pairs(
        self, guides: list[Derivation], no_rise: tuple[fmpq, ...], no_fall: tuple[fmpq, ...]
    ) -> None:
        used = list(
            zip(
                filter(None, (no_rise, no_fall)),
                [NONPOSITIVE] * bool(no_rise) + [NONNEGATIVE],
                guides,
                strict=False,
            )
        )
        lemma = "no_room"
        if no_rise and no_rise[0] < fmpq(1, 2):
            lemma, used = "no_rise", used[:1]
        elif no_fall and no_fall[0] == 1:
            lemma, used = "no_fall", used[-1:]
        self._changes(lemma, tuple(q for pair, _, _ in used for q in pair), 3 + len(used))
        for (x, first, second), signs, guide in used:
            self._compare((x, second), signs, (x, first), guide)

    def _curve(
        self, guides: list[Derivation], corner: bool, distance: Term, height: Term, length: fmpq
    ) -> None:
        distance, height = lowered(distance), lowered(height)
        top = self.abilities.high if isinstance(self.abilities.high, fmpq) else fmpq(1)
        self.script.write(
            "refine (curve {} {} {} {} (eval {} e) {} {} e _ _ _ _). ranges.",
            corner,
            distance,
            height,
            length,
            num(top),
            self.context.facts,
            self.term,
        )
        closed = self.context.copy()
        closed.box.update(x=Interval(fmpq(0), length, False, True))
        start, along = Fact(X, ZERO), Fact(X, POSITIVE)
        for term in (distance, height):
            self.script.write("apply Forall_cons; [split; [| split] |].")
            self._task(closed, Continuous, term, frozenset("x")).prove()
            self._task(closed, Sign, term, ZERO, given=(start,)).prove()
            self._task(closed, Sign, term, POSITIVE, given=(along,)).prove()
        self.script.apply("Forall_nil")
        x = minus(ONE, distance) if corner else distance
        gain = minus(self._at(x, height), self._at(x, NOUGHT))
        self._task(
            closed, Sign, gain, NONNEGATIVE if corner else NONPOSITIVE, given=(along,)
        ).prove(guides[-1])


RULES = (
    "falls_in_x",
    "flat_at_zero",
    "epsilon",
    "threshold",
    "proposition_2",
    "rise",
    "tilt",
    "pairs",
    "curve",
)
