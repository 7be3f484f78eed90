"""What a tree's names become: variables, sizes, arrays, or a few variables for a short vector."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

from axioms.errors import InputError, InvalidCertificate
from axioms.kernel import arrays
from axioms.kernel.intervals import REALS
from axioms.kernel.terms import NOUGHT, ONE, Term, num, substitute, var
from axioms.syntax import floats
from axioms.syntax.elaboration import Elaboration, Value, chosen, entry_of
from axioms.syntax.meanings.indices import ORIGIN
from axioms.syntax.tree import Declared, Node

MOST_VARIABLES = 12
_MOST_DATA_WRITTEN = 24
_MOST_SIDE_CHECKED = 60  # Definiteness is checked in exact arithmetic.


def entry_keys(stem: str, names: Collection[str]) -> list[int]:
    """The places k for which there is a name stem_k."""
    found = (re.fullmatch(rf"{re.escape(stem)}_([0-9]{{1,9}})", name) for name in names)
    return sorted(int(match[1]) for match in found if match)


class Symbols:
    def __init__(
        self,
        axes: Mapping[str, int],
        declared: Mapping[str, Declared],
        sizes: Collection[str],
        origin: int,
    ) -> None:
        self.axes, self.declared, self.sizes = axes, declared, sizes
        self.state = Elaboration(self._leaf, origin)
        self.shapes: dict[str, tuple[Term, ...]] = {}
        self.written_out: dict[
            str, int
        ] = {}  # Each short array, and the number of its first entry.
        self.stems: dict[str, str] = {}  # The array of each variable that is an entry.
        self.rounded = False
        self._values: dict[Any, Value] = {}
        self._data_entries = 0
        self._taken = {*axes, *declared}

    def _leaf(self, at: Node) -> Value:
        if at.op == "data":
            return self._data(at.value.array, at.value.name)
        if at.value not in self._values:
            self._values[at.value] = self._named(at.value)
        known = self._values[at.value]
        return Value(known.shape, known.at, whole=known.whole, array=known.array)

    def _named(self, name: str) -> Value:
        lengths, declared = self.state.lengths, self.declared.get(name, Declared())
        if name in self.sizes and not self.axes[name]:
            size = lengths.named(name)
            return Value((), lambda: lengths.final(size), whole=size)
        if not self.axes[name]:
            return Value((), lambda: var(name))
        shape = self.shapes[name] = tuple(
            lengths.fresh() if n is None else lengths.named(n) if isinstance(n, str) else num(n)
            for n in declared.shape or [None] * self.axes[name]
        )
        if declared.structure and (len(shape) != 2 or not lengths.tie(*shape)):
            raise InputError(f"{name} is {declared.structure}, and so must be one square matrix.")
        for length in shape:
            lengths.need(length, None)

        def entry(*places: Term) -> Term:
            if name in self.written_out:
                return self._scalar(name, name, shape, places)
            return entry_of(self.array(name), *places)

        return Value(
            shape, entry, array=lambda: None if name in self.written_out else self.array(name)
        )

    def array(self, name: str) -> Term:
        shape = [self.state.lengths.final(length) for length in self.shapes[name]]
        if name in self.state.maps:
            return arrays.index_map(name, shape[0], self.state.lengths.final(self.state.maps[name]))
        declared = self.declared.get(name, Declared())
        return arrays.array(name, shape, declared.range or REALS, declared.structure)

    def _scalar(self, stem: str, name: str, shape: Sequence[Term], places: Sequence[Term]) -> Term:
        if not places:
            if name in self.axes:
                raise InputError(
                    f"Written out, an entry of {stem} is {name}. Rename the other {name}."
                )
            self.stems[name] = stem
            return var(name)
        first, count = self.written_out[stem], int(self.state.lengths.final(shape[0]).value)

        def entry(k: int) -> Any:
            return lambda: self._scalar(stem, f"{name}_{first + k}", shape[1:], places[1:])

        return chosen(places[0], [entry(k) for k in range(count)])

    def _data(self, array: Any, name: str) -> Value:
        """Equal arrays are one symbol, and so are an array and its transpose."""
        key, flipped = ((a.shape, a.dtype.str, a.tobytes()) for a in (array, array.T))
        if key not in self._values and flipped in self._values:
            known = self._values[flipped]
            return Value(known.shape[::-1], lambda *places: known.at(*places[::-1]))
        if key not in self._values:
            self._values[key] = self._new_data(array, name)
        known = self._values[key]
        return Value(known.shape, known.at, array=known.array)

    def _new_data(self, array: Any, name: str) -> Value:
        import numpy as np

        if not name.isidentifier() or name in self._taken:
            name = arrays.new_name(self._taken, "cuv" if array.ndim == 1 else "MNQ")
        self._taken.add(name)
        self._data_entries += array.size

        @cache
        def values() -> list[Any]:
            entries, rounded = floats.entries(array)
            self.rounded |= rounded
            return entries

        @cache
        def symbol() -> Term:
            side = len(array)
            if (
                array.shape == (side, side)
                and side <= _MOST_SIDE_CHECKED
                and (array == array.T).all()
            ):
                least = np.linalg.eigvalsh(array.astype(float))[0]
                for structure in ["pd", "psd"] if least > -1e-9 * float(abs(array).max()) else []:
                    with suppress(InvalidCertificate):
                        return arrays.data(name, array.shape, values(), structure)
                return arrays.data(name, array.shape, values(), "symmetric")
            return arrays.data(name, array.shape, values())

        def entry(*places: Term) -> Term:
            if any(place.op != "num" for place in places):
                return entry_of(symbol(), *places)
            at = [int(place.value) - 1 for place in places]
            return num(values()[np.ravel_multi_index(at, array.shape, mode="clip")])

        def whole() -> Term | None:
            return None if self.state.longest_written == math.inf else symbol()

        return Value(tuple(map(num, array.shape)), entry, array=whole)

    def settle(self, most_written: int, count: str = "") -> None:
        """Fix the lengths. If all are numbers and the entries are few, write everything out."""
        lengths, others = self.state.lengths, self.declared.keys() - self.axes.keys()
        keyed = {name: places for name in self.shapes if (places := entry_keys(name, others))}
        firsts = {name: self._origin(name, keyed.get(name, ())) for name in self.shapes}
        lengths.reach()
        for name, places in keyed.items():
            run = len(places) > 1 and places == list(
                range(firsts[name], firsts[name] + len(places))
            )
            length = lengths.resolved(self.shapes[name][0])
            free = all(n.startswith("#") for n in length.names) and name not in self.declared
            if run and free and any(length is lengths.resolved(t) for t in lengths.traversed):
                lengths.tie(length, num(len(places)))
        lengths.fix_untraversed()
        if count:
            shapes = [lengths.resolved(n) for shape in self.shapes.values() for n in shape]
            lengths.tie(var(min(name for n in shapes for name in n.names)), lengths.named(count))
        ranges = {n: d.range for n, d in self.declared.items() if d.range and n in self.sizes}
        lengths.settle(ranges, self._taken)
        counts = {
            name: math.prod(
                math.inf if n.names else int(n.value) for n in map(lengths.final, shape)
            )
            for name, shape in self.shapes.items()
        }
        plain = not any(self.declared.get(name, Declared()).structure for name in counts)
        # Every entry of a library's array is a variable, whether or not the formula reads it.
        whole = [
            name for name in counts if all(self.declared.get(name, Declared()).shape or [None])
        ]
        reachable = sum(counts[name] for name in whole) <= MOST_VARIABLES
        few = sum(counts.values()) <= most_written or (reachable and not lengths.traversed)
        fixed = not lengths.sizes and not self.state.maps and not self.state.spectral
        if plain and fixed and few and self._data_entries <= _MOST_DATA_WRITTEN:
            self.state.longest_written, self.written_out = math.inf, firsts
        for name in keyed.keys() - self.written_out.keys():
            if counts[name] > MOST_VARIABLES or not plain:
                raise InputError(
                    f"The entries of {name} share one range, that of {name}[i]. Put a bound on "
                    f"{name}[{keyed[name][0]}] among the conditions."
                )
            self.written_out[name] = firsts[name]
            self.state.longest_written = max(self.state.longest_written, counts[name])
        for name in self.written_out.keys() & whole:
            shape = self.shapes[name]
            for entry in product(*(range(int(lengths.final(n).value)) for n in shape)):
                self._scalar(name, name, shape, [num(k + 1) for k in entry])

    def _origin(self, name: str, keyed: Sequence[int]) -> int:
        """An array that is read at 0 counts from there, and otherwise from 1."""
        lengths, unknown = self.state.lengths, ORIGIN + name
        firsts = [
            substitute(r.first, {unknown: 1}) for r in lengths.reaches if unknown in r.first.names
        ]
        zero = 0 in keyed or any(first.op == "num" and first.value < 1 for first in firsts)
        lengths.solve(unknown, NOUGHT if zero else ONE)
        if (
            keyed
            and not zero
            and not self.declared.get(name, Declared()).shape
            and name not in self.declared
        ):
            return 1 if self.state.origin or len(keyed) > 1 else 0
        return 0 if zero else 1 if firsts else self.state.origin
