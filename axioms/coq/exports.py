"""A folder that stands alone: a theorem for each result, the lemma library, and a Makefile."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from axioms.certificates import Source, confirm
from axioms.coq.notation import ascii_name
from axioms.coq.terms import Declined
from axioms.coq.theorems import source
from axioms.errors import InputError
from axioms.kernel import clock
from axioms.kernel.checker import Checked
from axioms.output.files import replacing
from axioms.output.saving import status_of

LIBRARY = Path(__file__).with_name("library")
FLAGS = ("-q", "-w", "none")
_SEALS = {".v": "(* Written by axioms export, {} *)\n", "": "# Written by axioms export, {}\n"}


@dataclass(frozen=True)
class Export:
    """One result of a certificate, and what became of it.

    `status` is the kernel's verdict. `outcome` is "left out" or "written" and, once Coq has run,
    "confirmed" or "failed". A failed export is no refutation. `reason` explains those two.
    """

    name: str
    status: str
    outcome: str
    reason: str = ""
    file: str = ""
    text: str = ""


def theorems(results: Mapping[str, Checked | None], timeout: float = 60.0) -> dict[str, Export]:
    """The Coq file of each result that has one."""
    exports: dict[str, Export] = {}
    taken: set[str] = set()
    for name, checked in results.items():
        status, stem = status_of(checked), ascii_name(re.sub(r"\W+", "_", name))
        while stem.lower() in taken:  # Some file systems take a and A for one letter.
            stem += "_"
        taken.add(stem.lower())
        try:
            if checked is None:
                raise Declined("There is no verdict to export.")
            text = source(checked, f"{stem}_{status}", clock.seconds(timeout))
            exports[name] = Export(name, status, "written", file=f"{stem}.v", text=text)
        except Declined as reason:
            exports[name] = Export(name, status, "left out", str(reason), f"{stem}.v")
    return exports


def checks(certificate: Source, timeout: float) -> dict[str, Checked | None]:
    return {name: checked for name, (_, checked) in confirm(certificate, timeout).items()}


def export(
    certificate: Source, folder: str | os.PathLike[str], *, timeout: float = 60.0
) -> dict[str, Export]:
    """Re-check a certificate, and write its results as Coq theorems. `make` there checks them.

    Raises `InvalidCertificate` if some evidence fails, and `InputError` rather than overwrite a
    file that is not just as an export left it. `timeout` is in seconds for each result.
    """
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder).strip():
        raise InputError(f"The folder is a name or a path, not {folder!r:.60}.")
    exports = theorems(checks(certificate, timeout), timeout)
    write(exports.values(), Path(folder))
    return exports


def required(text: str) -> list[str]:
    """The files of the library that a Coq file names."""
    lines = re.findall(r"^From CrowdAxioms Require(?: Import| Export)?([\w\s]+)\.", text, re.M)
    return list(dict.fromkeys(" ".join(lines).split()))


def library(names: Iterable[str]) -> dict[str, str]:
    """The text of these files of the library and of all that they need, in the order to compile."""
    texts, pending = {}, list(names)
    for name in pending:
        if name not in texts:
            texts[name] = (LIBRARY / f"{name}.v").read_text(encoding="utf-8")
            pending += required(texts[name])
    order = TopologicalSorter({name: required(text) for name, text in texts.items()})
    return {name: texts[name] for name in order.static_order()}


def _sealed(path: Path, text: str) -> str:
    """The text under a line by which a later export knows that nobody has changed it."""
    return _SEALS[path.suffix].format(hashlib.sha256(text.encode()).hexdigest()[:16]) + text


def _own(path: Path) -> str | None:
    """The text of a file that is as an export left it."""
    if path.is_symlink() or not path.is_file():
        return None
    whole = path.read_text(encoding="utf-8", errors="replace")
    text = whole.partition("\n")[2]
    return text if whole == _sealed(path, text) else None


def _makefile(files: Mapping[str, str], lemmas: Mapping[str, str]) -> str:
    sources = {**files, **{f"library/{name}.v": text for name, text in lemmas.items()}}
    needs = (
        " ".join([f"{file}o:", *(f"library/{name}.vo" for name in required(text))])
        for file, text in sources.items()
    )
    return "\n".join(
        [
            "# `make` has Coq check each theorem, and print the axioms that it rests on.",
            "COQC ?= $(shell command -v coqc || echo rocq compile)",
            "",
            " ".join(["all:", *(f"{file}o" for file in files)]),
            "",
            "%.vo: %.v",
            f"\t$(COQC) {' '.join(FLAGS)} -Q library CrowdAxioms $<",
            "",
            *needs,
            "",
        ]
    )


def write(exports: Iterable[Export], folder: Path) -> None:
    """Theorems of an earlier export stay, and are checked too, unless a result has their name."""
    by_file = {each.file: each.text for each in exports}
    if not any(by_file.values()):
        return
    for place in (folder, folder / "library"):
        if os.path.lexists(place) and not place.is_dir():
            raise InputError(f"{place} is a file. Give the name of a folder, new or not.")
    earlier = {path.name: text for path in sorted(folder.glob("*.v")) if (text := _own(path))}
    files = {file: text for file, text in {**earlier, **by_file}.items() if text}
    lemmas = library(name for text in files.values() for name in required(text))
    contents = {
        **{folder / file: text for file, text in files.items()},
        **{folder / "library" / f"{name}.v": text for name, text in lemmas.items()},
        folder / "Makefile": _makefile(files, lemmas),
    }
    for path in contents:
        if os.path.lexists(path) and _own(path) is None:
            raise InputError(
                f"{path} is not as an export left it, so nothing was written. Move it, or choose "
                "another folder."
            )
    (folder / "library").mkdir(parents=True, exist_ok=True)
    for file in earlier.keys() - files.keys():
        (folder / file).unlink()
    for path, text in contents.items():
        if _own(path) != text:  # A file that is left alone is not compiled again.
            with replacing(path) as scratch:
                scratch.write_text(_sealed(path, text), encoding="utf-8")
