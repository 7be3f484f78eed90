"""`fit` with the paper's objectives beside majority vote, on a simulated crowd and on real ones.

python benchmarks/fit_accuracy.py [FOLDER ...]

Each folder holds labels.csv (task, worker, label) and gold.csv (task, label).
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from measure import hardware, print_markdown, timed

from axioms.crowd import aggregate, fit, read_gold, read_labels
from axioms.crowd.simulation import Crowd, simulate

MODELS = ("additive-noise", "glad", "minimax-entropy", "dawid-skene")


def rows(name, table, truth):
    methods = {"majority": partial(aggregate, table, "majority")}
    methods |= {f"fit, {model}": partial(fit, model, table) for model in MODELS}
    methods["theorem3-cut"] = partial(aggregate, table, "theorem3-cut")
    for method, run in methods.items():
        seconds, result = timed(run)
        labels = result.labels.reindex(truth.index)
        right = (labels == truth).fillna(False).to_numpy(bool)
        accuracy = np.where(labels.isna(), 0.5, right).mean()
        minima = len(result.minima) if hasattr(result, "minima") else ""
        yield name, method, f"{accuracy:.4f}", int(labels.isna().sum()), minima, f"{seconds:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    trial = simulate(Crowd.spammer_hammer(0.3), tasks=1000, l=10)
    sets = [("simulated", trial.table, trial.truth)]
    for folder in parser.parse_args().folders:
        table = read_labels(folder / "labels.csv")
        sets.append((folder.name, table, read_gold(folder / "gold.csv", table)))
    print(hardware())
    print_markdown(
        ["Data", "Method", "Accuracy", "Tied", "Minima", "Seconds"],
        (row for each in sets for row in rows(*each)),
    )


if __name__ == "__main__":
    main()
