"""From a claim to its row. "Proved" and "refuted" come from the kernel's verdicts alone."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from axioms.catalog.sources import Source
from axioms.errors import InputError
from proofs.claim import Claim, Counterexample, Deferred, Experiment
from proofs.parts import Check, check_part

if TYPE_CHECKING:
    from proofs.claim import Part

Status = Literal["proved", "refuted", "unknown", "measured"]


@dataclass(frozen=True)
class Row:
    """A claim and its verdict. `ok` says that this is the verdict that the ledger expects.

    `source` is the place in the work, `says` the claim, and `reason` its note with the witness or
    the figures. `correction` says whether it departs from the source. `to_dict()` adds `checks`:
    each `statement` put to the kernel, with its `status`, `explanation` and what was `trusted`.
    """

    source: Source
    module: str
    says: str
    status: Status
    expected: Status
    ok: bool
    reason: str
    correction: bool
    _checks: tuple[Check, ...] = field(default=(), repr=False, compare=False)
    _headline: bool = field(default=False, repr=False, compare=False)

    def proof(self, format: str = "text") -> str:
        """Each statement that was put to the kernel, with its proof. An experiment has none."""
        from axioms.prose.proofs import proof

        return proof([check.verdict._outcome for check in self._checks], format)

    def to_dict(self) -> dict[str, Any]:
        """The row as `--json` prints it, with each statement that was put to the kernel."""
        return {
            "source": str(self.source),
            "says": self.says,
            "status": self.status,
            "ok": self.ok,
            "expected": self.expected,
            "reason": self.reason,
            "correction": self.correction,
            "module": self.module,
            "checks": [check.to_dict() for check in self._checks],
        }


def row_of(claim: Claim, module: str = "") -> Row:
    """Check a claim. One that cannot be read is unknown, and the rest of the ledger still runs."""
    status: Status
    checks: tuple[Check, ...] = ()
    borne_out = True
    try:
        if isinstance(claim.statement, Experiment):
            measured = claim.statement.run()
            status, borne_out, details = "measured", bool(measured.ok), [measured.figures]
        else:
            parts, figures = _parts(claim)
            checks = tuple(map(check_part, parts))
            status, details = _judged(claim, checks)
            details.insert(0, figures)
    except InputError as error:
        status, details = "unknown", [str(error)]
    reason = " ".join(filter(None, [claim.note, *details]))
    ok = borne_out and status == claim.expect
    return Row(
        claim.source,
        module,
        claim.says,
        status,
        claim.expect,
        ok,
        reason,
        claim.correction,
        checks,
        claim.headline,
    )


def _parts(claim: Claim) -> tuple[tuple["Part", ...], str]:
    statement = claim.statement
    assert not isinstance(statement, Experiment)
    if isinstance(statement, Deferred):
        finding = statement.find()
        return finding.parts, finding.figures
    if isinstance(statement, Counterexample):
        return statement.parts, ""
    return statement if isinstance(statement, tuple) else (statement,), ""


def _judged(claim: Claim, checks: tuple[Check, ...]) -> tuple[Status, list[str]]:
    """The claim's status, and what the reader is told beyond its note."""
    statuses = {check.status for check in checks}
    status: Status = statuses.pop() if len(statuses) == 1 else "unknown"
    needed = claim.expect
    if isinstance(claim.statement, Counterexample):
        status, needed = "refuted" if status == "proved" else "unknown", "proved"
    if status != claim.expect:
        failures = [
            f"The verdict is {check.verdict.status} on: {check.statement}. {check.summary}"
            for check in checks
            if check.status != needed
        ]
        return status, failures or ["No statement supports the expected verdict."]
    # A refutation shows its witness. A proof speaks for itself only where the claim has no note.
    return status, [c.summary for c in checks if needed == "refuted" or not claim.note]
