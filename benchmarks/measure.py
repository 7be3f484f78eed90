"""Timing, peak memory and tables, for the scripts in this folder."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


def timed(function: Callable[[], T], *, repeats: int = 1) -> tuple[float, T]:
    """The least processor time in seconds over `repeats` calls, and what the last call returned."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result


@dataclass(frozen=True)
class Run:
    """A finished child process: its wall time, peak resident memory and standard output."""

    seconds: float
    gigabytes: float
    output: str


def in_child(*arguments: str) -> Run:
    """Run Python with these arguments in a new process.

    Call it while this process is small: Linux starts a child's peak at its parent's size.
    """
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args, output)
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(time.perf_counter() - start, usage.ru_maxrss * unit / 1e9, output)


def hide_pyarrow() -> None:
    """Have pandas, if it is not yet imported, run as in an install without PyArrow."""
    sys.modules["pyarrow"] = None


def hardware() -> str:
    """The machine and the interpreter, in one line."""
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}"
    )


def print_markdown(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table as the docs hold it."""
    print("| " + " | ".join(columns) + " |")
    print("|" + "---|" * len(columns))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
