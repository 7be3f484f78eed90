"""The error of KOS and its rivals in simulation and, given a folder of data sets, on real labels.

python benchmarks/kos_errors.py [--trials 300] [--data FOLDER]

Each subfolder of FOLDER holds labels.csv (task, worker, label) and gold.csv (task, label).
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from measure import hardware, print_markdown

from axioms.crowd import Responses, aggregate
from axioms.crowd.planning import estimate_quality
from axioms.crowd.simulation import Crowd, sweep

VARIANTS = {
    "majority": ("majority", {}),
    "kos": ("kos", {"warn": False}),
    "kos, as published": ("kos", {"warn": False, "normalise": False}),
    "spectral": ("spectral", {}),
    "spectral, as published": ("spectral", {"normalise": False}),
}


def simulated(trials: int) -> None:
    rates = sweep(Crowd.spammer_hammer(0.3), l=[3, 5, 7, 10, 15, 25], trials=trials)
    cells = rates["error"].map("{:.4f}".format) + rates["standard_error"].map(" ({:.4f})".format)
    rows = [[l, *row] for l, row in cells.groupby(rates["l"])]
    print_markdown(["l", *rates["method"].unique()], rows)


def real(folder: Path) -> Iterator[list[str]]:
    for path in sorted(folder.glob("*/labels.csv")):
        table = Responses.from_frame(pd.read_csv(path))
        if len(table.classes) > 2:
            continue
        gold = pd.read_csv(path.with_name("gold.csv")).set_index("task")["label"]
        row = [path.parent.name]
        for method, options in VARIANTS.values():
            labels = aggregate(table, method, **options).labels.reindex(gold.index)
            row.append(f"{(labels == gold).astype(float).where(labels.notna(), 0.5).mean():.3f}")
        estimate = estimate_quality(table)
        row += [f"{estimate.q:.2f} ({estimate.standard_error:.2f})", f"{gold_q(table, gold):.2f}"]
        yield row


def gold_q(table: Responses, gold: "pd.Series[int]") -> float:
    """The mean of (2p − 1)², unbiased for each worker and weighted by their labels."""
    frame = table.to_frame().join(gold.rename("gold"), on="task", how="inner")
    marks = (2 * (frame["label"] == frame["gold"]) - 1).groupby(frame["worker"])
    total, n = marks.sum()[marks.size() > 1], marks.size()[marks.size() > 1]
    return float(((total**2 - n) / (n - 1)).sum() / n.sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    parser.add_argument("--data", type=Path)
    arguments = parser.parse_args()
    print(hardware())
    simulated(arguments.trials)
    if arguments.data:
        print_markdown(["Set", *VARIANTS, "q estimated", "q by gold"], real(arguments.data))


if __name__ == "__main__":
    main()
