import csv
import io
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from axioms import InputError
from axioms.cli import main
from axioms.crowd import read_gold, read_labels

EXPORTS = Path(__file__).parents[2] / "data" / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text())

# Each export below holds these answers.
GIVEN = [(1, "a", "moss"), (1, "b", "fern"), (2, "a", "fern"), (2, "b", "fern"), (3, "a", "moss")]
VOTES = [f"{task} {worker} {label}" for task, worker, label in GIVEN]
PLANTS = ("fern", "moss")
SPAN, BOX = {"start": 0, "end": 4}, {"x": 1.5, "y": 2, "width": 3, "height": 4}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_export_has_its_labels(name):
    case = EXPECTED[name]

    result = CliRunner().invoke(main, ["aggregate", str(EXPORTS / name), *case["args"]])

    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    found = {row["task"]: row["label"] or None for row in rows}
    assert {task: found[task] for task in case["labels"]} == case["labels"]
    assert "votes" not in case or {int(row["votes"]) for row in rows} == {case["votes"]}


def plain(answer):
    return [{"task": t, "worker": w, "label": answer(a)} for t, w, a in GIVEN]


def turk(answers):
    return [
        {"HITId": t, "WorkerId": w, "AssignmentStatus": "Approved"}
        | {f"Answer.{name}": value for name, value in answers(a, f"so says {w} of {t}").items()}
        for t, w, a in GIVEN
    ]


def packed(answers):
    return turk(lambda *given: {"taskAnswers": [answers(*given)]})


def ticks(label, name="{}", mark=bool):
    return {name.format(plant): mark(plant == label) for plant in PLANTS}


def studio(values, person=str):
    tasks = {}
    for t, w, a in GIVEN:
        results = [
            {"from_name": name, "to_name": "text", "type": next(iter(value)), "value": value}
            for name, value in values(a).items()
        ]
        task = tasks.setdefault(t, {"id": t, "data": {"text": f"plot {t}"}, "annotations": []})
        task["annotations"].append({"completed_by": person(w), "result": results})
    return list(tasks.values())


def flat(columns):
    return [
        {"annotation_id": i, "annotator": w, "id": t, "lead_time": i / 3, "text": f"plot {t}"}
        | columns(a)
        for i, (t, w, a) in enumerate(GIVEN)
    ]


def prodigy(fields):
    return [
        {"text": "", "_task_hash": t, "_session_id": w, "answer": "accept"} | fields(a)
        for t, w, a in GIVEN
    ]


def doccano(kind, fields):
    return {
        f"{user}.{kind}": [
            {"id": t, "text": "plot", "Comments": []} | fields(a) for t, w, a in GIVEN if w == user
        ]
        for user in "ab"
    }


def crowdflower(columns):
    return [
        {"_unit_id": t, "_id": i, "_tainted": w == "c", "_worker_id": w, "_city": w.upper()}
        | columns(a)
        | {"text": f"plot {t}"}
        for i, (t, w, a) in enumerate([*GIVEN, (1, "c", "fern")])
    ]


def zooniverse(values):
    return [
        {"user_name": w, "workflow_id": 5, "subject_ids": t}
        | {"annotations": [{"task": f"T{i}", "value": v} for i, v in enumerate(values(a))]}
        for t, w, a in GIVEN
    ]


def labelbox(label, skip):
    return [
        {"ID": i, "DataRow ID": t, "Label": label(a) if a else skip, "Created By": w}
        for i, (t, w, a) in enumerate([*GIVEN, (1, "c", None)])
    ]


def classified(field, answer):
    return {"objects": [], "classifications": [{"value": "plant", field: answer}]}


SHAPES = {
    "crowdflower.csv": crowdflower(lambda a: {"plant": a, "plant_gold": "", "source": "web"}),
    "crowdflower without gold.csv": crowdflower(lambda a: {"plant": a}),
    "crowdflower with an item.csv": crowdflower(lambda a: {"plant": a, "item": "x"}),
    "zooniverse.csv": zooniverse(lambda a: [f"![{a}.png](/{a}.png =60x) {a}", [BOX], []]),
    "zooniverse survey.csv": zooniverse(lambda a: [[{"choice": a, "answers": {"N": "1"}}]]),
    "zooniverse list.csv": zooniverse(lambda a: [[{"select_label": "P", "value": 3, "label": a}]]),
    "zooniverse combo.csv": zooniverse(lambda a: [[{"task": "T1", "value": a}]]),
    "old labelbox.csv": labelbox(lambda a: {"plant": a}, "Skip"),
    "labelbox.json": labelbox(lambda a: classified("answer", {"value": a}), {}),
    "labelbox.jsonl": [
        {"data_row": {"id": t}, "projects": {"p": {"labels": [label]}}}
        for t, w, a in GIVEN
        for said in [classified("radio_answer", {"name": a})]
        for label in [{"label_details": {"created_by": w}, "annotations": said}]
    ],
    "a list.csv": plain(lambda a: [a]),
    "a list from pandas.csv": plain(lambda a: str([a])),
    "an object.jsonl": plain(lambda a: {"plant": a}),
    "choices among text.csv": plain(lambda a: a if a == "fern" else {"choices": [a]}),
    "turk radio group.csv": packed(lambda a, c: {"plant": ticks(a), "why": c}),
    "turk radio buttons.csv": packed(lambda a, c: {p: {"on": p == a} for p in PLANTS}),
    "turk named buttons.csv": packed(lambda a, c: {p: {p: p == a} for p in PLANTS}),
    "turk classifier.csv": packed(lambda a, c: {"category": {"label": a}, "feedback": "ok"}),
    "turk select.csv": packed(lambda a, c: {"plant": a, "why": c}),
    "turk columns.csv": turk(lambda a, c: ticks(a, "plant.{}", json.dumps) | {"comment": c}),
    "turk columns.xlsx": turk(lambda a, c: ticks(a, "plant.{}")),
    "turk columns.parquet": turk(lambda a, c: ticks(a, "plant.{}")),
    "dotted.parquet": [{"label.score": 0.5} | record for record in plain(str)],
    "turk sparse columns.csv": turk(lambda a, c: {f"plant.{a}": "true"}),
    "turk on columns.csv": turk(lambda a, c: ticks(a, "{}.on", json.dumps)),
    "turk bare columns.csv": turk(lambda a, c: ticks(a)),
    "studio.json": studio(lambda a: {"plant": {"choices": [a]}, "why": {"text": ["green"]}}),
    "studio snapshot.json": studio(lambda a: {"p": {"choices": [a]}}, lambda w: {"email": w}),
    "studio taxonomy.json": studio(lambda a: {"plant": {"taxonomy": [[a]]}}),
    "studio storage.zip": {
        f"{i}.json": annotation | {"task": {"id": task["id"], "data": task["data"]}}
        for i, (task, annotation) in enumerate(
            (task, annotation)
            for task in studio(lambda a: {"plant": {"choices": [a]}})
            for annotation in task["annotations"]
        )
    },
    "studio.csv": flat(lambda a: {"plant": a, "source": "web"}),
    "studio with a label in its data.csv": flat(lambda a: {"plant": a, "label": "moss"}),
    "studio min.json": flat(lambda a: {"plant": {"choices": [a]} if a == "moss" else a}),
    "studio taxonomy.csv": flat(lambda a: {"plant": [{"taxonomy": [[a]]}]}),
    "prodigy.jsonl": prodigy(lambda a: {"_view_id": "choice", "accept": [a]}),
    "prodigy blocks.json": prodigy(
        lambda a: {"_view_id": "blocks", "accept": [a], "spans": [SPAN]}
    ),
    "doccano lines.zip": doccano("jsonl", lambda a: {"label": [a]}),
    "doccano json.zip": doccano("json", lambda a: {"label": [a]}),
    "doccano csv.zip": doccano("csv", lambda a: {"label": a}),
    "doccano intents.zip": doccano("jsonl", lambda a: {"cats": [a], "entities": [[0, 4, "x"]]}),
    "old doccano.jsonl": [
        {"id": t, "text": "plot", "annotations": [{"label": a, "user": w}]} for t, w, a in GIVEN
    ],
    "old doccano.csv": [{"id": t, "text": "plot", "label": a, "user": w} for t, w, a in GIVEN],
    "peerannot.json": {t: {w: a for task, w, a in GIVEN if task == t} for t in (1, 2, 3, 4)},
    "peerannot.zip": {
        "answers.json": {t: {w: a for task, w, a in GIVEN if task == t} for t in (1, 2, 3)},
        "metadata.json": {"name": "plots", "n_classes": 2},
    },
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_gives_the_same_votes(save, votes, name):
    assert votes(read_labels(save(name, SHAPES[name]))) == VOTES


def size(label):
    return {"fern": "tall", "moss": "low"}[label]


TWO_QUESTIONS = {
    "crowdflower.csv": (crowdflower(lambda a: {"plant": a, "size": size(a)}), "plant"),
    "labelbox.csv": (labelbox(lambda a: {"plant": a, "size": size(a)}, "Skip"), "plant"),
    "plain.csv": (plain(lambda a: {"plant": a, "size": size(a)}), "label.plant"),
    "turk.csv": (packed(lambda a, c: {"plant": ticks(a), "size": size(a)}), "plant"),
    "turk columns.csv": (turk(lambda a, c: ticks(a, "plant.{}") | {"size": size(a)}), "plant"),
    "studio.json": (studio(lambda a: {"plant": {"choices": [a]}, "n": {"rating": 3}}), "plant"),
    "studio.csv": (flat(lambda a: {"plant": a, "size": size(a)}), "plant"),
}


@pytest.mark.parametrize("name", TWO_QUESTIONS)
def test_several_questions_are_listed_and_the_advice_picks_one(save, votes, name):
    content, short = TWO_QUESTIONS[name]
    path = save(name, content)

    with pytest.raises(InputError, match=r"any of '\S*plant', '\S+'\. Choose") as refusal:
        read_labels(path)
    advised = str(refusal.value).partition("label='")[2].removesuffix("'.")

    assert votes(read_labels(path, label=advised)) == VOTES
    assert votes(read_labels(path, label=short)) == VOTES
    with pytest.raises(InputError, match="There is no"):
        read_labels(path, label=advised + "s")


@pytest.mark.parametrize("label", ["T0", "5.T0", "which plant?"])
def test_a_zooniverse_question_goes_by_its_key_or_its_text(save, votes, label):
    records = zooniverse(lambda a: [a, size(a)])
    for record in records:
        record["annotations"][0]["task_label"] = "Which plant?"

    assert votes(read_labels(save("a.csv", records), label=label)) == VOTES


def test_one_tick_box_can_be_the_question(save):
    table = read_labels(save("a.csv", SHAPES["turk radio group.csv"]), label="plant.moss")

    assert table.to_frame()["label"].tolist() == [str(a == "moss") for _, _, a in GIVEN]


def with_last(records, **fields):
    return [*records[:-1], records[-1] | fields]


REFUSED = {
    "zooniverse marks.csv": (zooniverse(lambda a: [[BOX]]), "holds boxes"),
    "zooniverse workflows.csv": (
        with_last(zooniverse(lambda a: [a]), workflow_id=6),
        "any of '5.T0', '6.T0'",
    ),
    "labelbox cut short.csv": (
        with_last(SHAPES["old labelbox.csv"], Label='{"plant": "mo'),
        "Line 7 has damaged JSON",
    ),
    "labelbox boxes.json": (labelbox(lambda a: {"objects": [BOX]}, {}), "holds boxes"),
    "spans.csv": (plain(lambda a: [SPAN | {"label": a}]), "Line 2: .* holds spans"),
    "vectors.jsonl": (plain(lambda a: [int(a == p) for p in PLANTS]), "a list of numbers"),
    "one span.jsonl": (with_last(plain(str), label=[[0, 4, "x"]]), "Line 5: .* holds spans"),
    "turk cut short.csv": (
        with_last(SHAPES["turk select.csv"], **{"Answer.taskAnswers": '[{"plant": "mo'}),
        "Line 6: .* damaged JSON",
    ),
    "turk text.csv": (packed(lambda a, c: {"caption": c}), "holds free text"),
    "turk boxes.csv": (
        packed(lambda a, c: {"r": {"boundingBoxes": [], "inputImageProperties": {"height": 9}}}),
        "holds boxes",
    ),
    "turk entities.csv": (
        packed(lambda a, c: {"r": {"entities": [{"startOffset": 0, "endOffset": 1, "label": a}]}}),
        "holds spans",
    ),
    "studio spans.json": (studio(lambda a: {"p": SPAN | {"labels": [a]}}), "holds spans"),
    "studio boxes.json": (studio(lambda a: {"p": BOX | {"choices": [a]}}), "holds boxes"),
    "studio text.json": (studio(lambda a: {"p": {"text": [a]}}), "holds free text"),
    "studio spans.csv": (flat(lambda a: {"p": [SPAN | {"labels": [a]}], "set": "x"}), "spans"),
    "prodigy spans.jsonl": (prodigy(lambda a: {"_view_id": "ner_manual"}), "holds spans"),
    "prodigy boxes.jsonl": (prodigy(lambda a: {"_view_id": "image_manual"}), "holds boxes"),
    "prodigy text.jsonl": (prodigy(lambda a: {"_view_id": "blocks", "user_input": a}), "free text"),
    "doccano spans.zip": (doccano("jsonl", lambda a: {"label": [[0, 4, a]]}), "holds spans"),
    "doccano shared.zip": ({"all.jsonl": SHAPES["doccano lines.zip"]["a.jsonl"]}, "who gave which"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_not_a_choice_is_refused_with_the_reason(save, name):
    content, cause = REFUSED[name]

    with pytest.raises(InputError, match=cause):
        read_labels(save(name, content))


def test_a_set_is_one_class_in_any_order_and_spelling(save):
    labels = ["fern|moss", "moss | Fern", ["moss", "fern"], "fern|moss|fern", "[unsure]", "|"]
    records = [{"task": 1, "worker": i, "label": label} for i, label in enumerate(labels)]
    marks = doccano("csv", lambda a: {"label": "moss#fern" if a == "moss" else "C#"})

    table = read_labels(save("a.jsonl", records))

    assert list(table.classes) == ["[unsure]", "fern|moss", "|"]
    assert table.ticks
    assert list(read_labels(save("a.zip", marks)).classes) == ["C#", "fern|moss"]


@pytest.mark.parametrize(
    ("labels", "wide", "noted"),
    [
        ([-1, 0, 1, 1], True, True),
        ([-1, -1, -1, 1], True, True),
        ([-1, 1, 1, -1], True, False),
        ([-1, 0, 1, 2], False, True),
        ([-1, 0, 1, 1], False, False),
        ([-2, -1, 0, 1], True, False),
    ],
)
def test_a_likely_code_for_abstaining_is_pointed_out(save, labels, wide, noted):
    long = [{"task": 1, "worker": i, "label": label} for i, label in enumerate(labels)]
    path = save("a.csv", [["id", *"abcd"], [1, *labels]] if wide else long)

    assert ("give blank=-1." in " ".join(read_labels(path, wide=wide).notes)) == noted
    assert "-1" not in read_labels(path, wide=wide, blank=-1).classes


def test_what_is_no_vote_is_counted():
    studio, prodigy, labelbox = (
        read_labels(EXPORTS / name).notes
        for name in ("label_studio.json", "prodigy_choice.jsonl", "labelbox_skip.csv")
    )

    assert {"Dropped 6 predictions.", "Dropped 2 cancelled annotations."} < set(studio)
    assert "Dropped 1 ignored answer." in prodigy
    assert "Dropped 2 skipped labels." in labelbox


def test_a_binary_prodigy_task_is_accepted_or_rejected(save, votes):
    answers = {"moss": "accept", "fern": "reject"}
    records = prodigy(lambda a: {"_view_id": "classification", "label": "M", "answer": answers[a]})
    path = save("a.jsonl", [*with_last(records, label="F"), records[0] | {"answer": "ignore"}])
    expected = [f"{t} {w} {answers[a]}" for t, w, a in GIVEN]

    assert votes(read_labels(path)) == expected
    assert votes(read_labels(path, label="M")) == expected[:-1]


def test_a_task_nobody_annotated_is_kept(save):
    empty = {"id": 4, "text": "plot 4", "annotator": None, "annotation_id": None}

    table = read_labels(save("a.csv", [*flat(lambda a: {"plant": a}), empty]))

    assert list(table.tasks) == ["1", "2", "3", "4"] and len(table) == 5


def test_a_field_of_the_data_can_be_the_task(save):
    table = read_labels(save("a.json", SHAPES["studio.json"]), task="text")

    assert list(table.tasks) == ["plot 1", "plot 2", "plot 3"]


def test_an_export_can_hold_the_true_labels(save):
    table = read_labels(save("a.csv", plain(str)))
    tasks = studio(lambda a: {"plant": {"choices": [a]}, "size": {"choices": [size(a)]}})
    truth = {"1": "moss", "2": "fern", "3": "moss"}

    with pytest.raises(InputError, match="Record 1 gives task '1' a second true label"):
        read_gold(save("gold.json", tasks), table)
    tasks[0]["annotations"][0]["ground_truth"] = True
    assert read_gold(save("gold.json", tasks), table).to_dict() == truth
    expert = save("all.jsonl", doccano("jsonl", lambda a: {"label": [a]})["a.jsonl"])
    assert read_gold(expert, table).to_dict() == truth


@pytest.mark.parametrize(
    ("ids", "answer", "truth"),
    [
        (("INPUT:text", "ASSIGNMENT:worker_id"), "OUTPUT:plant", "GOLDEN:plant"),
        (("_unit_id", "_worker_id"), "plant", "plant_gold"),
    ],
)
def test_a_platform_s_control_answers_are_offered_and_can_be_known(save, ids, answer, truth):
    header = [*ids, answer, truth]
    path = save("a.csv", [header, *([t, w, a, "fern" * (t == 1)] for t, w, a in GIVEN)])
    expert = save("b.csv", [header, [3, "c", "moss", ""]])

    table = read_labels(path)

    assert f"{truth!r} could serve as known answers" in " ".join(table.notes)
    assert read_gold(path, table).to_dict() == {"1": "fern"}
    assert "known" not in " ".join(read_labels(expert).notes)
    assert read_gold(expert, table).to_dict() == {"3": "moss"}
