"""Time and memory to read labels from each kind of file.

    python benchmarks/reading.py

Exits 1 if Parquet takes over a third of CSV's time, or if text in JSON Lines adds to the memory.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from measure import hardware, in_child, print_markdown

MOST_SHARE, MOST_GROWTH = 1 / 3, 1.1
TEXT = 300  # The characters that each record of text.jsonl carries beside its label.


def write(path: Path, rows: int) -> None:
    from label_speed import labels

    frame = labels(rows, text=True)
    if path.suffix == ".csv":
        frame.to_csv(path, index=False)
    elif path.suffix == ".parquet":
        frame.to_parquet(path, index=False)
    else:
        with path.open("w") as file:
            for low in range(0, rows, 100_000):
                block = frame[low : low + 100_000]
                if path.stem == "text":
                    block = block.assign(text=block.index.astype(str).str.ljust(TEXT, "x"))
                file.write(block.to_json(orient="records", lines=True))


def read(path: Path) -> None:
    from axioms.crowd import read_labels

    start = time.process_time()
    table = read_labels(path)
    seconds = time.process_time() - start
    print(json.dumps([seconds, table.summary(), int(table.task[table.label == 1].sum())]))


def compare(rows: int, *names: str) -> tuple[float, float]:
    """Read the same labels from two files, and give the second's time and memory as ratios."""
    runs, tables, lines = [], [], []
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            in_child(__file__, "--rows", str(rows), "--write", str(path))
            run = in_child(__file__, "--read", str(path))
            megabytes = path.stat().st_size / 1e6
        seconds, *table = json.loads(run.output)
        runs.append((seconds, run.gigabytes))
        tables.append(table)
        lines.append([name, f"{megabytes:,.0f}", f"{seconds:.1f}", f"{run.gigabytes:.2f}"])
    assert tables[0] == tables[1], tables
    print_markdown(["file", "MB", "seconds", "peak memory, GB"], lines)
    return runs[1][0] / runs[0][0], runs[1][1] / runs[0][1]


def speed(rows: int) -> bool:
    return compare(rows, "labels.csv", "labels.parquet")[0] < MOST_SHARE


def memory(rows: int) -> bool:
    return compare(rows, "labels.jsonl", "text.jsonl")[1] < MOST_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=10**7)
    parts = {part.__name__: part for part in (speed, memory)}
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--write", type=Path, help="only write this file")
    parser.add_argument("--read", type=Path, help="only read this file")
    given = parser.parse_args()
    if given.write:
        write(given.write, given.rows)
    elif given.read:
        read(given.read)
    else:
        print(hardware(), end="\n\n")
        met = [part(given.rows) for name, part in parts.items() if given.only in (None, name)]
        return int(not all(met))
    return 0


if __name__ == "__main__":
    sys.exit(main())
