"""Verdicts, time and memory of the verifier on corpora of labelled formulas.

    python benchmarks/verifier.py CORPUS.jsonl... [--peers PEERS.py]

A row is a loss, {"id", "formula", "ability", "truth"}; a function, {"id", "formula", "box",
"convex"}; or a statement, {"id", "formula", "property", "box", "holds"}, whose property may be
"holds" for an inequality. It may have "parameters", and a statement "where" and "modulus".
`--peers` names a script whose table PEERS holds other tools, to be timed on a corpus of functions.
Times are processor time.
"""

import json
import runpy
import signal
import statistics
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click
from measure import hardware, in_child, print_markdown, timed

Row = dict[str, Any]
PEER_SECONDS = 5
# None of these is in a corpus. They load what each tool loads on its first use.
WARM_UPS = [
    {"id": "", "formula": formula, "box": {"u": "[1, 2]", "v": "[1, 3]"}, "convex": True}
    for formula in ("u**4 - u*v**3", "(u - v)**4 + u**2/v", "exp(u - v) + Abs(u*v - 2)", "log(u)")
]


@dataclass(frozen=True)
class Result:
    id: str
    right: int
    wrong: list[str]
    unknown: list[str]
    finding: float
    checking: float


def decided(row: Row, timeout: float) -> tuple[dict[str, str], Any]:
    """The statuses by property, and the verdict or report that has them."""
    import axioms

    formula, name = row["formula"], row.get("property", "convex")
    options = {key: row[key] for key in ("where", "parameters", "modulus") if key in row}
    if "ability" in row:
        objective = axioms.Objective(formula, row["ability"], **options)
        report = axioms.verify(objective, timeout=timeout)
        return {name: report[name].status for name in report}, report
    if name == "holds":
        verdict = axioms.prove(formula, row["box"], timeout=timeout, **options)
    else:
        verdict = axioms.decide(formula, name, row["box"], timeout=timeout, **options)
    return {name: verdict.status}, verdict


def measure_row(row: Row, timeout: float) -> Result:
    import axioms

    finding, (statuses, answer) = timed(lambda: decided(row, timeout))
    saved = json.loads(json.dumps(answer.certificate))
    forget_terms()
    checking, _ = timed(lambda: axioms.check_certificate(saved, timeout=timeout))
    truth = row.get("truth") or {row.get("property", "convex"): row.get("holds", row.get("convex"))}
    unknown = [name for name in truth if statuses[name] == "unknown"]
    wrong = [name for name in truth if statuses[name] == ("refuted" if truth[name] else "proved")]
    right = len(truth) - len(wrong) - len(unknown)
    return Result(row["id"], right, wrong, unknown, finding, checking)


def forget_terms() -> None:
    """Keep the terms that a search built from speeding up the check that is timed after it."""
    from axioms.kernel import calculus, terms

    for member in (*vars(terms).values(), *vars(calculus).values()):
        if hasattr(member, "cache_clear"):
            member.cache_clear()


def ask_peer(peer: Callable[[Row], bool], row: Row) -> tuple[float, bool | None]:
    """A peer's time and its answer, which is None if it gives up, fails or runs out of time."""
    import z3

    def expire(*_: object) -> None:
        raise TimeoutError

    def ask() -> bool | None:
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return peer(row)
        return None

    signal.signal(signal.SIGALRM, expire)
    z3.set_param("timeout", 1000 * PEER_SECONDS)  # The alarm cannot stop Z3.
    signal.alarm(PEER_SECONDS)
    try:
        return timed(ask)
    finally:
        signal.alarm(0)
        z3.reset_params()


def serve(corpus: Path, timeout: float, script: Path | None) -> None:
    """Measure one corpus in this process, with any peers taking their turn at each row."""
    peers = runpy.run_path(str(script))["PEERS"] if script else {}
    loss = {"id": "", "formula": "(2*x - w - 1)**4 - x*w", "ability": "[0, 1]", "convex": False}
    quartic = {"id": "", "formula": "u**4 + 1 > u", "property": "holds", "box": {}, "holds": True}
    for row in (loss, quartic, *WARM_UPS):
        measure_row(row, timeout)
    for peer in peers.values():
        for row in WARM_UPS[:: 1 if peer.__name__.startswith("z3") else 3]:
            ask_peer(peer, row)
    ours, theirs = [], {name: [] for name in peers}
    for row in rows_of(corpus):
        ours.append(asdict(measure_row(row, timeout)))
        for name, peer in peers.items():
            theirs[name].append(ask_peer(peer, row))
    print(json.dumps({"ours": ours, "theirs": theirs}))


def rows_of(corpus: Path) -> list[Row]:
    return [json.loads(line) for line in corpus.read_text().splitlines()]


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


def beside_peers(script: Path, corpus: Path, timeout: float) -> None:
    options = ("--child", "--timeout", str(timeout), "--peers", str(script))
    run = json.loads(in_child(__file__, *options, str(corpus)).output)
    table = []
    for peer, attempts in run["theirs"].items():
        answered = [
            (answer == row["convex"], seconds, ours)
            for row, ours, (seconds, answer) in zip(
                rows_of(corpus), run["ours"], attempts, strict=True
            )
            if answer is not None
        ]
        both = [(t, ours["finding"]) for right, t, ours in answered if right and ours["right"]]
        if both:
            theirs, mine = (1000 * statistics.median(times) for times in zip(*both, strict=True))
            right = sum(right for right, _, _ in answered)
            times = (f"{theirs:.1f}", f"{mine:.1f}", f"{theirs / mine:.1f}")
            table.append([peer, right, len(answered) - right, *times])
    print_markdown(["Peer", "Right", "Wrong", "Its median, ms", "Ours, ms", "Its ÷ ours"], table)


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--peers", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--timeout", default=10.0, help="Seconds for each verdict. A busy machine needs more."
)
@click.option("--ledger", is_flag=True, help="Also time the ledger of the two papers.")
@click.option("--child", is_flag=True, hidden=True)
def main(
    corpora: tuple[Path, ...], peers: Path | None, timeout: float, ledger: bool, child: bool
) -> None:
    if child:
        return serve(corpora[0], timeout, peers)
    print(hardware(), end="\n\n")
    runs = {c: in_child(__file__, "--child", "--timeout", str(timeout), str(c)) for c in corpora}
    results = {c: [Result(**r) for r in json.loads(run.output)["ours"]] for c, run in runs.items()}
    print_markdown(
        ["Corpus", "Right", "Wrong", "Median, ms", "Longest, s", "Check ÷ find (worst)", "Peak MB"],
        (summary(corpus.name, results[corpus], runs[corpus].gigabytes) for corpus in corpora),
    )
    for corpus in corpora:
        for result in results[corpus]:
            for kind, names in (("Wrong", result.wrong), ("Unknown", result.unknown)):
                print("".join(f"{kind}: {result.id} {name}\n" for name in names), end="")
        if peers and all("convex" in row for row in rows_of(corpus)):
            beside_peers(peers, corpus, timeout)
    if ledger:
        whole = in_child("-m", "proofs")
        print(f"The ledger takes {whole.seconds:.1f} s and {1000 * whole.gigabytes:.0f} MB.")
    sys.exit(any(result.wrong for found in results.values() for result in found))


if __name__ == "__main__":
    main()
