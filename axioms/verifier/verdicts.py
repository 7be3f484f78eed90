"""Verdicts and reports: what a verification returns."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from axioms import printing
from axioms.errors import UnknownKey
from axioms.kernel.statements import Function, Shape
from axioms.output.phrases import listing
from axioms.output.saving import certificate, save_certificate
from axioms.output.wrapping import wrapped
from axioms.prover.outcomes import Outcome, Status
from axioms.prover.rounds import new_search
from axioms.verifier.shapes import with_concavity

if TYPE_CHECKING:  # What words a verdict is loaded only when one is read.
    from axioms.prose.explanations import Explanation


class Verdict:
    """Proved, refuted or unknown, and why. Test `status`: a verdict is neither true nor false."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    @property
    def status(self) -> Status:
        return self._outcome.status

    @property
    def statement(self) -> str:
        return printing.claim(self._outcome.statement)

    @property
    def trusted(self) -> tuple[str, ...]:
        """What the kernel relied on in checking this verdict."""
        return self._outcome.checked.trusted if self._outcome.checked else ()

    @property
    def explanation(self) -> str:
        """The reason, in the paper's terms."""
        return self._account.text

    @property
    def witness(self) -> dict[str, Any]:
        """What the explanation is made of, as SymPy objects: epsilon, g, points and so on."""
        from axioms.prose.accounts.exact import in_sympy

        return in_sympy(self._account.witness)

    def proof(self, format: str = "text") -> str:
        """The claim and its proof as "text", "markdown", or "latex" for amsmath and amssymb.

        An unknown verdict gives how far the search got.
        """
        from axioms.prose.proofs import proof

        return proof([self._shown], format)

    @cached_property
    def _shown(self) -> Outcome:
        """Whether a function that is not convex is concave matters only to one who reads why."""
        outcome, shape = self._outcome, self._outcome.statement
        if not isinstance(shape, Shape) or (shape.wanted, self.status) != ("convex", "refuted"):
            return outcome
        if outcome.beside:
            return outcome
        return with_concavity(outcome, shape.function, outcome.seconds, new_search(), shape.block)

    @cached_property
    def _account(self) -> Explanation:
        from axioms.prose.explanations import explain

        return explain(self._shown)

    @property
    def certificate(self) -> dict[str, Any]:
        """JSON that `check_certificate` and `axioms check` confirm without the prover."""
        return certificate([(self._outcome.statement, self._outcome.checked)])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate."""
        save_certificate(self.certificate, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Verdict, (self._outcome,)

    def __bool__(self) -> NoReturn:
        raise TypeError('A verdict may be unknown. Compare its status: verdict.status == "proved".')

    def __repr__(self) -> str:
        return wrapped(self.explanation, f"{self.status:9}")

    def _repr_html_(self) -> str:
        from axioms.verifier import display

        return display.verdict(self._shown, self._account)


class Report(Mapping[str, Verdict]):
    """The verdicts on one formula, by property. `notes` say what else the reader should know."""

    def __init__(
        self,
        function: Function,
        outcomes: Mapping[str, Outcome],
        notes: Iterable[str] = (),
    ) -> None:
        self.notes = tuple(notes)
        self._function, self._outcomes = function, dict(outcomes)
        self._verdicts = {name: Verdict(outcome) for name, outcome in outcomes.items()}

    @property
    def subject(self) -> str:
        """The formula and its domain."""
        return printing.subject(next(iter(self._outcomes.values())).statement)

    def __getitem__(self, name: str) -> Verdict:
        if name not in self._verdicts:
            choices = listing(self, most=30)
            raise UnknownKey(f"The report has no verdict {name!r:.40}. It has {choices}.")
        return self._verdicts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._verdicts)

    def __len__(self) -> int:
        return len(self._verdicts)

    def __bool__(self) -> NoReturn:
        raise TypeError('A report is neither true nor false. Compare report["p1"].status.')

    @property
    def certificate(self) -> dict[str, Any]:
        """JSON that `check_certificate` and `axioms check` confirm without the prover."""
        return certificate((o.statement, o.checked) for o in self._outcomes.values())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate."""
        save_certificate(self.certificate, path)

    def proof(self, format: str = "text") -> str:
        """Each claim and its proof, as `Verdict.proof` gives them, and then the notes."""
        from axioms.prose.proofs import proof

        return proof(self._outcomes.values(), format, self.notes)

    def __repr__(self) -> str:
        width = max(8, *(len(name) + 2 for name in self))
        rows = (wrapped(v.explanation, f"{name:{width}}{v.status:9}") for name, v in self.items())
        return "\n".join(
            [wrapped(self.subject), *rows, *(wrapped(n, "Note: ") for n in self.notes)]
        )

    def _repr_html_(self) -> str:
        from axioms.verifier import display

        return display.report({n: (v._outcome, v._account) for n, v in self.items()}, self.notes)
