"""Hypothesis as a library: seeded, silent, and apart from the caller's own tests and files."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import RLock
from typing import TypeVar

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
_storage = RLock()  # Hypothesis has one home folder for the whole process.


def home_folder() -> Path:
    return storage_directory(intent_to_write=False).path


@contextmanager
def _temporary_home() -> Iterator[None]:
    """Even with no database, Hypothesis caches the constants of local modules in its home."""
    with _storage, TemporaryDirectory() as folder:
        home = home_folder()
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(home)


def simplest(
    strategy: SearchStrategy[T],
    condition: Callable[[T], bool],
    *,
    seed: int,
    examples: int,
    shrink: bool = True,
) -> T | None:
    """A shrunk value that meets the condition, or None if no example drawn does.

    Hypothesis mixes the constants of whatever modules are loaded into its draws, except integers
    between −100 and 100. A strategy that draws only those gives the same values in every process.
    """

    def run() -> T | None:
        settings = hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, *[hypothesis.Phase.shrink] * shrink],
            verbosity=hypothesis.Verbosity.quiet,
        )
        try:
            return hypothesis.find(strategy, condition, settings=settings, random=Random(seed))
        except NoSuchExample:
            return None

    with _temporary_home():
        if not hypothesis.currently_in_test_context():
            return run()
        # Hypothesis refuses to run inside its own tests, which it tracks by thread.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(run).result()


def sample(strategy: SearchStrategy[T], count: int, *, seed: int) -> list[T]:
    """`count` distinct values, or fewer if the strategy runs short of them."""
    seen: dict[T, None] = {}

    def enough(value: T) -> bool:
        if len(seen) < count:
            seen[value] = None
        return len(seen) == count

    simplest(strategy, enough, seed=seed, examples=10 * count, shrink=False)
    return list(seen)
