import csv
import io
from pathlib import Path

import pytest
from click.testing import CliRunner

from axioms.cli import main
from axioms.crowd import METHODS
from axioms.crowd.reports import writing

LABELS = "task,worker,label\nt10,a,x\nt10,b,x\nt10,c,y\nt2,a,y\nt2,b,y\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(LABELS)


def run(*options):
    return CliRunner().invoke(main, ["aggregate", "in.csv", *options])


def test_a_row_a_task_in_natural_order_and_a_summary_apart():
    result = run("--method", "majority")

    assert result.stdout == (
        "task,label,score,votes,agree,status\nt2,y,1,2,2,ok\nt10,x,0.666667,3,2,ok\n"
    )
    assert "5 labels, 2 tasks, 3 workers, 2 classes" in result.stderr


def test_files_are_written_in_place_of_standard_output():
    result = run("-o", "out.tsv", "--workers", "workers.csv")

    assert result.stdout == ""
    assert Path("out.tsv").read_text() == run().stdout.replace(",", "\t")
    workers = csv.DictReader(Path("workers.csv").read_text().splitlines())
    assert [(row["worker"], row["labels"], row["agreement"]) for row in workers] == [
        ("a", "2", "1"),
        ("b", "2", "1"),
        ("c", "1", "0"),
    ]


def test_formulas_stay_text_and_numbers_stay_numbers():
    Path("in.csv").write_text(
        'task,worker,label\n=1+1,@a,-1\n-2+3,+b,+x\n"a\r=b",c,-1\n', newline=""
    )

    result = run("--method", "majority", "--workers", "workers.csv")

    rows = [row[:2] for row in csv.reader(io.StringIO(result.stdout))]
    assert rows[1:] == [["'-2+3", "'+x"], ["'=1+1", "-1"], ["a\n=b", "-1"]]
    workers = csv.reader(Path("workers.csv").read_text().splitlines())
    assert [row[0] for row in workers] == ["worker", "'+b", "'@a", "c"]


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "in.csv"],
        ["-o", "link.csv"],
        ["--workers", "./in.csv"],
        ["--known", "gold.csv", "-o", "gold.csv"],
        ["-o", "out.csv", "--workers", "out.csv"],
    ],
)
def test_no_input_or_other_output_is_overwritten(options):
    Path("link.csv").hardlink_to("in.csv")
    Path("gold.csv").write_text("task,label\nt2,y\n")

    result = run(*options)

    assert result.exit_code == 2 and "Write to another file" in result.stderr
    assert Path("in.csv").read_text() == LABELS


def test_a_failed_write_leaves_the_old_output(monkeypatch):
    def fill_the_disk(frame, file, separator):
        file.write("task,la")
        raise OSError("No space left on device")

    monkeypatch.setattr(writing, "write_csv", fill_the_disk)
    Path("out.csv").write_text("old")

    assert run("-o", "out.csv").exit_code == 2
    assert Path("out.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]


def test_gold_puts_every_method_side_by_side():
    Path("gold.csv").write_text("task,label\nt10,Y\nt2,Y\n")

    result = run("--gold", "gold.csv")

    rows = {
        line.split()[0]: line.split()[1:] for line in result.stdout.splitlines() if line.strip()
    }
    assert set(METHODS) < set(rows)
    assert rows["majority"][:2] == ["0.5000", "0"]
    assert max(map(len, result.output.splitlines())) <= 80


def test_a_flag_that_the_method_cannot_use_is_refused():
    result = run("--method", "majority", "--normalise")

    assert result.exit_code == 2
    assert "majority cannot use --normalise, which is for kos" in result.stderr


def test_the_published_form_of_kos_can_be_asked_for():
    rows = [f"{t},{w},{t % 2}" for t in range(12) for w in ("busy", f"a{t // 2}", f"b{t // 3}")]
    Path("in.csv").write_text("\n".join(["task,worker,label", *rows]))

    assert "far from regular" in run("--method", "kos", "--no-normalise").stderr
    assert "far from regular" not in run("--method", "kos").stderr


def test_an_old_workbook_is_not_overwritten_with_csv():
    Path("book.xls").write_text("old")

    result = run("-o", "book.xls")

    assert result.exit_code == 2 and "End its name in" in result.stderr
    assert Path("book.xls").read_text() == "old"


def test_each_class_can_have_a_column_of_probabilities():
    rows = list(csv.DictReader(io.StringIO(run("--probabilities").stdout)))

    assert [row["probability"] for row in rows] == [rows[0]["p(y)"], rows[1]["p(x)"]]
    refused = run("--probabilities", "--method", "kos")
    assert refused.exit_code == 2 and "These do: auto, dawid-skene" in refused.stderr
