"""Verdicts, time and memory of the verifier on corpora of labelled formulas.

    python benchmarks/verifier.py CORPUS.jsonl... [--peers PEERS.py]

A row is {"id", "formula", "ability", "truth"} or {"id", "formula", "box", "convex"}, and may have
"parameters". `--peers` names a script that times other tools on a corpus of the second kind.
"""

import json
import statistics
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click
from measure import hardware, in_child, print_markdown


@dataclass(frozen=True)
class Result:
    id: str
    right: int
    wrong: list[str]
    unknown: list[str]
    finding: float
    checking: float


def measure_row(row: dict[str, Any]) -> Result:
    import axioms

    formula, parameters = row["formula"], row.get("parameters")
    start = time.perf_counter()
    if "box" in row:
        verdict = axioms.convex(formula, row["box"], parameters=parameters)
        finding = time.perf_counter() - start
        statuses, certificate = {"convex": verdict.status}, verdict.certificate
    else:
        report = axioms.verify(axioms.Objective(formula, row["ability"], parameters=parameters))
        finding = time.perf_counter() - start
        statuses, certificate = {name: report[name].status for name in report}, report.certificate
    saved = json.loads(json.dumps(certificate))
    start = time.perf_counter()
    axioms.check_certificate(saved)
    checking = time.perf_counter() - start
    truth = row.get("truth") or {"convex": row["convex"]}
    unknown = [name for name in truth if statuses[name] == "unknown"]
    wrong = [name for name in truth if statuses[name] == ("refuted" if truth[name] else "proved")]
    right = len(truth) - len(wrong) - len(unknown)
    return Result(row["id"], right, wrong, unknown, finding, checking)


def serve(corpus: Path) -> None:
    """Measure one corpus in this process. Imports are not timed, for us or for the peers."""
    measure_row({"id": "", "formula": "(2*x - w - 1)**4 - x*w", "ability": "[0, 1]", "convex": 0})
    rows = [json.loads(line) for line in corpus.read_text().splitlines()]
    print(json.dumps([asdict(measure_row(row)) for row in rows]))


def summary(name: str, results: list[Result], gigabytes: float) -> list[object]:
    right = sum(r.right for r in results)
    wrong, unknown = sum(len(r.wrong) for r in results), sum(len(r.unknown) for r in results)
    times = [r.finding for r in results]
    ratios = [r.checking / r.finding for r in results]
    return [
        name,
        f"{right}/{right + wrong + unknown}",
        wrong,
        f"{1000 * statistics.median(times):.0f}",
        f"{max(times):.1f}",
        f"{statistics.median(ratios):.2f} ({max(ratios):.2f})",
        f"{1000 * gigabytes:.0f}",
    ]


def beside_peers(script: Path, corpus: Path, results: list[Result]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        details = Path(folder, "details.jsonl")
        in_child(str(script), str(corpus), "--details", str(details))
        attempts = [json.loads(line) for line in details.read_text().splitlines()]
    ours = {r.id: r.finding for r in results if r.right}
    rows = []
    for peer in dict.fromkeys(attempt["peer"] for attempt in attempts):
        own = [attempt for attempt in attempts if attempt["peer"] == peer]
        both = [a for a in own if a["outcome"] == "right" and a["id"] in ours]
        theirs = statistics.median(a["seconds"] for a in both)
        mine = statistics.median(ours[a["id"]] for a in both)
        counts = [sum(a["outcome"] == outcome for a in own) for outcome in ("right", "wrong")]
        rows.append(
            [peer, *counts, f"{1000 * theirs:.1f}", f"{1000 * mine:.1f}", f"{mine / theirs:.2f}"]
        )
    print_markdown(["Peer", "Right", "Wrong", "Its median, ms", "Ours, ms", "Ratio"], rows)


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--peers", type=click.Path(exists=True, path_type=Path))
@click.option("--child", is_flag=True, hidden=True)
def main(corpora: tuple[Path, ...], peers: Path | None, child: bool) -> None:
    if child:
        return serve(corpora[0])
    print(hardware(), end="\n\n")
    runs = {corpus: in_child(__file__, "--child", str(corpus)) for corpus in corpora}
    results = {c: [Result(**row) for row in json.loads(run.output)] for c, run in runs.items()}
    print_markdown(
        ["Corpus", "Right", "Wrong", "Median, ms", "Longest, s", "Check ÷ find (worst)", "Peak MB"],
        (summary(corpus.name, results[corpus], runs[corpus].gigabytes) for corpus in corpora),
    )
    for corpus in corpora:
        for result in results[corpus]:
            for kind, names in (("Wrong", result.wrong), ("Unknown", result.unknown)):
                print("".join(f"{kind}: {result.id} {name}\n" for name in names), end="")
        if peers and all("box" in json.loads(line) for line in corpus.read_text().splitlines()):
            beside_peers(peers, corpus, results[corpus])
    ledgers = {pattern: in_child("-m", "proofs", *pattern.split()) for pattern in ("shah_zhou", "")}
    print_markdown(
        ["Ledger", "Seconds", "Peak MB"],
        (
            [p or "whole", f"{r.seconds:.1f}", f"{1000 * r.gigabytes:.0f}"]
            for p, r in ledgers.items()
        ),
    )
    sys.exit(any(result.wrong for found in results.values() for result in found))


if __name__ == "__main__":
    main()
