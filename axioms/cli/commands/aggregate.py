"""`axioms aggregate`: a file of crowd labels in, one label a task out."""

import io
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from axioms.cli.label_files import INPUT, OUTPUT, layout_options, say
from axioms.cli.terminal import print_table, progress
from axioms.crowd.methods.registry import METHODS, RECORDS, aggregate, options_of
from axioms.errors import InputError
from axioms.output.files import check_paths, replacing

if TYPE_CHECKING:
    import pandas as pd

    from axioms.crowd.results.aggregation import Aggregation
    from axioms.crowd.tables.table import Responses


@click.command("aggregate")
@click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=METHODS[0],
    metavar="NAME",
    help=f"One of {', '.join(METHODS)}. The first is the default.",
)
@layout_options
@click.option("--known", type=INPUT, help="True labels that steer the worker estimates.")
@click.option(
    "--gold",
    type=INPUT,
    help="True labels to score on. Prints every method's accuracy and time in place of the labels.",
)
@click.option("--known-sheet", metavar="NAME", help="The sheet or zip member that --known means.")
@click.option("--gold-sheet", metavar="NAME", help="The sheet or zip member that --gold means.")
@click.option(
    "--iterations", type=click.IntRange(min=1), metavar="N", help="The most iterations to run."
)
@click.option(
    "--normalise/--no-normalise",
    default=None,
    help="For kos and spectral, divide by each worker's load. By default, where loads are uneven.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="For methods that draw random numbers.",
)
@click.option(
    "-o", "--output", type=OUTPUT, help="Write the labels here, as CSV, .xlsx, .parquet or .jsonl."
)
@click.option("--probabilities", is_flag=True, help="Add a column with each class's probability.")
@click.option(
    "--workers", type=OUTPUT, help="Write a row a worker here, with likely spammers marked."
)
def command(
    files: tuple[Path, ...],
    method: str,
    known: Path | None,
    gold: Path | None,
    known_sheet: str | None,
    gold_sheet: str | None,
    iterations: int | None,
    normalise: bool | None,
    seed: int,
    output: Path | None,
    probabilities: bool,
    workers: Path | None,
    **layout: Any,
) -> None:
    """Infer one label a task from files of crowd labels.

    A FILE is CSV, Excel, Parquet, JSON or JSON Lines, perhaps packed by gzip or zip. It has the
    columns task, worker and label, or comes from Mechanical Turk, Toloka, CrowdFlower, Zooniverse,
    Label Studio, Labelbox, Prodigy, doccano or peerannot. Where there is no worker column, the file
    or sheet names the worker, or else each row is one vote.

    Up to 20 million labels are read. The result goes to standard output as CSV, and notes to
    standard error.
    """
    from axioms.crowd.reading.labels import read_gold, read_labels
    from axioms.crowd.reports.workers import worker_report
    from axioms.crowd.reports.writing import in_natural_order, writer

    layout = {name: value for name, value in layout.items() if value}
    output = None if output == Path("-") else output
    if workers == Path("-"):
        raise InputError("--workers needs a file: standard output is for the labels.")
    check_paths([*files, known, gold], [output, workers])
    writers = {path: writer(path) for path in (output, workers) if path}
    truths = {"known": (known, known_sheet), "gold": (gold, gold_sheet)}
    for flag, (path, sheet) in truths.items():
        if sheet is not None and path is None:
            raise InputError(f"--{flag}-sheet goes with --{flag}.")
    for flag, given in (("known", known), ("iterations", iterations), ("normalise", normalise)):
        if given is not None and flag not in options_of(method):
            others = ", ".join(name for name in METHODS if flag in options_of(name))
            raise InputError(f"The method {method} cannot use --{flag}, which is for {others}.")
    if probabilities and not RECORDS[method].probabilities:
        others = ", ".join(name for name in METHODS if RECORDS[name].probabilities)
        raise InputError(f"The method {method} gives no probabilities. These do: {others}.")

    with ExitStack() as stack:
        # Claimed first, so that a bad path fails before the work, and released together.
        labels_path, workers_path = (
            p and stack.enter_context(replacing(p)) for p in (output, workers)
        )
        with progress("Reading"):
            table = read_labels(files, **layout)
        shared = {
            name: layout[name] for name in layout.keys() & {"task", "label", "blank", "encoding"}
        }
        answers, truth = (
            read_gold(path, table, sheet=sheet or (), **shared) if path else None
            for path, sheet in truths.values()
        )
        say(f"Read {table.summary()}.", *table.notes)
        options = {"iterations": iterations, "seed": seed, "known": answers}
        if truth is not None:
            _compare(table, truth, options)
            if output is None and workers is None:
                return
        if normalise is not None:
            options["normalise"] = normalise
        result = _run(table, method, options)
        say(*result.notes[len(table.notes) :], f"By {result.summary()}.")
        rows = result.to_frame(probabilities=probabilities)
        if workers and workers_path:
            report = worker_report(result)
            writers[workers](in_natural_order(report), workers_path)
            marked = [(report["status"] == mark).sum() for mark in ("spammer", "contrary")]
            say(f"Likely spammers: {marked[0]:,}. Contrary workers: {marked[1]:,}.")
        if output and labels_path:
            with progress("Writing"):
                writers[output](in_natural_order(rows), labels_path)
    if output is None and gold is None:
        _print(in_natural_order(rows))


def _run(table: "Responses", method: str, options: dict[str, Any]) -> "Aggregation":
    import warnings

    from axioms.crowd.methods.auto import STEPS
    from axioms.crowd.methods.kos import KosWarning

    counts = "on_step" in options_of(method)
    bar = progress(f"Running {method}", STEPS if counts else None)
    with bar as advance, warnings.catch_warnings():
        warnings.simplefilter("ignore", KosWarning)  # The notes say the same.
        if counts:
            options["on_step"] = advance
        return aggregate(table, method, **options)


def _compare(table: "Responses", truth: "pd.Series[Any]", options: dict[str, Any]) -> None:
    from axioms.crowd.reports.comparison import compare

    with progress("Comparing", len(METHODS)) as advance:
        scores = compare(table, truth, on_method=advance, **options)
    print_table(
        ["method", "accuracy", "undecided", "seconds"],
        (
            [method, f"{accuracy:.4f}", undecided, f"{seconds:.3f}"] if ran else [method, *"---"]
            for (method, accuracy, undecided, seconds, _), ran in zip(
                scores.itertuples(), scores["accuracy"].notna(), strict=True
            )
        ),
    )
    alike: dict[str, list[str]] = {}
    for method, note in zip(scores.index, scores["note"], strict=True):
        if note:
            shared = note.removeprefix(f"{method.split(',')[0]} ")
            alike.setdefault(shared, []).append(method)
    notes = (f"{'; '.join(methods)}: {note}" for note, methods in alike.items())
    say(*scores.attrs["notes"], *notes)


def _print(frame: "pd.DataFrame") -> None:
    from axioms.crowd.reports.writing import write_csv

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale, no id is lost.
    write_csv(frame, sys.stdout)
    sys.stdout.flush()
