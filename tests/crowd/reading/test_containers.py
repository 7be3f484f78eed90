import gzip
import sys
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from axioms import InputError
from axioms.crowd import Responses, read_gold, read_labels
from axioms.crowd.reading import limits

RECORDS = [
    {"task": "007", "worker": "NA", "label": "yes"},
    {"task": "007", "worker": "ann", "label": "yes"},
    {"task": "7", "worker": "NA", "label": None},
    {"task": "7", "worker": "ann", "label": "no"},
]
VOTES = ["007 NA yes", "007 ann yes", "7 ann no"]
KINDS = ["csv", "xlsx", "parquet", "json", "jsonl"]
ANN, BOB = [["item", "label"], [1, "x"], [2, "y"]], [["item", "label"], [1, "y"]]
BY_NAME = ["1 ann x", "1 bob y", "2 ann y"]


@pytest.mark.parametrize("packing", ["", ".gz", ".zip"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_container_gives_the_same_labels(save, votes, kind, packing):
    def saved(stem, records):
        name = f"{stem}.{kind}"
        return save(name + packing, {name: records} if packing == ".zip" else records)

    wide = [{"id": "007", "ann": "yes", "NA": "yes"}, {"id": "7", "ann": "no", "NA": None}]

    table = read_labels(saved("long", RECORDS))

    assert votes(table) == votes(read_labels(saved("wide", wide), wide=True)) == VOTES
    assert table.notes == ("Skipped 1 blank label.",)
    gold = saved("gold", [{"task": "007", "truth": "YES"}, {"task": "7", "truth": None}])
    assert read_gold(gold, table).to_dict() == {"007": "yes"}


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
def test_json_is_read_in_each_shape_that_pandas_writes(save, votes, orient):
    assert votes(read_labels(save("a.json", pd.DataFrame(RECORDS).to_json(orient=orient)))) == VOTES


def test_json_may_be_wrapped_or_be_lines(save, votes):
    lines = save("a.jsonl", RECORDS).read_text()

    for content in ({"count": 4, "labels": RECORDS}, pd.DataFrame(RECORDS).to_dict("list"), lines):
        assert votes(read_labels(save("a.json", content))) == VOTES


def test_a_key_that_comes_late_is_not_lost(save, votes):
    wide = [{"id": i, "ann": "xy"[i % 2]} for i in range(300)] + [{"id": 0, "bob": "y"}]
    long = RECORDS * 75 + [{"Task": "8", "WORKER": "bob", "Label": "no", "more": 1}]

    assert "0 bob y" in votes(read_labels(save("wide.jsonl", wide), wide=True))
    assert "8 bob no" in votes(read_labels(save("long.jsonl", long)))


@pytest.mark.parametrize("kind", ["parquet", "json", "jsonl"])
def test_ids_keep_every_digit(save, kind):
    ids = [2**62, 2**62 + 1]

    table = read_labels(save(f"a.{kind}", [{"task": i, "worker": 1.0, "label": 2} for i in ids]))

    assert list(table.tasks) == list(map(str, ids)) and list(table.workers) == ["1"]


@pytest.mark.parametrize("kind", ["parquet", "xlsx"])
def test_an_id_that_a_float_has_rounded_is_reported(save, kind):
    table = read_labels(save(f"a.{kind}", [{"task": 1.234567e20, "worker": "a", "label": "x"}]))

    assert "damaged task ids" in table.notes[0]


def test_a_parquet_index_is_a_column_and_unused_categories_are_nothing(tmp_path, votes):
    path = tmp_path / "a.parquet"
    workers = pd.Categorical(["a", "a"], ["a", "gone"])
    frame = pd.DataFrame({"worker": workers, "label": [["y", "x"], ["x"]]})
    frame.rename_axis("task").to_parquet(path)
    assert votes(read_labels(path)) == ["0 a x|y", "1 a x"]

    frame.assign(task=[5, 6], label=[True, False]).to_parquet(path, row_group_size=1)
    assert votes(read_labels(path)) == ["5 a True", "6 a False"]
    assert list(read_labels(path).workers) == ["a"]

    pd.DataFrame({"a": [0, 1], "b": [0, None]}, ["p", "q"]).to_parquet(path)
    assert votes(read_labels(path, wide=True)) == ["p a 0", "p b 0", "q a 1"]


def test_a_sheet_is_read_as_it_shows(tmp_path, votes):
    book = openpyxl.Workbook()
    for row in (["Batch 3"], [], ["task", "worker", "label"], [7, datetime(2024, 5, 1), 1.0]):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    hidden = book.create_sheet("old")
    hidden.sheet_state = "hidden"
    hidden.append(["task", "worker", "label"])
    hidden.append([1, 2, 3])
    book.save(tmp_path / "a.xlsx")

    table = read_labels(tmp_path / "a.xlsx")

    assert votes(table) == ["007 2024-05-01 1"]
    assert "old (hidden)" in " ".join(table.notes)


@pytest.mark.parametrize(
    "files",
    [
        {"ann.csv": ANN, "bob.csv.gz": BOB},
        {"ann/labels.csv": ANN, "bob/labels.csv": BOB},
        {"ann.xlsx": ANN, "bob.xlsx": BOB},
        {"a.xlsx": {"Read me": [["Label each item."]], "ann": ANN, "bob": BOB, "Sheet3": []}},
        {"a.zip": {"x/ann.csv": ANN, "x/bob.xlsx": {"bob": BOB}, "__MACOSX/._ann.csv": "\0"}},
        {"a.zip": {"ann.xlsx": ANN, "bob.csv": BOB, "README.md": "Hello", "cy.csv": ""}},
        {"ann.csv": ANN, "rest.jsonl": [{"task": 1, "rater": "bob", "label": "y"}]},
    ],
)
def test_the_file_or_sheet_names_the_worker(save, votes, files):
    assert votes(read_labels([save(*file) for file in files.items()])) == BY_NAME


def test_sheets_are_chosen_by_name(save, votes):
    path = save("a.xlsx", {"Labels": RECORDS, "Gold": [["task", "label"], ["7", "yes"]]})

    with pytest.raises(InputError, match=r"sheet 'Gold': There is no worker column.*sheet="):
        read_labels(path)
    with pytest.raises(InputError, match=r"no 'x' for sheet=\. There are 'Labels', 'Gold'"):
        read_labels(path, sheet="x")
    table = read_labels(path, sheet="labels")
    assert votes(table) == VOTES
    assert read_gold(path, table, sheet="Gold").to_dict() == {"7": "yes"}


def test_members_are_chosen_by_name(save, votes):
    path = save("a.zip", {"ann.csv": ANN, "bob.csv": BOB, "cy.csv": BOB})

    assert votes(read_labels(path, sheet=["ann", "bob.csv"])) == BY_NAME


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.json", "a.jsonl", "a.csv.gz", "a.zip"])
def test_a_file_cut_short_is_refused(save, name):
    whole = save(name, {"a.csv": RECORDS} if name == "a.zip" else RECORDS).read_bytes()

    for size in (0, 3, len(whole) // 2, len(whole) - 5):
        with pytest.raises(InputError, match=rf"{name}: .*(cut short|is empty)"):
            read_labels(save(name, whole[:size]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"task": 1, "rater": 1, "label": 1}\n\n{"task": 2,', "Line 3 is not valid"),
        ("a.jsonl", '{"task": 1, "rater": 1, "label": 1}\n7\n', "Line 2 should be a JSON object"),
        ("a.jsonl", '{"task": 1, "rater": 1, "label": 1, "label": 2}', "'label' stands twice"),
        ("a.jsonl", '{"task": "\\ud83d", "rater": 1, "label": 1}', "half a character"),
        ("a.jsonl", '[\n{"task": 1}\n]', "named .json"),
        ("a.json", '[\n{"task": 1,}]', r"Line 2 is not valid JSON \(.* column \d+"),
        ("a.json", "[" * 100_000, "too deep"),
        ("a.json", [*RECORDS, {"task": 1, "label": "x"}], "Record 5 has the label 'x' but no work"),
        ("a.parquet", [*RECORDS, {"worker": "a", "label": "x"}], "Row 5 has the label 'x' but no"),
        ("a.parquet", [{"task": 1, "worker": 1, "label": "[[1]]"}], "Row 1: the column 'label'"),
        ("a.xlsx", [*RECORDS, {"worker": "a", "label": "x"}], "'Sheet1': Row 6 has the label"),
        ("a.xlsx", ANN, "no column 'worker'"),
        ("a.xlsx", [["p", "q"], [1, 2]], "'task', 'worker' or 'label'. The columns are 'p', 'q'"),
        ("a.xlsx", "task,worker,label\n", "cannot be read as an Excel workbook"),
        ("a.csv", ANN, "no column 'worker'"),
        ("a.csv", b"PK\x03\x04\x14\0", "not CSV, but a zip archive or a workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "Save it as .xlsx"),
        ("a.txt", '[\n {"task": 1}]', "not CSV, but JSON"),
        (
            "a.zip",
            {"ann.csv": ANN, "all.csv": "item,coder,label\n1,p,x\n1,q,y\n2,p,x\n2,q,y\n"},
            "all.csv: No column names the worker, and 2 tasks have several labels",
        ),
        ("a.csv", "id,text,coder,label\n1,hello,p,x\n", "no column 'task' or 'worker'"),
        ("a.zip", {"a.png": "x"}, "No table of labels.*'a.png'"),
        ("a.zip", {"ann.csv": ANN, "bob.csv": 'item,label\n1,"x'}, "a.zip, bob.csv: Line 2"),
        ("a.zip", {"b.zip": {"c.zip": {"d.zip": {"a.csv": ANN}}}}, "nested more than 3 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_what_cannot_be_read_names_its_place_and_cause(save, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_labels(save(name, content))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.xlsx"])
def test_a_small_archive_may_not_unpack_to_a_large_file(save, monkeypatch, name):
    monkeypatch.setattr(limits, "LEAST_ROOM", 10_000)
    monkeypatch.setattr(limits, "MAX_GROWTH", 10)
    text = b"\xff" * 1_000_000  # Parsing it would give another error.
    content = (
        gzip.compress(text) if name.endswith("gz") else save("b.zip", {"a.csv": text}).read_bytes()
    )

    with pytest.raises(InputError, match="unpacks past the limit"):
        read_labels(save(name, content))


@pytest.mark.parametrize("kind", KINDS)
def test_the_limit_on_labels_is_for_all_the_files(save, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_LABELS", 7)

    with pytest.raises(InputError, match="limit of 7 labels"):
        read_labels([save(f"a.{kind}", RECORDS), save(f"b.{kind}", RECORDS)])


@pytest.mark.parametrize(("kind", "module"), [("xlsx", "openpyxl"), ("parquet", "pyarrow.parquet")])
def test_a_missing_library_is_named_with_its_extra(save, monkeypatch, kind, module):
    path = save(f"a.{kind}", RECORDS)
    monkeypatch.setitem(sys.modules, module, None)

    with pytest.raises(InputError, match=r'pip install "crowd-axioms\[files\]"'):
        read_labels(path)


@pytest.mark.parametrize(
    "wrong",
    [
        *(
            {"path": path}
            for path in (None, 3, [], [3], "", "a\0", "none.csv", pd.DataFrame(RECORDS))
        ),
        *({name: 0} for name in ("task", "worker", "label", "encoding")),
        *({name: None} for name in ("skip", "blank", "sheet", "encoding")),
        {"wide": "no"},
        {"blank": [["a"]]},
    ],
)
def test_an_argument_of_the_wrong_type_is_bad_input(save, wrong):
    with pytest.raises(InputError):
        read_labels(**{"path": save("a.csv", RECORDS)} | wrong)


def test_true_labels_need_a_table_and_may_be_a_mapping(save):
    path, frame = save("gold.json", {"007": "Yes", "7": None}), pd.DataFrame(RECORDS)

    assert read_gold(path, Responses.from_frame(frame)).to_dict() == {"007": "yes"}
    with pytest.raises(InputError, match="not a DataFrame"):
        read_gold(path, frame)
    with pytest.raises(InputError, match="single value"):
        Responses.from_frame(frame, task=frame["task"])
