"""Writing a file whole or not at all, and never over another that the job needs."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from axioms.errors import InputError

Name = str | os.PathLike[str]


def _resolved(path: Name) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The name of a file is text or a path, not {path!r:.60}.")
    if not os.fspath(path).strip() or "\0" in os.fspath(path):
        raise InputError(f"{os.fspath(path)!r:.60} cannot name a file. Give a name.")
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        raise InputError(f"{path} is a link that leads in a circle. Give another name.")
    return target


def _is_stream(path: Name) -> bool:
    """Whether this is a pipe or a device, or names an open file as /dev/stdout does.

    These are written to, not replaced: a shell may have opened the file behind them to append.
    """
    given = Path(os.path.abspath(path))
    descriptor = str(given) in ("/dev/stdout", "/dev/stderr") or given.parent.name == "fd"
    return given.exists() and (not given.is_file() or (descriptor and given.is_symlink()))


def check_paths(inputs: Iterable[Name | None], outputs: Iterable[Name | None]) -> None:
    """Before the work, refuse an output that cannot be written or that is, under any name, an
    input or another output. None stands for a file that was not asked for."""
    taken = {_resolved(path): "an input" for path in inputs if path is not None}
    for path in (path for path in outputs if path is not None):
        target = _writable(path)
        for other, use in taken.items() if not _is_stream(path) or target.is_file() else ():
            if target == other or (target.exists() and other.exists() and target.samefile(other)):
                raise InputError(f"{path} is also {use}. Write to another file.")
        taken[target] = "another output"


def refuse_folder(path: Name) -> None:
    """Refuse a folder, and a name such as new/ that asks for one, which `Path` reads as new."""
    if os.path.isdir(path) or os.path.basename(path) in ("", ".", ".."):
        raise InputError(f"{path} is a folder. Give the name of a file.")


def _writable(path: Name) -> Path:
    target = _resolved(path)
    refuse_folder(path)
    if not _is_stream(path) and not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: its folder does not exist.")
    return target


@contextmanager
def replacing(path: Name) -> Iterator[Path]:
    """Yield a scratch path whose content reaches `path` only if the block ends normally."""
    target, stream = _writable(path), _is_stream(path)
    with tempfile.TemporaryDirectory(dir=None if stream else target.parent) as folder:
        scratch = Path(folder, Path(path).name)
        yield scratch
        if stream:
            with scratch.open("rb") as source, open(path, "ab") as sink:
                shutil.copyfileobj(source, sink)
            return
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
