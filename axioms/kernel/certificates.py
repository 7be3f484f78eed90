"""Certificates: a function and the evidence for each of its verdicts, as versioned JSON."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axioms.errors import InputError, InvalidCertificate
from axioms.kernel import clock, evidence
from axioms.kernel.checker import Checked, check
from axioms.kernel.statements import Function, NeverConvex, Satisfies

FORMAT = 1
NEVER_CONVEX = "never-convex"
MOST_BYTES = 10_000_000
_HOLDS = {"proved": True, "refuted": False}


@dataclass(frozen=True)
class Confirmation:
    """What a certificate established: the function, and each property's status."""

    subject: str
    statuses: Mapping[str, str]
    trusted: Mapping[str, tuple[str, ...]]


def _header(function: Function) -> dict[str, Any]:
    header: dict[str, Any] = {"format": FORMAT, "formula": function.formula.text}
    for key, ranges in (("box", function.box), ("parameters", function.parameters)):
        if ranges:
            header[key] = {name: str(interval) for name, interval in ranges.items()}
    return header


def _seal(function: Function, name: str, status: str) -> str:
    """Ties evidence to one statement. Soundness does not rest on it: the steps are checked too."""
    text = json.dumps([_header(function) | {"format": 1}, name, status], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def certificate(function: Function, results: Mapping[str, Checked | None]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for name, checked in results.items():
        entries[name] = {"status": "unknown", "evidence": None}
        if checked is not None:
            status = "proved" if checked.holds else "refuted"
            sealed = {"for": _seal(function, name, status), **evidence.write(checked.steps)}
            entries[name] = {"status": status, "evidence": sealed}
    return {**_header(function), "results": entries}


def check_certificate(
    source: Mapping[str, Any] | str | os.PathLike[str], *, timeout: float = 60.0
) -> Confirmation:
    """Re-check a certificate, given as a path or as parsed JSON, without the prover.

    Raises `InvalidCertificate` if some evidence does not establish its verdict within `timeout`
    seconds, and `InputError` if this is no certificate.
    """
    seconds = clock.seconds(timeout)
    try:
        data = source if isinstance(source, Mapping) else _load(Path(source))
        return _confirm(data, seconds)
    except evidence.Malformed as error:
        advice = "Make it again with --certificate."
        raise InputError(f"The certificate is damaged: {error}. {advice}") from None


def _load(path: Path) -> Any:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} is past the limit of {MOST_BYTES:,} bytes for a certificate.")
    try:
        return json.loads(content, object_pairs_hook=_unique)
    except (ValueError, RecursionError) as error:
        raise evidence.Malformed(f"it is not JSON ({error!s:.100})") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise evidence.Malformed("a key is repeated")
    return dict(pairs)


def _confirm(data: Any, seconds: float) -> Confirmation:
    if not isinstance(data, Mapping) or type(data.get("format")) is not int:
        raise evidence.Malformed('it has no "format" number, as the output of --json has none')
    if data["format"] != FORMAT:
        raise InputError(
            f"The certificate has format {data['format']}, and this release reads format {FORMAT}. "
            "Upgrade crowd-axioms."
        )
    for key, kind in (("formula", str), ("box", Mapping), ("results", Mapping)):
        if not isinstance(data.get(key), kind) or not data[key]:
            raise evidence.Malformed(f'it has no "{key}"')
    if not isinstance(parameters := data.get("parameters", {}), Mapping):
        raise evidence.Malformed('its "parameters" are not ranges by name')
    function = Function.read(data["formula"], data["box"], parameters)
    statuses, trusted = {}, {}
    for name, entry in data["results"].items():
        if not isinstance(entry, Mapping) or entry.get("status") not in (*_HOLDS, "unknown"):
            raise evidence.Malformed(f"{name!r:.40} has no status")
        statuses[name] = entry["status"]
        try:
            with clock.limit(seconds):
                trusted[name] = _confirm_one(function, name, entry["status"], entry.get("evidence"))
        except clock.OutOfTime:
            message = f"{name} was not confirmed within {seconds:g} s. Allow a longer timeout."
            raise InvalidCertificate(message) from None
        except InvalidCertificate as error:
            raise InvalidCertificate(f"{name} is not {entry['status']}. {error}") from None
    return Confirmation(str(function), statuses, trusted)


def _confirm_one(function: Function, name: str, status: str, given: Any) -> tuple[str, ...]:
    if name not in ("convex", NEVER_CONVEX) and not function.is_objective:
        raise InvalidCertificate("The box is not the domain of an objective.")
    statement = NeverConvex(function) if name == NEVER_CONVEX else Satisfies(function, name)
    if status == "unknown" and not given:
        return ()
    if not isinstance(given, dict) or not given:
        raise InvalidCertificate("It has no evidence.")
    if given.get("for") != _seal(function, name, status) or status == "unknown":
        raise InvalidCertificate(
            "Its evidence was made for another formula, box, property or status."
        )
    return check(statement, _HOLDS[status], evidence.read(given)).trusted
