"""How many answers of a corpus are proved and right, and in how much processor time.

    python benchmarks/answers.py CORPUS.jsonl

A row has an "id", a "question" such as "prox", its arguments, and "checks": pairs of values to call
the answer with and what it must give. For "convex_set" one check says whether the set is convex.
"""

import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

import axioms


def _numbers(value: Any) -> np.ndarray:
    return np.array(json.loads(json.dumps(value).replace('oo"', 'inf"')), dtype=float)


def outcome(row: dict[str, Any]) -> tuple[str, float]:
    asked = [row["formula"], *([row["property"]] if "property" in row else []), row["box"]]
    options = {key: row[key] for key in ("where", "parameters") if key in row}
    start = time.process_time()
    answer = getattr(axioms, row["question"])(*asked, **options, timeout=60)
    seconds = time.process_time() - start
    if answer.status == "unknown":
        return "unknown", seconds
    axioms.check_certificate(json.loads(json.dumps(answer.certificate)))
    for values, expected in row["checks"]:
        got = answer.status == "proved" if row["question"] == "convex_set" else answer(**values)
        if got is None and row["question"] == "when":
            return "unknown", seconds
        if not np.allclose(np.array(got, dtype=float), _numbers(expected), 1e-6, 1e-6, True):
            return "wrong", seconds
    return "right", seconds


def main(path: str) -> int:
    axioms.minimum("x**4 + x")  # Imports are not timed.
    found = {
        row["id"]: outcome(row) for row in map(json.loads, Path(path).read_text().splitlines())
    }
    for name, (result, _) in found.items():
        if result != "right":
            print(result, name)
    tally, times = Counter(result for result, _ in found.values()), [t for _, t in found.values()]
    print(
        f"{dict(tally)}; median {1000 * statistics.median(times):.0f} ms, most {max(times):.1f} s"
    )
    return int("wrong" in tally)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
