"""The kernel's propositions as claims of a theorem, and their proofs.

They are made for a stand-in, whose formula and domain are the theorem's `f` and `domain`. So they
are printed with those names, and not with what the kernel made of the formula.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from axioms.atoms.written import minus, plus, times
from axioms.coq.notation import conditions
from axioms.coq.proofs.claims import far_out, near_zero
from axioms.coq.proofs.inequalities import evident_as
from axioms.coq.proofs.regions import include
from axioms.coq.proofs.signs import positive_side, shown
from axioms.coq.proofs.task import FOLLOWERS, Context, Task, unsupported
from axioms.coq.script import Variable
from axioms.coq.terms import Fact, bounds, lowered, placed, put, replaced
from axioms.coq.theorems.theorem import Subject
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Sequent, Sign
from axioms.kernel.intervals import REALS
from axioms.kernel.logic import And, Compare, Domain, Exists, ForAll, Or, Proposition
from axioms.kernel.signs import ANY, POSITIVE
from axioms.kernel.statements import Formula, Function
from axioms.kernel.terms import NOUGHT, ONE, Term, node, var, walk
from axioms.prover.witnesses.quantified import chosen

RULES = ("choose", "witness", "approach", "nearby")
_FORMULA, _DOMAIN = "#f", "#domain"
_SPELLED = {"#ε": "eps"}


def stand_in(subject: Subject, function: Function, moving: frozenset[str]) -> Function:
    """The function with calls in place of its formula and of all that restricts what moves."""
    arguments = tuple(map(var, subject.names))
    cuts = [cut[:2] for cut in subject.domain.cuts if not cut.term.names & moving]
    cuts.append((node("call", arguments, _DOMAIN), POSITIVE))
    return Function(
        Formula(node("call", arguments, _FORMULA)),
        {name: REALS for name in subject.names if name in moving},
        {name: i for name, i in subject.domain.stated.items() if name not in moving},
        tuple(Formula(node("if", (term, ONE, NOUGHT), signs)) for term, signs in cuts),
    )


def defined(given: Domain, terms: Sequence[Term]) -> list[Proposition]:
    """That each divisor, logarithm and root in these terms has its argument in its domain."""
    found = dict.fromkeys(each for term in terms for each in conditions(term))
    return [
        ForAll(
            replace(given, conditions=(*given.conditions, *(guard[:2] for guard in guards))),
            Compare(*fact[:2]),
        )
        for guards, fact in found
    ]


def _is_domain(part: Compare) -> bool:
    return part.term.op == "call" and part.term.value == _DOMAIN


def _sides(term: Term) -> tuple[Term, Term]:
    """a and b, so that the term is a − b and neither has a minus sign."""
    addends = term.args if term.op == "add" else (term,)
    taken = [t for t in addends if t.op in ("num", "mul") and _lead(t).value < 0]
    return plus(*(t for t in addends if t not in taken)), plus(*(-t for t in taken))


def _lead(term: Term) -> Term:
    return next((t for t in (term, *term.args[:1]) if t.op == "num"), ONE)


def _names(domain: Domain) -> list[str]:
    return [name for name, _ in domain.ranges if not name.endswith("()")]


def _restrictions(domain: Domain) -> list[Compare]:
    ends = (end for name, interval in domain.ranges for end in bounds(name, interval))
    return [
        *(Compare(term - level, signs) for term, signs, level in ends),
        *(Compare(*condition) for condition in domain.conditions),
    ]


def _parts(claim: Proposition) -> list[Proposition]:
    """What a conjunction says, however it is bracketed."""
    return [p for part in claim.parts for p in _parts(part)] if isinstance(claim, And) else [claim]


def _goals(claim: Proposition) -> int:
    """How many of the kernel's last goals are for this claim. Being in the domain takes none."""
    match claim:
        case And(parts):
            return sum(map(_goals, parts))
        case ForAll(_, body):
            return _goals(body)
    return int(not (isinstance(claim, Compare) and _is_domain(claim)))


class Propositions:
    """Adds claims to a subject's theorem."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.notation = subject, subject.notation
        self.notation.names.update({_FORMULA: subject.symbol, _DOMAIN: "domain"})

    def claim(self, claim: Proposition, guides: Sequence[Derivation] = ()) -> None:
        script = self.subject.theorem.claim(self._text(claim), self.subject.names)
        script.apply("outright")
        _Claim(Context(script, {}), self.subject, {}).establish(claim, guides)

    def _text(self, claim: Proposition, inside: bool = False) -> str:
        """`inside` a connective, all but a comparison is bracketed."""
        notation = self.notation
        match claim:
            case Compare(term, signs) if _is_domain(claim):
                return "~ " * (signs != POSITIVE) + notation.term(term)
            case Compare(term, signs):
                left, right = _sides(term)
                return notation.comparison(left, signs, right)
            case And() if len(parts := _parts(claim)) < 2:
                return self._text(parts[0], inside) if parts else "True"
            case And():
                text = " /\\\n      ".join(self._text(part, True) for part in _parts(claim))
            case Or(options):
                text = " \\/\n      ".join(self._text(part, True) for part in options)
            case ForAll(domain, body) | Exists(domain, body):
                for name in (name for name in _names(domain) if name not in notation.names):
                    notation.names[name] = notation.fresh(_SPELLED.get(name, name.strip("#′")))
                every, names = isinstance(claim, ForAll), map(notation.names.get, _names(domain))
                binder = f"{'forall' if every else 'exists'} {' '.join(map(str, names))} : R, "
                texts = [*map(self._text, _restrictions(domain)), self._text(body, not every)]
                if len(texts) == 1 and not _names(domain):
                    return self._text(body, inside)
                text = binder * bool(_names(domain)) + (" -> " if every else " /\\ ").join(texts)
        return f"({text})" if inside else text


class _Claim(Task):
    """A goal that is a proposition. `values` are the witnesses that were chosen on the way."""

    pending: Or | Exists

    def __init__(self, context: Context, subject: Subject, values: dict[str, Term]) -> None:
        super().__init__(context.copy(), Task.of(context, Sign, NOUGHT, ANY).goal, NOUGHT)
        self.subject, self.values = subject, values

    def alike(self, term: Term | None = None, on: Context | None = None) -> _Claim:
        task = _Claim(on or self.context, self.subject, dict(self.values))
        if hasattr(self, "pending"):
            task.pending = self.pending
        return task

    def _value(self, term: Term) -> Term:
        """The term that unfolds to what is printed."""
        formula, names = lowered(self.subject.written), self.subject.names
        calls = {sub: var(f"#f{k}") for k, sub in enumerate(walk(term)) if sub.op == "call"}
        values = {
            name.value: put(formula, dict(zip(names, map(placed, call.args), strict=True)))
            for call, name in calls.items()
        }
        return put(put(placed(replaced(term, calls)), values), self.values)

    def _there(self, call: Term) -> tuple[list[Term], list[Fact]]:
        """A point's coordinates, and the facts that put it in the domain."""
        point = list(map(self._value, call.args))
        place = dict(zip(self.subject.names, point, strict=True))
        facts = (fact for group in self.subject.domain.groups for fact in group)
        return point, [Fact(put(term, place), signs, level) for term, signs, level in facts]

    def _supposing(self, given: Compare) -> _Claim:
        if _is_domain(given):
            point, facts = self._there(given.term)
            self.script.write(
                "refine (on_the_domain _ _ {} {} _ _).", point, self.subject.domain.groups
            )
        else:
            facts = [Fact(minus(*map(self._value, _sides(given.term))), given.signs)]
            self.script.write("refine (supposing _ _ {} _ _).", *facts)
        task = self.assumed(*facts)
        assert isinstance(task, _Claim)
        return task

    def establish(self, claim: Proposition, guides: Sequence[Derivation]) -> None:
        script, guide = self.script, guides[-1] if guides else None
        match claim:
            case Compare(term, signs) if _is_domain(claim) and signs == POSITIVE:
                point, facts = self._there(term)
                script.write("refine (in_domain _ _ {} {} _).", point, self.subject.domain.groups)
                include(self.context, facts)
            case Compare(term, _) if _is_domain(claim):
                outside = self._supposing(claim)
                script.apply("vacuous")
                outside.sign(NOUGHT, POSITIVE)
            case Compare():
                self._compared(claim).prove(guide)
            case And():
                self._all(_parts(claim), guides)
            case ForAll(domain, body):
                task = self.alike()
                for name in _names(domain):
                    script.write(
                        "refine (for_all _ _ {} _ _ _). checked. intros ?.", Variable(name)
                    )
                    task.context.box[name] = REALS
                for given in _restrictions(domain):
                    task = task._supposing(given)
                task.establish(body, guides)
            case Or() | Exists():
                (task := self.alike()).pending = claim
                task.prove(guide)

    def _compared(self, claim: Compare) -> Task:
        left, right = map(self._value, _sides(claim.term))
        self.script.write("refine (comparison _ _ {} {} {} _).", claim.signs, left, right)
        return self.sub(Sign, minus(left, right), claim.signs)

    def _all(self, parts: list[Proposition], guides: Sequence[Derivation]) -> None:
        if not parts:
            self.script.apply("truth")
        for number, part in enumerate(parts, start=1):
            if number < len(parts):
                self.script.apply("conjunction")
            later = sum(map(_goals, parts[number:]))
            self.establish(part, guides[: len(guides) - later] if _goals(part) else ())

    def prove(self, guide: Derivation | None = None) -> None:
        """Prove the "or", or the "exists", that is pending."""
        assert guide
        claim, goal = self.pending, guide.goal
        theirs = goal.proposition if isinstance(goal, Sequent) else None
        if isinstance(claim, Or) and not isinstance(theirs, Or):
            self._choose(claim, len(claim.parts) - 1, [guide])
            return
        self.adopt(goal.region)
        if guide.rule in ("cases", "empty"):
            FOLLOWERS[guide.rule](self, guide.children, *guide.arguments)
        elif guide.rule not in RULES:
            raise unsupported(guide)
        elif isinstance(claim, Or):
            # The kernel's first options are the several ways to lie outside the domain.
            assert isinstance(theirs, Or)
            index = max(0, guide.arguments[0] + len(claim.parts) - len(theirs.parts))
            self._choose(claim, index, guide.children)
        else:
            self._exhibit(claim, guide)

    def _choose(self, claim: Or, index: int, guides: Sequence[Derivation]) -> None:
        for lemma in ["later_option"] * index + ["first_option"] * (index + 1 < len(claim.parts)):
            self.script.apply(lemma)
        self.establish(claim.parts[index], guides)

    def _exhibit(self, claim: Exists, guide: Derivation) -> None:
        """A witness, or one on a path, at which some form is then known to be positive."""
        assert isinstance(guide.goal, Sequent)
        guides, form = guide.children, None
        if guide.rule == "witness":
            (point,) = guide.arguments
        elif guide.rule == "approach":
            name, point, _, form = guide.arguments
            far_out(self, name, form := placed(form), guides[-1])
            form = plus(times(shown(self, guides[-4]), form), shown(self, guides[-3]))
        else:
            name, point, form, order = guide.arguments
            near_zero(self, name, [(form := placed(form), guides[-order - 1 :])])
            form = plus(form, shown(self, guides[-order - 2]))
        values = chosen(guide.goal, point)
        for name in _names(claim.domain):
            self.values[name] = placed(values[name])
            self.script.write("refine (for_example _ _ {} _ _).", self.values[name])
        for restriction in _restrictions(claim.domain):
            self.script.apply("conjunction")
            self.establish(restriction, ())
        if form is None:
            self.establish(claim.body, guides)
        else:
            assert isinstance(claim.body, Compare)
            positive_side(leaf := self._compared(claim.body))
            evident_as(leaf, form)
