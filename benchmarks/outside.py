"""How many inequalities of two public suites are decided, and how many of those rest on Z3.

    python benchmarks/outside.py SUITES.jsonl [--timeout 10]

A row is {"id", "group", "formula", "box", "where", "holds"}. The group `metitarski` holds problems
of MetiTarski 2.4, by Lawrence Paulson and others. The group `olympiad` holds those that Zenan Li
and others collected for LIPS (arXiv 2502.13834; Lizn-zn/NeqLIPS). Both suites are under the MIT
licence, and neither is part of this repository. Times are processor time.
"""

import json
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import click
from measure import hardware, print_markdown, timed

import axioms


class Result(NamedTuple):
    id: str
    outcome: str
    trusts_z3: bool
    seconds: float


def measured(row: dict[str, Any], timeout: float) -> Result:
    seconds, verdict = timed(
        lambda: axioms.prove(row["formula"], row["box"], where=row["where"], timeout=timeout)
    )
    if verdict.status == "unknown":
        return Result(row["id"], "unknown", False, seconds)
    axioms.check_certificate(json.loads(json.dumps(verdict.certificate)))
    outcome = "right" if (verdict.status == "proved") == row["holds"] else "wrong"
    return Result(row["id"], outcome, "Z3" in verdict.trusted, seconds)


def summary(group: str, results: list[Result]) -> list[object]:
    right = [each for each in results if each.outcome == "right"]
    return [
        group,
        f"{len(right)}/{len(results)} ({len(right) / len(results):.0%})",
        sum(each.outcome == "wrong" for each in results),
        sum(each.trusts_z3 for each in right),
        f"{1000 * statistics.median(each.seconds for each in results):.0f}",
    ]


@click.command(help=__doc__)
@click.argument("suites", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--timeout", default=10.0, help="Seconds for each row. A busy machine needs more.")
def main(suites: Path, timeout: float) -> None:
    groups = defaultdict(list)
    for row in map(json.loads, suites.read_text().splitlines()):
        groups[row["group"]].append(result := measured(row, timeout))
        if result.outcome != "right":
            print(f"{result.outcome}: {result.id}", flush=True)
    print(hardware())
    columns = ["Suite", "Right", "Wrong", "Trust Z3", "Median, ms"]
    print_markdown(columns, [summary(*group) for group in groups.items()])


if __name__ == "__main__":
    main()
