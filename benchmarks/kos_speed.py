"""KOS beside crowd-kit's, from a data frame to labels, and its growth from 10⁶ to 10⁷ labels.

python benchmarks/kos_speed.py
"""

import argparse
import json

from measure import hardware, hide_pyarrow, in_child, print_markdown, timed

ITERATIONS = 10
DEGREE = 10
REPEATS = 3
RUNS = [("axioms", 10**6), ("crowd-kit", 10**6), ("normalised", 10**6), ("axioms", 10**7)]
IDS = ["integer", "text", "text-no-pyarrow"]


def run(library: str, labels: int, ids: str) -> None:
    """Time one library in this process, and print its seconds and its error."""
    if ids == "text-no-pyarrow":
        hide_pyarrow()
    import pandas as pd

    from axioms.crowd import aggregate
    from axioms.crowd.simulation import Crowd, simulate

    trial = simulate(Crowd.spammer_hammer(0.3), tasks=labels // DEGREE, l=DEGREE)
    frame, truth = trial.frame.sample(frac=1, random_state=0, ignore_index=True), trial.truth
    del trial
    if ids != "integer":
        names = pd.Index([f"id{number}" for number in range(len(truth))])
        frame = frame.assign(task=names[frame["task"]], worker=names[frame["worker"]])
        truth.index = names
    if library == "crowd-kit":
        from crowdkit.aggregation import KOS

        seconds, found = timed(lambda: KOS(n_iter=ITERATIONS).fit_predict(frame), repeats=REPEATS)
    else:
        options = {"iterations": ITERATIONS, "normalise": library == "normalised" or None}
        seconds, found = timed(lambda: aggregate(frame, "kos", **options).labels, repeats=REPEATS)
    print(json.dumps([seconds, float((found.reindex(truth.index) != truth).mean())]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ids", choices=IDS, action="append")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        library, labels, ids = arguments.child
        run(library, int(labels), ids)
        return
    rows = []
    for ids in arguments.ids or IDS:
        base = None
        for library, labels in RUNS:
            child = in_child(__file__, "--child", library, str(labels), ids)
            seconds, error = json.loads(child.output)
            base = base or seconds
            figures = f"{seconds:.3f}", f"{seconds / base:.1f}", f"{child.gigabytes:.2f}"
            rows.append([ids, library, f"{labels:,}", *figures, f"{error:.4f}"])
    print(hardware())
    print_markdown(["Ids", "Library", "Labels", "Seconds", "Ratio", "Peak GB", "Error"], rows)


if __name__ == "__main__":
    main()
