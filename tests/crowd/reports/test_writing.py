import csv
import io
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from axioms import InputError
from axioms.crowd import read_labels
from axioms.crowd.reports import writing
from axioms.crowd.reports.writing import write_csv, writer

TEXTS = ["=1+1", "a;=4+4;", "a,@b", "a\t-b", "a\n+b", 'a;"=1', "a; =1", "-1+1", "007", "#N/A"]
FRAME = pd.DataFrame({"task": TEXTS, "worker": "a", "label": TEXTS, "score": 0.5})


def written(frame, separator=","):
    file = io.StringIO()
    write_csv(frame, file, separator=separator)
    return file.getvalue()


@pytest.mark.parametrize("assumed", ",;\t")
@pytest.mark.parametrize("separator", ",\t")
def test_no_cell_is_a_formula_under_any_separator(separator, assumed):
    rows = csv.reader(io.StringIO(written(FRAME, separator)), delimiter=assumed)

    assert [cell for row in rows for cell in row if cell.lstrip().startswith((*"=+-@",))] == []


def test_an_id_is_quoted_and_a_number_is_left_alone():
    frame = pd.DataFrame({"task": ["a;=4+4;", "-1"], "label": ["1;-2", None], "p": [1 / 3, None]})

    assert written(frame) == 'task,label,p\n"a;=4+4;","1;-2",0.333333\n-1,,\n'


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.json", "a.jsonl"])
def test_typed_files_hold_text_as_it_is(tmp_path, name):
    path = tmp_path / name

    writer(path)(FRAME, path)

    assert read_labels(path).to_frame().to_numpy().tolist() == [[t, "a", t] for t in sorted(TEXTS)]


def test_a_workbook_has_text_and_numbers_and_no_formula(tmp_path):
    path = tmp_path / "a.xlsx"

    writer(path)(FRAME, path)

    rows = openpyxl.load_workbook(path).active.iter_rows(min_row=2)
    assert {"".join(cell.data_type for cell in row) for row in rows} == {"sssn"}


def test_what_a_workbook_cannot_hold_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.xlsx"
    for text in ("a\x01", "a" * 40_000):
        with pytest.raises(InputError, match="A workbook cannot hold"):
            writer(path)(pd.DataFrame({"task": [text]}), path)
    monkeypatch.setattr(writing, "EXCEL_ROWS", len(FRAME))
    with pytest.raises(InputError, match="A sheet holds 9 rows"):
        writer(path)(FRAME, path)


def test_a_name_is_honoured_or_refused(tmp_path):
    path = tmp_path / "a.tsv.gz"

    writer(path)(pd.DataFrame({"a": [1], "b": [2]}), path)

    assert pd.read_csv(path, sep="\t").to_dict("list") == {"a": [1], "b": [2]}
    for name in ("a.ods", "a.zst", "a.xlsx.gz"):
        with pytest.raises(InputError, match="End its name in"):
            writer(Path(name))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.bz2", "a.csv.xz", "a.zip"])
def test_a_compressed_file_reads_back(name, tmp_path):
    frame = pd.DataFrame({"task": ["é", "t2"], "worker": [1, 2]})
    writer(tmp_path / name)(frame, tmp_path / name)
    assert pd.read_csv(tmp_path / name).to_dict() == frame.to_dict()


def test_text_that_looks_like_an_escape_survives_a_workbook(tmp_path):
    ids, path = ["Q_x0020_1", "a _x000D__x0041_ b"], tmp_path / "a.xlsx"

    writer(path)(pd.DataFrame({"task": ids, "worker": "w", "label": "x"}), path)

    assert list(read_labels(path).tasks) == pd.read_excel(path)["task"].tolist() == ids
    assert b"_x0" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
