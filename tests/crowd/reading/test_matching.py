"""Exports whose ids of tasks or of workers do not say who answered what."""

import random

import pytest

from axioms import InputError
from axioms.crowd import aggregate, read_gold, read_labels, worker_report

PEOPLE, PLANTS = ("ann", "bob", "cy"), ("fern", "moss", "reed")
GIVEN = [(i, j, PLANTS[(i + (i == j)) % 3]) for i in range(12) for j in range(3)]


def by_row(fields):
    return [
        {"task": n, "worker": PEOPLE[j], "label": a} | fields(i)
        for n, (i, j, a) in enumerate(GIVEN)
    ]


def installations(task, image=lambda i, j: f"/data/upload/{j}/0a0b0c0{j}-{i}.jpg"):
    return {
        f"{name}.csv": [
            {"annotation_id": i, "annotator": 1, "id": task(i, j), "image": image(i, j), "p": a}
            for i, j, a in GIVEN
            if PEOPLE[j] == name
        ]
        for name in PEOPLE
    }


def hits(inputs):
    return [
        {"HITId": n, "WorkerId": n, "Title": "Plots", "Answer.p": a} | inputs(i)
        for n, (i, _, a) in enumerate(GIVEN)
    ]


MISMATCHED = {
    **{
        f"a.{kind}": (by_row(lambda i: {"phrase": f"plot {i}"}), "phrase")
        for kind in ("csv", "jsonl", "parquet")
    },
    "numbers.csv": (by_row(lambda i: {"plot": i}), "plot"),
    "turk.csv": (hits(lambda i: {"Input.text": i, "Input.lang": "en"}), "Input.text"),
    "turk pairs.csv": (hits(lambda i: {"Input.a": i // 4, "Input.b": i % 4}), "Input.*"),
    "turk, two to a HIT.csv": (
        [
            {"HITId": f"{i} {j // 2}", "WorkerId": j, "Input.a": i, "Answer.p": a}
            for i, j, a in GIVEN
        ],
        "Input.a",
    ),
    "any name.zip": (
        {
            f"{name}.json": [
                {"id": (i + j) % 12, "data": {"review": f"film {i}"}, "annotations": [said]}
                for i, j, a in GIVEN
                for result in [{"from_name": "p", "value": {"choices": [a]}}]
                for said in [{"completed_by": 1, "result": [result]}]
                if PEOPLE[j] == name
            ]
            for name in PEOPLE
        },
        "review",
    ),
    "other numbers.zip": (installations(lambda i, j: 100 * j + i), "image"),
    "same names.zip": (installations(lambda i, j: 100 * j + i, lambda i, j: f"{i}.jpg"), "image"),
    "other order.zip": (installations(lambda i, j: (i + j) % 12), "image"),
}


@pytest.mark.parametrize("name", MISMATCHED)
def test_ids_that_do_not_match_are_refused_and_the_advice_mends_them(save, name):
    content, column = MISMATCHED[name]
    path = save(name, content)

    with pytest.raises(InputError) as refusal:
        read_labels(path)

    assert f"give task={column!r}" in str(refusal.value)
    assert read_labels(path, task=column).task_degrees.tolist() == [3] * 12


def test_ids_that_were_asked_for_are_kept_with_a_note(save):
    table = read_labels(save("a.csv", MISMATCHED["a.csv"][0]), task="task")

    assert len(table.tasks) == 36 and "give task='phrase'" in " ".join(table.notes)


def test_one_vote_a_task_is_no_mismatch(save):
    draw = random.Random(0).choice
    records = [
        {"task": n, "worker": n % 3, "label": draw(PLANTS), "trial": n // 3, "text": f"plot {n}"}
        | {"source": draw("xyz"), "created_at": f"May {n // 3}"}
        for n in range(60)
    ]

    assert len(read_labels(save("a.csv", records)).tasks) == 60


def test_user_1_of_each_installation_is_another_person(save):
    files = installations(lambda i, j: i, lambda i, j: f"/data/local-files/?d={j}/{i}.jpg")
    twice = dict.fromkeys(("may.csv", "june.csv"), files["ann.csv"])

    assert list(read_labels(save("a.zip", files)).workers) == list(PEOPLE)
    assert list(read_labels(save("b.zip", twice)).workers) == ["1"]
    files["cy.csv"][0]["annotator"] = 2
    assert list(read_labels(save("c.zip", files)).workers) == ["ann", "bob", "cy/1", "cy/2"]


def choice(task, worker, options, **fields):
    return {"_input_hash": 5, "_task_hash": task, "_session_id": worker, "answer": "accept"} | {
        "options": [{"id": option} for option in options],
        "accept": ["x"],
        **fields,
    }


@pytest.mark.parametrize(
    ("records", "tasks"),
    [
        ([choice(1, "a", "xy"), choice(1, "b", "xy"), choice(2, "c", "yx")], ["5"]),
        ([choice(1, "a", "xy"), choice(2, "b", "yx"), choice(3, "a", "xz")], ["1", "3"]),
        ([choice(1, "a", "xy", label="P"), choice(2, "b", "yx", label="Q")], ["1", "2"]),
        ([choice(1, "a", "xy", html="P"), choice(2, "a", "xy", html="Q")], ["1", "2"]),
    ],
)
def test_prodigy_s_hashes_are_joined_where_only_the_order_of_options_differs(save, records, tasks):
    table = read_labels(save("a.jsonl", records))

    assert list(table.tasks) == tasks
    assert list(read_gold(save("b.jsonl", records[:1]), table).index) == tasks[:1]


def test_a_plain_vote_needs_no_worker(save):
    records = [{"task": i, "label": a} for i, _, a in GIVEN]
    table = read_labels([save("a.csv", records[:18]), save("b.csv", records[18:])])

    result = aggregate(table, "majority")

    assert result.labels.to_dict() == {str(i): PLANTS[i % 3] for i in range(12)}
    assert len(table) == 36
    for job in (lambda: aggregate(table, "dawid-skene"), lambda: worker_report(result)):
        with pytest.raises(InputError, match="needs to know who gave each label"):
            job()
