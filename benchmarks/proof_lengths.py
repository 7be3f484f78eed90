"""Readable proofs: their lengths, their faults, and the time to print one beside that to find it.

    python benchmarks/proof_lengths.py CORPUS.jsonl... [--latex]

The rows are those of `verifier.py`. `--latex` also compiles every proof with pdflatex.
"""

import json
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
from measure import hardware, print_markdown, timed
from referee import review

import axioms
from axioms.prose.formats import Section, document
from axioms.prose.proofs import passage

ALLOWED = 0.2  # Seconds that printing may take, however quick the search was.


def questions(row: dict[str, Any]) -> Iterator[tuple[str, Callable[[], axioms.Verdict]]]:
    """Each verdict of a row is found by itself, so that its time is its own."""
    options = {key: row[key] for key in ("where", "parameters", "modulus") if key in row}
    formula, wanted = row["formula"], row.get("property", "convex")
    if "truth" in row:
        loss = axioms.Objective(formula, row["ability"], **options)
        for name in row["truth"]:
            yield f"{row['id']} {name}", lambda name=name: axioms.verify(loss, name)[name]
    elif wanted == "holds":
        yield row["id"], partial(axioms.prove, formula, row["box"], **options)
    else:
        yield row["id"], partial(axioms.decide, formula, wanted, row["box"], **options)


def overfull_lines(fragments: list[str]) -> int:
    """Compile the proofs as one document, and count the lines that pass the margin."""
    with tempfile.TemporaryDirectory() as folder:
        source = document([Section(proofs=fragments)], "latex")
        Path(folder, "proofs.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "proofs.tex"]
        log = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    return len(re.findall(rb"Overfull \\hbox", log))


def summary(corpus: Path, latex: bool) -> list[object]:
    lengths, times, slow, fragments = [], [], [], []
    counts, faults = Counter[str](), []
    for row in map(json.loads, corpus.read_text("utf-8").splitlines()):
        for title, find in questions(row):
            finding, verdict = timed(find)
            printing, text = timed(verdict.proof)
            lengths.append(len(text.splitlines()))
            times.append(printing)
            slow += [f"{title}: {printing:.2f} s"] * (printing > max(finding, ALLOWED))
            if verdict.status != "unknown":
                each = passage(verdict._outcome)
                found = review(each.claim, each.proof, verdict._outcome.statement)
                counts += found.counts
                faults += [f"{title}: {fault}" for fault in found.faults[:1]]
            fragments += [verdict.proof("latex")] if latex else []
    return [
        corpus.name,
        len(lengths),
        f"{statistics.median(lengths):g}",
        max(lengths),
        f"{1000 * statistics.median(times):.0f}",
        f"{max(times):.2f}",
        ", ".join(slow) or 0,
        f"{counts['checked']:,} of {counts.total():,}",
        "; ".join(faults) or 0,
        overfull_lines(fragments) if latex else "",
    ]


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--latex", is_flag=True)
def main(corpora: tuple[Path, ...], latex: bool) -> None:
    print(hardware(), end="\n\n")
    axioms.convex("x**4 + exp(x*y)").proof()  # Imports are not timed.
    lengths = ["Median lines", "Most lines"]
    times = ["Median, ms", "Longest, s", "Too slow"]
    columns = [
        "Corpus",
        "Verdicts",
        *lengths,
        *times,
        "Relations checked",
        "Faults",
        "Past the margin",
    ]
    print_markdown(columns, (summary(corpus, latex) for corpus in corpora))


if __name__ == "__main__":
    main()
