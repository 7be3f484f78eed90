"""The ledger as a table, in text for 80 columns and in HTML."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest

from proofs.rows import Row

_WIDTH, _PLACE, _VERDICT = 80, 13, 9
_PROSE = _WIDTH - _PLACE - _VERDICT - 4
_GLUE = "\N{NO-BREAK SPACE}"
_LEGEND = (
    'The kernel checked what is "proved" or "refuted". What is "measured" is a seeded experiment, '
    'and no proof. The place "beyond" marks a result that the source does not state.'
)


def as_text(rows: Sequence[Row]) -> str:
    lines = []
    for title, section in _sections(rows):
        lines += [title, "=" * _WIDTH, _line("Place", "Verdict", "Claim, and the reason below it")]
        lines.append("-" * _WIDTH)
        for row in section:
            prose = _wrapped(row.says, _PROSE) + _wrapped(row.reason, _PROSE, "  | ")
            cells = _wrapped(row.source.place, _PLACE), _wrapped(_verdict(row), _VERDICT), prose
            lines += [*(_line(*parts) for parts in zip_longest(*cells, fillvalue="")), ""]
    return "\n".join([*lines, *_wrapped(_LEGEND, _WIDTH), "", *_wrapped(_total(rows), _WIDTH)])


def as_html(rows: Sequence[Row]) -> str:
    def cells(tag: str, *texts: str) -> str:
        style = "text-align: left; vertical-align: top"
        return f"<tr>{''.join(f'<{tag} style={style!r}>{escape(t)}</{tag}>' for t in texts)}</tr>"

    lines = ['<div class="tex2jax_ignore mathjax_ignore">']
    for title, section in _sections(rows):
        lines.append(f"<h4>{escape(title)}</h4>")
        lines.append(f"<table><thead>{cells('th', 'Place', 'Claim', 'Verdict', 'Reason')}</thead>")
        lines.append("<tbody>")
        lines += [cells("td", r.source.place, r.says, _verdict(r), r.reason) for r in section]
        lines.append("</tbody></table>")
    return "\n".join([*lines, f"<p>{escape(_LEGEND)}</p><p>{escape(_total(rows))}</p></div>"])


def _sections(rows: Sequence[Row]) -> Iterator[tuple[str, list[Row]]]:
    """Each source's results, and then our corrections to it."""
    for work in dict.fromkeys(row.source.work for row in rows):
        for correction, title in ((False, work), (True, f"Corrections to our copy of {work}")):
            if section := [r for r in rows if (r.source.work, r.correction) == (work, correction)]:
                yield title, section


def _verdict(row: Row) -> str:
    if row.ok:
        return row.status
    why = "not borne out" if row.status == row.expected else f"expected {row.expected}"
    return f"FAILED: {row.status}, {why}"


def _total(rows: Sequence[Row]) -> str:
    counts = ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in rows).items())
    failed = sum(not row.ok for row in rows)
    ending = f"{failed} FAILED." if failed else "All as expected."
    return f"{len(rows)} claim{'s' * (len(rows) != 1)}: {counts}. {ending}"


def _wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """Lines that keep a short bracket, such as the interval [0, 1), in one piece."""
    glued = re.sub(r"[(\[][^()\[\]]{1,20}[)\]]| [=≈] ", lambda m: m[0].replace(" ", _GLUE), text)
    lines = textwrap.wrap(
        glued, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
    return [line.replace(_GLUE, " ") for line in lines]


def _line(place: str, verdict: str, prose: str) -> str:
    return f"{place:{_PLACE}}  {verdict:{_VERDICT}}  {prose}".rstrip()
