"""Every method's accuracy on real and simulated crowds, beside crowd-kit's Dawid–Skene.

    python benchmarks/label_accuracy.py FOLDER

Exits 1 if on a real set `auto` is more than a point below crowd-kit, or on pilots below the vote.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene
from crowds import KINDS
from gold import accuracy, calibration_error, credit, folders, read
from measure import hardware, print_markdown

from axioms.crowd import Responses, aggregate, compare, worker_report

PEER = "crowd-kit DawidSkene"
BEHIND_BEST, PILOTS = "auto minus the best", "pilots, auto minus the vote"
MODELS = ("majority", "dawid-skene", "glad")


def pilot(table: Responses, gold: pd.Series, seed: int) -> float:
    """The lead of `auto` over the vote on 20 tasks of 3 votes."""
    gold = gold[gold.index.isin(table.tasks[table.task_degrees >= 3])].sample(20, random_state=seed)
    rows = table.to_frame()
    rows = rows[rows["task"].isin(gold.index)].sample(frac=1, random_state=seed)
    rows = rows.groupby("task").head(3)
    return accuracy(aggregate(rows), gold) - accuracy(aggregate(rows, "majority"), gold)


def study(folder: Path) -> tuple[dict, dict, dict]:
    """For one set: each method's accuracy, the probabilities, and the marks on workers."""
    table, gold = read(folder)
    methods = compare(table, gold)["accuracy"].to_dict()
    peer = DawidSkene().fit_predict(pd.read_csv(folder / "labels.csv", dtype=str))
    methods[PEER] = credit(peer, gold, len(table.classes)).mean()
    methods[BEHIND_BEST] = methods["auto"] - np.nanmax(list(methods.values()))
    methods[PILOTS] = np.mean([pilot(table, gold, seed) for seed in range(100)])

    auto = aggregate(table)
    sure = auto.scores[gold.index].to_numpy() >= 0.99
    probabilities = {
        "calibration error, auto": calibration_error(auto, gold),
        "calibration error, dawid-skene": calibration_error(auto.dawid_skene, gold),
        "wrong at p ≥ 0.99, auto": f"{(auto.labels[gold.index] != gold)[sure].sum()}/{sure.sum()}",
        "auto's least accuracy, seeds 0 to 2": min(
            accuracy(aggregate(table, seed=seed), gold) for seed in range(3)
        ),
    }

    judged = table.to_frame().merge(gold.rename("truth"), left_on="task", right_index=True)
    right = judged["label"] == judged["truth"]
    recall = right.groupby([judged["worker"], judged["truth"]]).mean().unstack()
    status, marks = worker_report(auto)["status"], {}
    for mark in ("spammer", "ok"):
        marked = status.index[status == mark]
        marks[f"workers marked {mark}"] = str(len(marked))
        marks[f"{mark}: mean recall on gold"] = (
            recall.mean(axis=1, skipna=False).reindex(marked).mean()
        )
    return methods, probabilities, marks


def simulated(kind: str) -> dict:
    frame, truth = KINDS[kind](np.random.default_rng(1))
    table = Responses.of(frame)
    results = {method: aggregate(table, method) for method in (*MODELS, "auto")}
    return {method: accuracy(result, truth) for method, result in results.items()} | {
        "calibration error": calibration_error(results["auto"], truth),
    }


def show(columns: dict[str, dict], *, mean: bool = False) -> None:
    table = pd.DataFrame(columns)
    if mean:
        table["mean"] = table.apply(
            lambda row: np.nan if isinstance(row.iloc[0], str) else row.mean(skipna=False), axis=1
        )
    cells = table.map(lambda v: v if isinstance(v, str) else "–" if np.isnan(v) else f"{v:z.3f}")
    print_markdown(["", *table], cells.itertuples())


def main() -> int:
    warnings.filterwarnings("ignore", module="crowdkit")
    studies = {folder.name: study(folder) for folder in folders(__doc__.splitlines()[0])}
    print(hardware(), end="\n\n")
    for part in range(3):
        show({name: parts[part] for name, parts in studies.items()}, mean=part < 2)
    show({kind: simulated(kind) for kind in KINDS})
    return int(any(min(m["auto"] - m[PEER], m[PILOTS]) < -0.01 for m, *_ in studies.values()))


if __name__ == "__main__":
    sys.exit(main())
