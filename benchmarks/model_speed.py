"""The speed of `glad` and `auto` beside crowd-kit, and the memory of `auto` and Dawid–Skene.

    python benchmarks/model_speed.py PATH/TO/trec

Exits 1 if `glad` is under 50 times as fast as crowd-kit's, `auto` takes over 5 times as long as
crowd-kit's Dawid–Skene, or a run takes 3 GB.
"""

import argparse
import sys
import warnings
from pathlib import Path

from measure import hardware, in_child, print_markdown, timed

LARGE = [("dawid-skene", 10**5, 200), ("auto", 10**6, 2), ("auto", 10**6, 10), ("auto", 10**6, 500)]


def run(method: str, labels: int, classes: int) -> None:
    """Print the processor time of a run with 5 labels a task and 100 a worker."""
    import numpy as np
    import pandas as pd

    from axioms.crowd import aggregate

    rng = np.random.default_rng(0)
    task, worker = np.arange(labels) // 5, rng.integers(labels // 100, size=labels)
    right = rng.random(labels) < rng.uniform(0.4, 0.9, labels // 100)[worker]
    label = np.where(right, task % classes, rng.integers(classes, size=labels))
    frame = pd.DataFrame({"task": task, "worker": worker, "label": label})
    print(timed(lambda: aggregate(frame, method).labels)[0])


def memory() -> bool:
    runs = [in_child(__file__, "--child", *map(str, case)) for case in LARGE]
    print_markdown(
        ["Method", "Labels", "Classes", "Seconds", "Peak GB"],
        (
            [method, f"{labels:,}", classes, f"{float(child.output):.1f}", f"{child.gigabytes:.2f}"]
            for (method, labels, classes), child in zip(LARGE, runs, strict=True)
        ),
    )
    return all(child.gigabytes < 3 for child in runs)


def beside_crowd_kit(folder: Path) -> bool:
    import numpy as np
    import pandas as pd
    from crowdkit.aggregation import GLAD, DawidSkene
    from crowds import graded

    from axioms.crowd import aggregate

    warnings.filterwarnings("ignore", module="crowdkit")
    simulated, truth = graded(np.random.default_rng(0), classes=2, tasks=2000, votes=10)
    real, gold = pd.read_csv(folder / "labels.csv"), pd.read_csv(folder / "gold.csv", index_col=0)

    def row(method, peer, name, frame, truth, repeats):
        ours, found = timed(lambda: aggregate(frame, method).labels, repeats=3)
        theirs, answers = timed(lambda: peer().fit_predict(frame), repeats=repeats)
        right = (f"{(a.reindex(truth.index) == truth).mean():.3f}" for a in (found, answers))
        times = f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.3g}"
        return theirs / ours, [method, peer.__name__, f"{name}, {len(frame):,}", *times, *right]

    (glad, first), (auto, second) = (
        row("glad", GLAD, "simulated", simulated, truth, 1),
        row("auto", DawidSkene, folder.name, real, gold["label"], 3),
    )
    columns = [
        "Ours",
        "crowd-kit's",
        "Labels",
        "Ours, s",
        "Theirs, s",
        "Ratio",
        "Our accuracy",
        "Theirs",
    ]
    print_markdown(columns, [first, second])
    return glad >= 50 and auto >= 1 / 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", help="with labels.csv and gold.csv")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        run(given.child[0], *map(int, given.child[1:]))
        return 0
    if given.folder is None:
        parser.error("give the folder of a set")
    print(hardware(), end="\n\n")
    return int(not all([memory(), beside_crowd_kit(given.folder)]))


if __name__ == "__main__":
    sys.exit(main())
