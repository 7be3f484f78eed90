import pytest

from axioms import InputError
from axioms.crowd import read_gold, read_labels
from axioms.crowd.reading import limits

CLEAN = "task,worker,label\n007,ann,yes\n007,NA,yes\n7,ann,no\n7,NA,no\n"
RESPONSES = [["007", "NA", "yes"], ["007", "ann", "yes"], ["7", "NA", "no"], ["7", "ann", "no"]]
WIDE = "item,ann,NA\n007,yes,yes\n7,no,no\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "labels.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


def responses(table):
    return table.to_frame().to_numpy().tolist()


def quoted(text):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines())


FORMS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "windows": lambda text: "\ufeff" + quoted(text).replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "title": lambda text: 'Batch 3, "final" cut\nExported,2024\n\n' + text,
    "padded title": lambda text: "Task,,\n,,\n" + text,
    "title with another separator": lambda text: "Labels, by worker\n" + text.replace(",", ";"),
    "excel's hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: text.replace("\n", "\n\n,,\n  \n"),
    "empty columns": lambda text: text.replace("\n", ",,\n"),
    "spaces": lambda text: text.replace(",", " ,\u00a0").replace("\n", " \n"),
    "spaces before quotes": lambda text: quoted(text).replace(",", ", "),
    "two files joined": lambda text: text + "\ufeff" + text,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("text", [CLEAN, WIDE], ids=["long", "wide"])
def test_a_file_reads_the_same_however_it_was_saved(saved, text, form):
    assert responses(read_labels(saved(FORMS[form](text)), wide=text == WIDE)) == RESPONSES


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN.replace("task,worker,label", " Task ID,WORKER_ID,Label"), {}),
        (
            CLEAN.replace("task,worker,label", "Q,Who,A"),
            {"task": "q", "worker": "who", "label": "A"},
        ),
        (CLEAN.replace("NA,yes", "NA, YES").replace("ann,no", "ann,No"), {}),
        ("".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())), {}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN + "7,ann,n/a\n", {"blank": ["N/A"]}),
        ("ann,NA,Item\nyes,yes,007\nno,no,7\n", {"wide": True}),
        (",ann,NA\n007,yes,yes\n7,no,no\n", {"wide": True}),
        ("q,gold,ann,NA\n007,no,yes,yes\n7,no,no,no\n", {"wide": True, "skip": ["Gold"]}),
    ],
)
def test_other_names_spellings_and_layouts(saved, text, options):
    assert responses(read_labels(saved(text), **options)) == RESPONSES


def test_a_number_is_one_class_however_it_is_written(saved):
    labels = ["1.0", "1", "+1", "1E+00", "１", "−1", "-1.00", "01", "1.000", "1.5"]
    text = "task,worker,label\n" + "".join(f"t,{i},{label}\n" for i, label in enumerate(labels))

    assert list(read_labels(saved(text)).classes) == ["-1", "01", "1", "1.000", "1.5"]


def test_mechanical_turk_rows_may_end_early_and_a_rejected_task_is_kept(saved):
    text = "HITId,WorkerId,AssignmentStatus,Answer.a,Approve,Reject\n"
    text += "H1,w,Approved,x\nH2,w,Rejected,y\n"

    table = read_labels(saved(text))

    assert responses(table) == [["H1", "w", "x"]]
    assert list(table.tasks) == ["H1", "H2"]
    assert not any("missing" in note for note in table.notes)


def test_several_toloka_inputs_make_one_task(saved):
    text = "INPUT:a\tINPUT:b\tOUTPUT:c\tASSIGNMENT:worker_id\n"
    text += "p\tq\tx\tw\np\tr\ty\tw\np | q\tr\tx\tw\np\tq | r\tx\tw\n"

    assert list(read_labels(saved(text)).tasks) == ["p | q", "p | q || r", "p | r", "p || q | r"]


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("8,ann,NA\n", "Took 'NA' (1 label) as a class. If it means no answer, give blank="),
        ("8,ann,yse\n", "Rare classes, which may be slips: 'yse'"),
        ("8,ann,YES\n", "Read 'YES' as 'yes'"),
        ("8,ann,ｙｅｓ\n", "Read 'ｙｅｓ' as 'yes'"),
        ("8,ann,yes.\n", "Kept apart 'yes', 'yes.'"),
        ('8,ann,"a, b"\n9,ann,"b, a"\n', "Kept apart 'a, b', 'b, a'"),
        ("7.0,ann,yes\n", "Kept apart the tasks '7' and '7.0'"),
        ("8,Ann,yes\n", "differ only in case: 'Ann', 'ann'"),
        ("1.23457E+15,ann,yes\n", "damaged task ids"),
        ("8,ann\n", "missing from the end of 1 row as blank (line 6)"),
        ("Task,Worker,Label\n", "Skipped 1 row repeating the header (line 6)"),
        ('"8,ann,yes\n9",ann,no\n', "Check the quotation marks of 1 row"),
    ],
)
def test_what_may_be_an_accident_is_reported(saved, rows, note):
    assert note in " ".join(read_labels(saved(CLEAN + rows)).notes)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "is empty"),
        ("task,worker,label\n", {}, "No row below the header"),
        ("A title\nq,who,a\n1,2,3\n", {}, "'q', 'who', 'a'.* task=, worker= and label="),
        ("task|worker|label\n1|2|3\n", {}, r"columns are 'task\|worker\|label'"),
        ("task,worker,label,label\n1,2,3,4\n", {}, "Several columns are named 'label'"),
        (CLEAN, {"label": "answer"}, "no column 'answer'"),
        (CLEAN, {"label": "task"}, "three different columns"),
        (CLEAN + "8,ann,yes, mostly\n", {}, "Line 6 has 4 cells"),
        (CLEAN + "8;ann;yes\n", {}, "Line 6 has no ','"),
        (CLEAN + '8,ann,"yes\n9,ann,no\n', {}, "Line 6 cannot be read"),
        (CLEAN + '"8\n8",ann,yes\n ,ann,yes\n', {}, "Line 8 has the label 'yes' but no task"),
        (CLEAN + "8,,yes\n", {}, "Line 6 has the label 'yes' but no worker"),
        (
            CLEAN + "worker,task,label\nann,8,yes\n",
            {},
            "Line 6 repeats the header in another order",
        ),
        (CLEAN + "Total,,\n", {}, "Line 6 looks like a row of totals"),
        ("1,ann,yes\n" + CLEAN, {}, "Line 1 holds a label, but stands above the header"),
        ("1,ann,maybe\n" + CLEAN, {}, "Line 1 holds a label, but stands above the header"),
        ((CLEAN + "8,Zoë,yes\n").encode("cp1252"), {}, "Line 6 is not utf-8 text.*encoding="),
        ((CLEAN * 999 + "8,Zoë,yes\n").encode("cp1252"), {}, "Line 4996 is not utf-8"),
        (CLEAN.encode("utf-16"), {}, "encoding='utf-16'"),
        (CLEAN.encode("utf-16-le"), {}, "encoding='utf-16'"),
        (CLEAN, {"encoding": "klingon"}, "no text encoding 'klingon'"),
        (WIDE, {}, "wide=True"),
        (CLEAN, {"wide": True}, "Leave out wide=True"),
        (WIDE, {"wide": True, "label": "ann"}, "no column for worker= or label="),
        (WIDE, {"wide": True, "skip": ["bob"]}, "no column 'bob' to skip"),
        (WIDE + "Total,2,2\n", {"wide": True}, "Line 4 looks like a row of totals"),
        ("```csv\n" + WIDE + "```\n", {"wide": True}, "Line 5 has no ','"),
        (WIDE + "# exported today\n", {"wide": True}, "Line 4 has no ','"),
        ("item,a,a\n1,x,y\n", {"wide": True}, "Several columns are named 'a'"),
        ("item,,a\n1,x,y\n", {"wide": True}, "Line 2 has the label 'x' but no worker"),
        ("t1,x,y\nt2,y,x\n", {"wide": True}, "Line 1 should name the workers"),
        ("a,b,c\n1,0,1\n1,1,1\n0,0,0\n", {"wide": True}, "first column, 'a', holds labels"),
        ("id,text,a,b\n1,p,x,x\n2,q,y,y\n3,r,x,y\n", {"wide": True}, "skip='text'"),
        ("id,done,a,b\n1,p,x,x\n2,p,y,y\n3,p,x,y\n", {"wide": True}, "skip='done'"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_read_names_its_cause(saved, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read_labels(saved(text), **options)


def test_a_file_past_the_limit_is_refused_before_it_is_parsed(saved):
    path = saved(b"\xff" + b"\n" * (limits.MAX_LINES + 1))

    with pytest.raises(InputError, match="limit of 20,000,000 lines"):
        read_labels(path)


def test_a_wide_file_is_limited_by_its_labels(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LABELS", 3)

    with pytest.raises(InputError, match="limit of 3 labels"):
        read_labels(saved(WIDE), wide=True)


def test_gold_is_spelled_as_the_table_is(saved):
    table = read_labels(saved(CLEAN))

    gold = read_gold(saved("Answers\nTask;Truth\n007 ;YES\n7;No\n7;no\n8;\n"), table)

    assert gold.to_dict() == {"007": "yes", "7": "no"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("task,label\n7,no\n7,yes\n", "Line 3 gives task '7' a second"),
        ("7,no\n007,yes\n", "need the columns task and label"),
        ("task,label\n,no\n", "Line 2 has the label 'no' but no task"),
    ],
)
def test_bad_gold_names_its_cause(saved, text, cause):
    table = read_labels(saved(CLEAN))

    with pytest.raises(InputError, match=cause):
        read_gold(saved(text), table)


@pytest.mark.parametrize(
    ("text", "odd"),
    [
        (WIDE.replace("\n", "\n(id),(yes/no),(yes/no)\n", 1), "Line 2 was read as the task '(id)'"),
        (WIDE + "mean,0.5,0.5\n", "Line 5 was read as the task 'mean'"),
        (WIDE + "Exported on Monday,,\n", "Line 5 was read as the task 'Exported on Monday'"),
        (WIDE + "8\n", None),
        (WIDE + "8,no,no\n", None),
        (WIDE, None),
    ],
)
def test_a_wide_row_unlike_the_rest_is_reported(saved, text, odd):
    text = text.replace("7,no,no\n", "7,no,no\n6,yes,no\n")

    notes = [note for note in read_labels(saved(text), wide=True).notes if "unlike" in note]

    assert [note.split(", but")[0] for note in notes] == ([odd] if odd else [])
