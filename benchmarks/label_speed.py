"""Dawid–Skene's speed beside crowd-kit's, and the memory that a large file takes.

    python benchmarks/label_speed.py

Exits 1 if the speed is under 15 times crowd-kit's, or the file takes 2 GB.
"""

import argparse
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measure import hardware, in_child, print_markdown, timed

from axioms.crowd import aggregate

LEAST_RATIO, MOST_GIGABYTES = 15, 2


def labels(size: int, *, text: bool) -> pd.DataFrame:
    """Shuffled binary labels, 10 a task and about 100 a worker, from workers 50% to 90% right."""
    random = np.random.default_rng(0)
    task = random.permutation(size) // 10
    worker = random.integers(size // 100, size=size)
    truth, skill = random.integers(2, size=size // 10 + 1), random.uniform(0.5, 0.9, size // 100)
    label = truth[task] ^ (random.random(size) > skill[worker])
    frame = pd.DataFrame({"task": task, "worker": worker, "label": label})
    if text:
        frame["task"] = "task" + frame["task"].astype(str)
        frame["worker"] = "worker" + frame["worker"].astype(str)
    return frame


def end_to_end(rows: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "labels.csv"), Path(folder, "out.csv")
        in_child(__file__, "--rows", str(rows), "--write", str(source))
        # As in a plain install, which has no PyArrow.
        command = "import sys; sys.modules['pyarrow'] = None; from axioms.cli import main; main()"
        run = in_child("-c", command, "aggregate", str(source), "-o", str(target))
        megabytes, tasks = source.stat().st_size / 1e6, target.read_text().count("\n") - 1
    print_markdown(
        ["rows", "file, MB", "tasks written", "seconds", "peak memory, GB"],
        [
            [
                f"{rows:,}",
                f"{megabytes:.0f}",
                f"{tasks:,}",
                f"{run.seconds:.0f}",
                f"{run.gigabytes:.2f}",
            ]
        ],
    )
    return run.gigabytes < MOST_GIGABYTES


def beside_crowd_kit(size: int, iterations: int) -> bool:
    from crowdkit.aggregation import DawidSkene

    warnings.filterwarnings("ignore", module="crowdkit")
    rows, ratios = [], []
    for ids in ("integers", "text"):
        frame = labels(size, text=ids == "text")
        # Neither may stop early.
        ours, result = timed(
            partial(aggregate, frame, "dawid-skene", iterations=iterations, tolerance=0), repeats=3
        )
        peer = DawidSkene(iterations, tol=-np.inf)
        theirs, answers = timed(partial(peer.fit_predict, frame), repeats=3)
        assert result.iterations == len(peer.loss_history_) == iterations
        same = (result.labels == answers.reindex(result.labels.index)).mean()
        ratios.append(theirs / ours)
        rows.append([ids, f"{ours:.3f}", f"{theirs:.2f}", f"{ratios[-1]:.1f}", f"{same:.1%}"])
    print_markdown(["ids", "axioms, s", "crowd-kit, s", "ratio", "same labels"], rows)
    return min(ratios) >= LEAST_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--labels", type=int, default=10**6, help="for the comparison")
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--rows", type=int, default=10**7, help="in the large file")
    parser.add_argument("--write", type=Path, help="only write the large file, here")
    given = parser.parse_args()
    if given.write:
        labels(given.rows, text=True).to_csv(given.write, index=False)
        return 0
    print(hardware(), end="\n\n")
    return int(not all([end_to_end(given.rows), beside_crowd_kit(given.labels, given.iterations)]))


if __name__ == "__main__":
    sys.exit(main())
