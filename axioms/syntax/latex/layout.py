"""How a display is laid out: its heading, its line breaks, and where its conditions stand."""

import re
from collections.abc import Collection
from itertools import pairwise, takewhile

from axioms import atoms
from axioms.syntax.latex.braces import outermost, partners
from axioms.syntax.latex.tokens import Token, refuse
from axioms.syntax.latex.vocabulary import OPERATORS, SEPARATORS

_SKETCH = {"NAME": "n", "NUMBER": "0", "ACCENT": "a", "FUNCTION": "f", "MARK": "'", "MAPS": "→"}
_SKETCH |= {"CLOSE": "(", "END": "{", "UP": "^", "DOWN": "_", "COLON": "∶"}
_SIGNS = {"==": "=", ":=": ":", "-": "-"}
# Over one character a token, with what is in brackets or braces left out. It covers -\log p(y|x) =.
_HEADING = re.compile(
    r"(-?f(?=n))?a?(?P<name>n+|\{)(_[n0{f]|'|\^[n0{](?=.*\())*(?P<arguments>[({])?[=:]"
    r"|(n(_[n0{])?∶)?(a?n(_[n0{])?|\()→"
)


def separated(stream: list[Token]) -> list[Token]:
    """Make one token of each run of commas, gaps, line breaks and words such as "if"."""
    result: list[Token] = []
    run: list[Token] = []
    in_cases = 0
    for at, this in enumerate(stream):
        if this.type in SEPARATORS:
            run.append(this)
            continue
        if run and result:
            _refuse_doubtful_break(result, run, stream[at:])
            result += _separator(result[-1], run, this, in_cases > 0)
        result.append(this)
        in_cases += (this.type == "CASES") - (this.type == "END_CASES")
        run = []
    return result + [this for this in run if this.type == "OTHERWISE"]


def _separator(before: Token, run: list[Token], after: Token, in_cases: bool) -> list[Token]:
    found = {part.type: part for part in run}
    kept = [found["OTHERWISE"]] if "OTHERWISE" in found else []
    edges = ("CASES", "BEGIN", "END_CASES", "MINIMISE", "COLON", "IMPLIES")
    if before.type in edges[:2] + edges[3:] or after.type in ("END", *edges[2:]):
        return kept
    if in_cases and "ROW" in found:
        return [*kept, found["ROW"]]
    joins = before.type in OPERATORS or after.type in ("RELATION", "AND", "OR")
    if kept or (joins and ("COMMA" not in found or after.type in ("AND", "OR"))):
        return kept
    words = [part for part in run if part.type == "IF" and part.value != "&"]
    if words or (in_cases and found.keys() & {"IF", "GAP"}):
        return [(words or run)[-1].to("IF")]
    if "COMMA" in found:
        return [found["COMMA"]._replace(style="wide" if len(found) > 1 else "")]
    if after.type in OPERATORS or found.keys() == {"IF"}:  # A long line was broken, or aligned.
        return []
    return [run[0].to("UNKNOWN" if "STOP" in found else "COMMA")._replace(style="wide")]


def _refuse_doubtful_break(before: list[Token], run: list[Token], after: list[Token]) -> None:
    r"""In x \le 1 \quad -1 \le y, the gap may end a comparison or lie within one."""
    if after[0].type != "SIGN" or before[-1].type in OPERATORS:
        return
    if any(this.type != "GAP" and this.value not in ("", "&") for this in run):
        return
    sides = (takewhile(lambda t: t.type not in SEPARATORS, part) for part in (before[::-1], after))
    if all(any(this.type == "RELATION" for this in side) for side in sides):
        advice = "Write a comma before a new comparison, or leave the gap out."
        refuse(run[0], after[0], "This is ambiguous.", advice)


def conditions_last(stream: list[Token], quantified: bool) -> list[Token]:
    """With a claim moved before its premises, or before the conditions of a leading "for all".

    There the claim follows the colon or, with none, the only condition.
    """
    outer = outermost(stream)
    marks = [at for at in outer if stream[at].type in ("RELATION", "COMMA", "IF")]
    cuts = [at for at in outer if stream[at].type == "IMPLIES"]
    if quantified:
        cuts += [at for at in outer if stream[at].type == "COLON"]
        kinds = [(stream[a].type, stream[b].type, b) for a, b in pairwise(marks)]
        cuts = cuts or [at for first, second, at in kinds if first == "RELATION" != second]
        commas = [at for at in marks if stream[at].type == "COMMA"]
        if not cuts and commas and commas[-1] + 2 not in marks:  # As in "for all x, e^x > 0".
            cuts = commas[-1:]
    if not cuts and (not quantified or all(stream[at].type == "RELATION" for at in marks)):
        return stream
    later = [at for at in outer if cuts and at > max(cuts) and stream[at].type == "COMMA"]
    if not cuts or later or len({stream[at].type for at in cuts}) < len(cuts):
        advice = "End them with a colon, or write them last."
        refuse(stream[0], stream[-1], "It is not clear where these conditions end.", advice)
    parts = [stream[a + 1 : b] for a, b in pairwise([-1, *sorted(cuts), len(stream)])]
    result = parts.pop()
    for part in parts:
        if not all(this.type in ("NAME", "COMMA") for this in part):
            result += [stream[cuts[0]].to("IF"), *part]
    return result


def unheaded(stream: list[Token], declared: Collection[str], claim: bool) -> list[Token]:
    """After "L(x, w) =" or "x ↦". In a claim, "y =" and "y(1 − y) =" begin an equation."""
    sketch, end = "", 0
    for end in outermost(stream):
        sketch += _SKETCH.get(stream[end].type) or _SIGNS.get(stream[end].value, "?")
        if stream[end].type in ("RELATION", "MAPS"):
            break
    if not (found := _HEADING.fullmatch(sketch)):
        return stream
    name, *others = [this.value for this in stream if this.type == "NAME"] or [""]
    if claim and sketch[-1] == "=":
        taken = name in (*declared, *others, *atoms.LETTERS, "B", "e", "pi")
        taken |= any(this.value in ("max", "min") for this in stream[:end])
        if not found["arguments"] or found["name"][1:] or taken:
            return stream
    head, rest = stream[:end], stream[end + 1 :]
    # Dropping "y =" or the x > 0 of "f(x > 0) =" would lose what it says of a letter that follows.
    said = [this for this, after in pairwise(head) if after.type == "RELATION"]
    said += head if re.fullmatch("nn?[=:]" if name.islower() else "n[=:]", sketch) else []
    bound = {this.value for this in said if this.type == "NAME"}
    for this, after in pairwise([*rest, stream[end]]):
        if this.type == "NAME" and this.value in bound and after.type not in ("DOWN", "MARK"):
            problem = f"The heading says something of {this.value}, which is in the formula too."
            refuse(this, this, problem, "Leave the heading out, and write conditions last.")
    return rest


def arguments_in(heading: list[Token]) -> list[str]:
    """The names in "f(x, y_1) =". With anything else in the brackets, there are none."""
    marks = {"DOWN": "_", "COMMA": ",", "BEGIN": "", "END": "", "OPEN": "(", "CLOSE": ")"}
    text = "".join(marks.get(this.type, f"{this.value} ") for this in heading).replace(" _", "_")
    found = re.fullmatch(r"[^(-]*\(((\w+ ,)*\w+ )\)[:=]= ", text)
    return re.findall(r"\w+", found[1]) if found else []


def minimised(stream: list[Token]) -> tuple[list[Token], list[Token]] | None:
    r"""What stands under a leading \min_x or "minimize", and what follows it."""
    start = 1 + (len(stream) > 1 and stream[0].value == r"\arg" and stream[1].value == "min")
    if not stream or (head := stream[start - 1]).value != "min":
        return None
    if [this.type for this in stream[start : start + 1]] != ["DOWN"] or not stream[start + 1 :]:
        rest = stream[start:]
        is_problem = any(rest[at].type == "IF" for at in outermost(rest))
        is_heading = rest and rest[0].type != "OPEN" and is_problem
        return ([], rest) if head.type == "MINIMISE" or start > 1 or is_heading else None
    end = partners(stream).get(start + 1, start + 1 + (stream[start + 1].type == "ACCENT"))
    under, rest = stream[start + 1 : end + 1], stream[end + 1 :]
    letter = next((this.value for this in under if this.type == "NAME"), "")
    if letter in indices_in(rest):
        return None
    return under, rest[1:] if rest and rest[0].type == "COMMA" else rest


def indices_in(stream: list[Token]) -> list[str]:
    """The letters that stand in a subscript, or in a label such as x^{(i)}."""
    ends, found = partners(stream, ("BEGIN",)), []
    for at, this in enumerate(stream):
        label = this.type == "UP" and [t.value for t in stream[at + 2 : at + 5 : 2]] == ["(", ")"]
        if (this.type == "DOWN" and stream[at - 1].type not in ("BIG", "FUNCTION")) or label:
            script = stream[at + 1 : ends.get(at + 1, at + 1) + 1]
            is_order = at > 0 and stream[at - 1].value == "‖"
            found += [part.value for part in script if part.type == "NAME" and not is_order]
    return list(dict.fromkeys(found))


def unstacked(stream: list[Token]) -> list[Token]:
    r"""With \underset{x}{\min} as \min_{x}."""
    stream = list(stream)
    for at in reversed([at for at, this in enumerate(stream) if this.type == "UNDER"]):
        ends = partners(stream, ("BEGIN",))
        middle = ends.get(at + 1, at + 1) + 1
        if (last := ends.get(middle, middle)) < len(stream):
            operator = [t for t in stream[middle : last + 1] if t.type not in ("BEGIN", "END")]
            if operator and operator[-1].type in ("BIG", "FUNCTION", "MINIMISE"):
                stream[at : last + 1] = [*operator, stream[at].to("DOWN"), *stream[at + 1 : middle]]
    return stream
