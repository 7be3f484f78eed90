"""Which cells of a file mean the same id or the same class, and which look like accidents."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from axioms.crowd.reading.request import option
from axioms.crowd.reading.text import fold, trim
from axioms.crowd.tables.encoding import Codes, encode
from axioms.crowd.tables.ticks import NOTHING, options_in
from axioms.errors import InputError
from axioms.output.phrases import counted, listing

# What programs and people write for "no answer". Each may also be a real class.
_LIKE_BLANK = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n", "-", "?", ".", "abstain"}
# Not 007, which is a code, nor 1.000, which may be a thousand.
_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,14})([.,]00?|([.,][0-9]{1,14})?e[+-]0[0-9])?")
_DECIMAL = re.compile(r"[+-]?\d+,\d+")
# A long number that was rounded, or a formula that failed.
_DAMAGED_ID = re.compile(r"\d[.,]\d+E\+\d\d|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!)")


def class_key(cell: str) -> str:
    """Equal for labels that differ in case or spacing, as 1, +1 and 1.0 do, or as a|b and b|a."""
    if options := _options(cell):
        return "|".join(sorted(set(map(class_key, options))))
    key = fold(cell)
    plain = unicodedata.normalize("NFKC", key).replace("−", "-")
    if _NUMBER.fullmatch(plain) and (number := float(plain.replace(",", "."))).is_integer():
        return str(int(number))
    return key


def merge_ids(cells: Sequence[str], codes: Codes, role: str) -> tuple[Codes, pd.Index, list[str]]:
    """Turn positions in `cells` into positions in the sorted ids, or −1 for a blank."""
    _refuse_half_characters(cells)
    ranks, ids = encode(pd.Index([trim(cell) for cell in cells], dtype=object))
    names, notes = ids.tolist(), []
    folded = [name.casefold() if name.isascii() else fold(name) for name in names]
    if len(set(folded)) < len(names):
        index = pd.Index(folded, dtype=object)
        alike = ids[index == index[index.duplicated()][0]]
        notes.append(f"Kept apart {role}s whose ids differ only in case: {listing(alike, 3)}.")
    if floats := [name for name in names if name.endswith(".0")]:
        plain = set(names)
        if twin := next((name for name in floats if name[:-2] in plain), None):
            notes.append(f"Kept apart the {role}s {twin[:-2]!r} and {twin!r}, since ids are text.")
    if damaged := list(filter(_DAMAGED_ID.fullmatch, names)):
        notes.append(
            f"A spreadsheet seems to have damaged {role} ids, which can make one {role} of "
            f"several: {listing(damaged, 3)}."
        )
    return ranks[codes], pd.Index(names), notes


def as_sets(cells: list[str], options: Iterable[str] = ()) -> list[str]:
    """The labels with | in place of a #, a semicolon or a comma that joins options.

    It does if most of what it joins is known for an option: as one of `options`, as a label of its
    own, or from a list that comes in two orders. Rankings and "Yes, mostly" do not pass.
    """
    for mark in "#;,":
        lists = {
            cell: tuple(map(fold, parts))
            for cell in cells
            if mark in cell and not _DECIMAL.fullmatch(trim(cell))
            if all(parts := [trim(part) for part in cell.split(mark)])
        }
        parts_seen = set(chain.from_iterable(lists.values()))
        alone = parts_seen and parts_seen.intersection(map(fold, chain(cells, options)))
        orders = Counter(map(frozenset, set(lists.values())))
        known = alone.union(*(parts for parts, times in orders.items() if times > 1))
        if alone and 2 * len(known) > len(parts_seen):
            return [cell.replace(mark, "|") if cell in lists else cell for cell in cells]
    return cells


def has_ticks(cells: Sequence[str], codes: Codes, blanks: Collection[str]) -> bool:
    """Whether workers could tick several options or none. A stray a|b does not make it so."""
    sets = [bool(_options(cell)) or cell == NOTHING for cell in cells]
    given = [trim(cell) not in ("", *blanks) for cell in cells]
    uses = np.bincount(codes, minlength=len(cells)) * given
    return bool(0 < uses[sets].sum() >= uses.sum() / 100)


def merge_labels(
    cells: Sequence[str], codes: Codes, blanks: Collection[str], *, wide: bool, ticks: bool
) -> tuple[Codes, pd.Index, list[str]]:
    """As `merge_ids`, for labels. A class, or an option, takes its commonest spelling."""
    _refuse_half_characters(cells)
    empty = {"", *map(class_key, blanks), *[NOTHING] * (not ticks)}
    uses: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    sets = []
    for cell, times in zip(cells, np.bincount(codes, minlength=len(cells)).tolist(), strict=True):
        given = [] if class_key(cell) in empty else options_in(trim(cell))
        options = {key: text for text in given if (key := class_key(text)) not in empty}
        sets.append(sorted(options))
        for key, text in options.items():
            uses[key][text] += times
    spelling = {key: _spelling(key, seen) for key, seen in uses.items()}
    names = ["|".join(map(spelling.__getitem__, keys)) for keys in sets]
    ranks, classes = encode(pd.Index(names, dtype=object))
    uses.pop(NOTHING, None)

    notes = []
    if merged := sorted({s for key, seen in uses.items() for s in seen if s != spelling[key]}):
        into = sorted({spelling[class_key(s)] for s in merged})
        notes.append(f"Read {listing(merged, 6)} as {listing(into, 6)}.")
    totals = {key: sum(seen.values()) for key, seen in uses.items()}
    for key in sorted(_LIKE_BLANK & set(uses)) + ["-1"] * _may_abstain(totals, wide):
        notes.append(
            f"Took {spelling[key]!r} ({counted(totals[key], 'label')}) as a class. If it means "
            f"no answer, give {option('blank', -1 if key == '-1' else spelling[key])}."
        )
    if ticks:
        notes.append(
            f"Answers are sets, so each option has its own vote. {NOTHING!r} is a vote for none."
        )
    elif strays := sorted(filter(_options, classes)):
        notes.append(f"Few answers have several options, so each is a class: {listing(strays, 6)}.")
    if twins := _twins(spelling.values()):
        notes.append(
            f"Kept apart {listing(twins, 2)}, which differ only in punctuation or order. To make "
            "options a set, join them with '|'."
        )
    # A class with under a twentieth of an even share is more often a slip than a class.
    few = np.clip(sum(totals.values()) / (20 * max(len(totals), 1)), 1, 10)
    rare = sorted(spelling[k] for k, n in totals.items() if n <= few and k not in _LIKE_BLANK)
    if rare and len(totals) > 2:
        notes.append(f"Rare classes, which may be slips: {listing(rare, 6)}.")
    return ranks[codes], pd.Index(classes.tolist()), notes


def _spelling(key: str, uses: dict[str, int]) -> str:
    if len(uses) > 1 and key.removeprefix("-").isdecimal():
        return key
    return max(uses, key=lambda spelling: (uses[spelling], spelling.isascii(), spelling))


def _options(cell: str) -> list[str]:
    """The options of a label such as fern|moss, or none if it is a single one."""
    options = options_in(cell) if "|" in cell else []
    return options if len(options) > 1 else []


def _twins(classes: Iterable[str]) -> list[str]:
    """Two classes that differ only in a full stop, or in the order of a list, if there are such."""
    seen: dict[frozenset[str], str] = {}
    for name in classes:
        words = frozenset(fold(word).rstrip(".\0") for word in re.split("[,;#]", name))
        if (first := seen.setdefault(words, name)) != name:
            return [first, name]
    return []


def _may_abstain(totals: dict[str, int], wide: bool) -> bool:
    """Whether −1 stands beside classes numbered from 0, as in Snorkel, and is not on a scale."""
    others = totals.keys() - {"-1"}
    if "-1" not in totals or not all(map(str.isdecimal, others)):
        return False
    share = totals["-1"] / sum(totals.values())
    if others == {"1"}:
        return wide and share > 2 / 3
    return wide or share > 1 / 2 or not others <= {"0", "1"}


def _refuse_half_characters(cells: Sequence[str]) -> None:
    """JSON can spell half of a surrogate pair, which no output could hold."""
    try:
        "".join(cells).encode()
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end]
        raise InputError(f"An id or a label holds half a character, after {near!a}.") from None
