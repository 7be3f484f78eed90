"""Every method's accuracy on real label sets, beside crowd-kit's Dawid–Skene.

    python benchmarks/label_accuracy.py FOLDER

FOLDER holds a folder a set, each with labels.csv and gold.csv. Exits 1 if the default method
is more than 0.005 below crowd-kit on any of them.
"""

import argparse
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene
from measure import hardware, print_markdown

from axioms.crowd import aggregate, compare, read_gold, read_labels, worker_report

MARGIN = 0.005
DEFAULT, PEER = "dawid-skene", "crowd-kit DawidSkene"


def accuracy(labels: pd.Series, gold: pd.Series, classes: int) -> float:
    """As `compare` counts it: an undecided task is a guess."""
    labels = labels.reindex(gold.index)
    return float(np.where(labels.isna(), 1 / classes, labels == gold).mean())


def study(folder: Path) -> tuple[dict[str, float], dict[str, float], dict[str, str]]:
    """For one set: each method's accuracy, variations of Dawid–Skene, and the default's claims."""
    table = read_labels(folder / "labels.csv")
    gold = read_gold(folder / "gold.csv", table)
    gold = gold[gold.index.isin(table.tasks)]
    rows, votes = pd.read_csv(folder / "labels.csv", dtype=str), table.to_frame()

    def score(labels: pd.Series) -> float:
        return accuracy(labels, gold, len(table.classes))

    methods = compare(table, gold)["accuracy"].to_dict()
    methods[PEER] = score(DawidSkene().fit_predict(rows))
    methods["default minus crowd-kit"] = methods[DEFAULT] - methods[PEER]
    variations = {
        "dawid-skene, tolerance 1e-8": score(aggregate(table, tolerance=1e-8).labels),
        "crowd-kit, one vote a worker": score(DawidSkene().fit_predict(votes)),
        "crowd-kit, all 100 iterations": score(DawidSkene(tol=-np.inf).fit_predict(rows)),
    }

    result = aggregate(table)
    sure = gold[result.scores[gold.index] > 0.99]
    judged = votes[votes["task"].isin(gold.index)]
    judged = judged.assign(truth=judged["task"].map(gold))
    recall = (
        (judged["label"] == judged["truth"]).groupby([judged["worker"], judged["truth"]]).mean()
    )
    skill = recall.unstack().mean(axis=1, skipna=False)
    status = worker_report(result)["status"]
    claims = {
        "gold tasks with p > 0.99": f"{len(sure) / len(gold):.0%}",
        "right among them": f"{accuracy(result.labels, sure, len(table.classes)):.3f}",
    }
    for mark in ("spammer", "ok"):
        marked = status.index[status == mark]
        mean = skill.reindex(marked).mean()
        claims[f"workers marked {mark}"] = str(len(marked))
        claims[f"{mark}: mean recall on gold"] = "–" if np.isnan(mean) else f"{mean:.2f}"
    return methods, variations, claims


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    sets = sorted(path.parent for path in parser.parse_args().folder.glob("*/labels.csv"))
    if not sets:
        parser.error("no folder in it holds a labels.csv")
    warnings.filterwarnings("ignore", module="crowdkit")
    studies = {folder.name: study(folder) for folder in sets}
    print(hardware(), end="\n\n")
    for part in range(3):
        table = pd.DataFrame({name: parts[part] for name, parts in studies.items()})
        if part < 2:
            table = table.map(lambda value: "–" if np.isnan(value) else f"{value:z.4f}")
        print_markdown(["", *studies], table.itertuples())
    return int(any(parts[0][DEFAULT] < parts[0][PEER] - MARGIN for parts in studies.values()))


if __name__ == "__main__":
    sys.exit(main())
