"""Running Coq on exported theorems. The library is compiled once, into the user's cache."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from axioms.certificates import Source
from axioms.coq.exports import FLAGS, LIBRARY, Export, checks, library, required, theorems
from axioms.errors import InputError

INSTALL = "On Debian or Ubuntu, install the packages coq, libcoq-coquelicot and libcoq-interval."
_PROBE = "Locate Library Coquelicot.Coquelicot.\nLocate Library Interval.Tactic.\n"
# Coq's real numbers, classical logic, and the machine integers and floats that Interval uses.
# Rocq 9 has the axioms of the integers in modules of their own.
_STANDARD = re.compile(
    r"ClassicalDedekindReals\.sig_(forall|not)_dec|Classical_Prop\.classic"
    r"|FunctionalExtensionality\.functional_extensionality_dep"
    r"|(PrimInt63|[SU]int63(Axioms)?|PrimFloat|FloatAxioms)\.\w+"
)


def _compiler() -> list[str]:
    """The command that checks a file. Rocq 9 may come without the older name."""
    for name, *arguments in (("coqc",), ("rocq", "compile")):
        if program := shutil.which(name):
            return [program, *arguments]
    raise InputError(f"Coq is not installed: there is no coqc or rocq on the path. {INSTALL}")


def _coqc(
    file: Path, lemmas: Path, seconds: float | None = None
) -> subprocess.CompletedProcess[str]:
    command = [*_compiler(), *FLAGS, "-Q", str(lemmas), "CrowdAxioms", file.name]
    return subprocess.run(command, cwd=file.parent, capture_output=True, text=True, timeout=seconds)


def _complaint(run: subprocess.CompletedProcess[str]) -> str:
    text = " ".join(run.stderr.split()) or f"coqc ended with status {run.returncode}."
    return text if len(text) <= 300 else f"{text[:150]} … {text[-140:]}"


def installation() -> str:
    """What identifies this Coq and its libraries. Raises `InputError` if one is missing."""
    with tempfile.TemporaryDirectory() as folder:
        (probe := Path(folder, "Probe.v")).write_text(_PROBE, encoding="utf-8")
        run = _coqc(probe, Path(folder))
    if run.returncode:
        raise InputError(f"Coq lacks the Coquelicot or the Interval library. {INSTALL}")
    files = [_compiler()[0], *re.findall(r"bound to file\s+(.+\.vo)", run.stdout)]
    return repr([(file, os.stat(file).st_mtime_ns) for file in files])


class Coq:
    """Coq, with a folder in which each file of the library is compiled when first needed."""

    def __init__(self, lemmas: Path) -> None:
        self.lemmas = lemmas

    def prepare(self, names: list[str]) -> None:
        for name, text in library(names).items():
            if (self.lemmas / f"{name}.vo").exists():
                continue
            # Compiled aside and then moved in, so that no other run meets half a file.
            with tempfile.TemporaryDirectory(dir=self.lemmas.parent) as folder:
                for done in self.lemmas.glob("*.vo"):
                    shutil.copy(done, folder)
                (file := Path(folder, f"{name}.v")).write_text(text, encoding="utf-8")
                if (run := _coqc(file, Path(folder))).returncode:
                    raise InputError(
                        "This Coq cannot compile the lemmas, which are written for Coq 8.16. "
                        f"{_complaint(run)}"
                    )
                file.with_suffix(".vo").replace(self.lemmas / f"{name}.vo")

    def check(self, export: Export, seconds: float) -> Export:
        if export.outcome != "written":
            return export
        self.prepare(required(export.text))
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, export.file)).write_text(export.text, encoding="utf-8")
            try:
                run = _coqc(file, self.lemmas, seconds)
            except subprocess.TimeoutExpired:
                return replace(
                    export, outcome="failed", reason=f"Coq took more than {seconds:g} s."
                )
        if run.returncode:
            return replace(export, outcome="failed", reason=f"Coq says: {_complaint(run)}")
        axioms = re.findall(r"^(\S+)\s+:", run.stdout, re.M)
        if others := [name for name in axioms if not _STANDARD.fullmatch(name)]:
            return replace(export, outcome="failed", reason=f"The theorem assumes {others[0]}.")
        return replace(export, outcome="confirmed")


@contextmanager
def coq() -> Iterator[Coq]:
    """Coq with the cached library or, where no cache can be written, with a temporary one."""
    sources = [file.read_bytes() for file in sorted(LIBRARY.glob("*.v"))]
    key = hashlib.sha256(repr([installation(), sources]).encode()).hexdigest()[:16]
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    cache = Path(home, "crowd-axioms", f"coq-{key}").absolute()
    with tempfile.TemporaryDirectory() as spare:
        try:
            cache.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=cache.parent).close()
        except OSError:
            (cache := Path(spare, "library")).mkdir()
        yield Coq(cache)


def check_with_coq(certificate: Source, *, timeout: float = 60.0) -> dict[str, Export]:
    """Re-check a certificate, export its results, and have Coq check each.

    Raises `InvalidCertificate` if some evidence fails, and `InputError` if Coq is not installed.
    `timeout` is in seconds, for each result and each of those three stages.
    """
    with coq() as program:
        exports = theorems(checks(certificate, timeout), timeout)
        return {name: program.check(export, timeout) for name, export in exports.items()}
