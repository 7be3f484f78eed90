"""The share of decided verdicts that Coq confirms, and the time that it takes.

    python benchmarks/coq.py CORPUS.jsonl... [--paper] [--complete]

The rows are those of verifier.py, but one with "blocks" is classified, and one with a "question"
such as "prox" is answered. `--paper` adds the ledger's statements for Shah and Zhou's theorems,
proposition and examples. Times are Coq's processor time for one theorem's file.
"""

import json
import resource
import statistics
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click
from measure import hardware, print_markdown
from verifier import decided

import axioms
from axioms.coq.exports import checks, theorems
from axioms.coq.running import coq
from axioms.coq.theorems import RULES

_PLACES = ("Theorem", "Proposition", "Example")


@dataclass(frozen=True)
class Result:
    id: str
    outcome: str
    reason: str
    seconds: float
    rules: frozenset[str]


def paper() -> Iterator[tuple[str, Any]]:
    """Each statement with its place."""
    from proofs import shah_zhou
    from proofs.claim import Counterexample, Deferred, Experiment

    for claim in shah_zhou.CLAIMS:
        given = claim.statement
        if claim.source.place.startswith(_PLACES) and not isinstance(given, Deferred | Experiment):
            parts = given.parts if isinstance(given, Counterexample) else given
            for part in parts if isinstance(parts, tuple) else [parts]:
                yield claim.source.place, part


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(item: dict[str, Any] | int, timeout: float) -> list[Result]:
    """`item` is a row of a corpus, or the number of one of the paper's statements."""
    if isinstance(item, int):
        from proofs.parts import check_part

        label, part = list(paper())[item]
        certificate = check_part(part).verdict.certificate
    elif "question" in item:
        options = {key: item[key] for key in ("where", "parameters", "claim") if key in item}
        answer = getattr(axioms, item["question"])(item["formula"], item["box"], **options)
        label, certificate = item["id"], answer.certificate
    elif "blocks" in item:
        report = axioms.classify(item["formula"], item["box"], blocks=item["blocks"])
        label, certificate = item["id"], report.certificate
    else:
        label, certificate = item["id"], decided(item, timeout)[1].certificate
    found = checks(certificate, timeout)
    asked = item.get("truth", found) if isinstance(item, dict) else found
    verdicts = {name: checked for name, checked in found.items() if checked and name in asked}
    results = []
    with coq() as program:
        for name, written in theorems(verdicts, timeout).items():
            start = _children_seconds()
            each = program.check(written, timeout)
            rules = frozenset(step[0] for step in verdicts[name].steps)
            seconds = _children_seconds() - start
            results.append(Result(f"{label} {name}", each.outcome, each.reason, seconds, rules))
            if each.reason:
                click.echo(f"{each.outcome}: {label} {name}. {each.reason}", err=True)
    return results


def summary(name: str, results: list[Result]) -> list[object]:
    outcomes = Counter(result.outcome for result in results)
    times = [result.seconds for result in results if result.outcome == "confirmed"] or [0.0]
    share = f"{outcomes['confirmed']} ({outcomes['confirmed'] / max(1, len(results)):.0%})"
    seconds = (f"{figure:.1f}" for figure in (statistics.median(times), max(times)))
    return [name, len(results), share, outcomes["left out"], outcomes["failed"], *seconds]


@click.command()
@click.argument("corpora", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--paper", "with_paper", is_flag=True, help="Add the paper's results.")
@click.option(
    "--complete",
    is_flag=True,
    help="Exit 1 unless Coq confirms everything, and that uses every rule that can be exported.",
)
@click.option("--jobs", default=1, show_default=True, help="Processes to run at once.")
@click.option("--timeout", default=60.0, show_default=True, help="Seconds for each stage.")
def main(
    corpora: tuple[Path, ...], with_paper: bool, complete: bool, jobs: int, timeout: float
) -> None:
    items: dict[str, list[Any]] = {
        path.name: [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        for path in corpora
    }
    if with_paper:
        items["the paper"] = list(range(len(list(paper()))))
    with coq() as program:
        program.prepare(["Rules", "Subdivision", "Sums", "Arithmetic"])
    with ProcessPoolExecutor(jobs) as pool:
        run = partial(measure, timeout=timeout)
        results = {
            name: [result for some in pool.map(run, rows) for result in some]
            for name, rows in items.items()
        }
    click.echo(hardware())
    columns = ["Corpus", "Decided", "Confirmed", "Left out", "Failed", "Median, s", "Longest, s"]
    print_markdown(columns, [summary(*each) for each in results.items()])
    everything = [result for some in results.values() for result in some]
    reasons = Counter(result.reason for result in everything if result.outcome == "left out")
    if reasons:
        print_markdown(["Left out because", "Verdicts"], reasons.most_common())
    if complete:
        if unused := RULES.difference(*(result.rules for result in everything)):
            sys.exit(f"No proof uses {', '.join(sorted(unused))}.")
        sys.exit(any(result.outcome != "confirmed" for result in everything))


if __name__ == "__main__":
    main()
