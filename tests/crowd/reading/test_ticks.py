"""Questions on which a worker may tick several options, or none."""

import pytest

from axioms import InputError
from axioms.crowd import aggregate, compare, read_gold, read_labels, worker_report
from axioms.crowd.tables import ticks

PLANTS = ("fern", "moss", "reed")
SETS = {
    1: (["moss", "fern"], ["reed", "moss"], ["fern", "reed"]),
    2: ([], [], ["reed"]),
    3: (["moss"], ["moss", "fern"], []),
    4: (["moss"], ["moss", "fern"]),
}
GIVEN = [(t, w, s) for t, sets in SETS.items() for w, s in zip("abc", sets, strict=False)]


def rows(task, worker, fields):
    return [{task: t, worker: w} | fields(s) for t, w, s in GIVEN]


def boxes(ticked, name):
    return {name.format(plant): plant in ticked for plant in PLANTS}


SHAPES = {
    "lists.jsonl": rows("task", "worker", lambda s: {"label": s}),
    "turk.csv": rows("HITId", "WorkerId", lambda s: {"Answer.p": "|".join(s)}),
    "turk group.csv": rows("HITId", "WorkerId", lambda s: boxes(s, "Answer.p.{}")),
    "turk boxes.csv": rows("HITId", "WorkerId", lambda s: boxes(s, "Answer.{}.on")),
    "toloka.csv": rows("INPUT:a", "ASSIGNMENT:worker_id", lambda s: boxes(s, "OUTPUT:{}")),
    "crowdflower.csv": rows("_unit_id", "_worker_id", lambda s: {"p": "\n".join(s)}),
    "studio.csv": rows("id", "annotator", lambda s: {"lead_time": 1, "p": {"choices": s}}),
    "labelbox.json": rows("External ID", "Created By", lambda s: {"Label": {"p": s}}),
    "prodigy.jsonl": rows("_task_hash", "_session_id", lambda s: {"accept": s, "answer": "accept"}),
    "zooniverse.csv": rows(
        "subject_ids", "user_name", lambda s: {"annotations": [{"task": "T0", "value": s}]}
    ),
    "no worker.jsonl": rows("task", "batch", lambda s: {"label": s}),
}


@pytest.fixture
def table(save):
    return read_labels(save("a.jsonl", SHAPES["lists.jsonl"]))


@pytest.mark.parametrize("name", SHAPES)
def test_each_option_has_its_own_vote(save, name):
    frame = aggregate(read_labels(save(name, SHAPES[name])), "majority").to_frame()

    assert frame[["label", "votes", "agree", "status"]].fillna("").to_numpy().tolist() == [
        ["fern|moss|reed", 3, 0, "ok"],
        ["", 3, 2, "none"],
        ["moss", 3, 1, "ok"],
        ["", 2, 0, "tied"],
    ]


def test_an_empty_cell_of_a_plain_table_is_still_no_vote(save):
    table = read_labels(save("a.csv", rows("task", "worker", lambda s: {"label": "|".join(s)})))

    assert table.ticks and table.blanks == 3


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["a#b", "b#a", "a", "C#"], ["C#", "a", "a|b"]),
        (["a, b", "a", "b"], ["a", "a|b", "b"]),
        (["a;b", "b;a"], None),
        (["Yes", "Yes, mostly"], None),
        (["1", "1,5", "5"], None),
    ],
)
def test_another_mark_joins_options_only_if_the_labels_show_it(save, labels, classes):
    path = save("a.csv", [{"task": 1, "worker": i, "label": a} for i, a in enumerate(labels)])

    assert list(read_labels(path).classes) == (classes or labels)


def test_a_stray_set_among_single_choices_is_a_class(save):
    records = [{"task": i, "worker": "a", "label": "x" if i else "x|y"} for i in range(200)]

    assert not read_labels(save("a.csv", records)).ticks


def test_known_sets_prevail_and_each_option_has_a_probability(save, table):
    known = read_gold(save("known.json", {"3": ["Reed", "fern"], "4": []}), table)

    result = aggregate(table, "dawid-skene", known=known)

    assert result.labels["3"] == "fern|reed" and result.none["4"]
    assert result.probabilities.loc["3"].to_dict() == {"fern": 1, "moss": 0, "reed": 1}
    assert worker_report(result)["labels"].tolist() == [4, 4, 3]
    with pytest.raises(InputError, match="No worker ticked 'sedge'"):
        aggregate(table, "dawid-skene", known={"1": "moss|sedge"})


def test_methods_are_compared_option_by_option(table):
    scores = compare(table, {"1": "fern|moss", "2": "[]"})

    assert scores.loc["majority", "accuracy"] == pytest.approx(5 / 6)


def test_too_many_options_are_refused(table, monkeypatch):
    monkeypatch.setattr(ticks, "MAX_VOTES", 32)

    with pytest.raises(InputError, match="11 labels by 3 options is past the limit"):
        aggregate(table, "majority")
