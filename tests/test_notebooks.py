"""The notebooks run, with their sliders and solutions, and still say what is committed.

Pictures are counted and not compared. Nor is the text of a cell tagged `varies`. An output with
verdicts is compared by those alone, since the witnesses depend on the time that a search had.
"""

import copy
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
NUMBER = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?")
SLIDERS = "skip-execution"  # Committed without output: a page has no kernel to drive them.

# What each exercise's solution must print.
ANSWERS = {
    "1": ["(?s)proved.*proved.*refuted", "(?s)(refuted.*proved.*proved.*){2}", "both ends: True"],
    "2": [
        r"-4\*slope\*\*2",
        "(?s)'p3': 'proved', 'convex': 'refuted'.*g: 1/2",
        "(?s)(proved.*){3}",
    ],
    "3": [r"\[0, 0\]", "weight: none", "without them"],
    "4": ["(?s)1: proved.*0.999: refuted", "p2 of the hinge loss: refuted", "short: [1-9]"],
    "5": ["6: 0.90, at r = 7: 1.08", "vote: True", r"KOS: (1\.0|0\.99)"],
    "6": ["(?s)expert.*hire: novice", "'spammer', 'spammer'", r"caught: [2-9]\d%"],
    "7": ["(?s)p0, p1: proved.*x, p1: refuted", "(?s)square: refuted.*1: proved"],
    "8": ["(?s)refuted.*0: proved", "(?s)4: proved.*5: refuted", "(?s)refuted.*net: proved"],
}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def tags(cell):
    return cell.metadata.get("tags", [])


def solutions(notebook):
    folded = [cell.source for cell in notebook.cells if "<summary>Solution" in cell.source]
    return [re.search(r"```python\n(.*?)```", source, re.DOTALL)[1] for source in folded]


def pictures(outputs):
    return sum("image/png" in output.get("data", {}) for output in outputs)


def said(outputs):
    """What the outputs say: the verdicts, or else the words and then the decimals."""
    text = "".join(
        output.text if output.output_type == "stream" else output.data["text/plain"] + "\n"
        for output in outputs
        if output.get("name") != "stderr" and not pictures([output])
    )
    if verdicts := re.findall(r"\b(?:proved|refuted|unknown)\b", text.lower()):
        return verdicts, []
    return NUMBER.sub("#", text).split(), [float(number) for number in NUMBER.findall(text)]


def agree(first, second):
    (words, numbers), (other_words, other_numbers) = said(first), said(second)
    return words == other_words and numbers == pytest.approx(other_numbers, rel=0.02, abs=0.011)


def test_there_are_eight_notebooks():
    assert len(NOTEBOOKS) == 8


def execute(notebook, folder):
    client = NotebookClient(
        notebook,
        timeout=300,
        startup_timeout=300,
        skip_cells_with_tag="none",
        resources={"metadata": {"path": folder}},
    )
    # nbclient's stand-in for an Output widget writes to the kernel while a cell runs, which can
    # hang both. Without it, what a slider draws or raises lands in its own cell.
    client.comm_open_handlers.clear()
    client.execute()


@each_notebook
def test_a_notebook_reruns_to_its_committed_outputs(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    committed = read(path)
    rerun = copy.deepcopy(committed)
    rerun.cells += map(nbformat.v4.new_code_cell, solutions(committed))
    execute(rerun, tmp_path)

    for old, new in zip(committed.cells, rerun.cells, strict=False):
        if SLIDERS in tags(old):
            assert pictures(new.outputs) == 1, old.source
            assert "error" not in [output.output_type for output in new.outputs], old.source
        elif old.cell_type == "code":
            assert pictures(new.outputs) == pictures(old.outputs), old.source
            assert "varies" in tags(old) or agree(new.outputs, old.outputs), (
                f"{old.source}\nsaid {said(old.outputs)}\nand now says {said(new.outputs)}"
            )
    assert not list(tmp_path.iterdir())
    answers = {
        number: "".join(output.get("text", "") for output in cell.outputs)
        for number, cell in enumerate(rerun.cells[len(committed.cells) :], start=1)
    }
    assert all(re.match(r"[A-Za-z].*: \S", answer) for answer in answers.values()), answers
    assert all(re.search(ANSWERS[path.stem[0]][n - 1], text) for n, text in answers.items()), (
        answers
    )


def test_notebook_4_runs_on_another_loss_and_shows_it(tmp_path, monkeypatch):
    """This one has other names, a parameter and a kink, and lacks most of the properties."""
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = read(NOTEBOOKS[3])
    mine = """Objective("n*Abs(z - p)", "[1/2, 1)", parameters={"n": "[1, 2]"},
                        variables=("z", "p"), spammer="1/2")"""
    notebook.cells[1].source, count = re.subn(r"Objective\(.*\)", mine, notebook.cells[1].source)
    execute(notebook, tmp_path)
    (sliders,) = (cell for cell in notebook.cells if SLIDERS in tags(cell))
    assert count == 1
    assert "n*Abs(z - p)" in "".join(
        o.get("data", {}).get("text/plain", "") for o in sliders.outputs
    )


@each_notebook
def test_a_notebook_is_committed_executed_small_and_clean(path):
    notebook = read(path)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    executed = [cell for cell in code if SLIDERS not in tags(cell)]
    assert [cell.execution_count for cell in executed] == list(range(1, len(executed) + 1))
    assert 2 <= len(solutions(notebook)) <= 3
    assert path.stat().st_size < 450_000
    assert "widgets" not in notebook.metadata
    for index, cell in enumerate(code):
        assert "execution" not in cell.metadata  # Timestamps.
        if SLIDERS in tags(cell):
            assert not cell.outputs
            assert pictures(code[index - 1].outputs)
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            text = output.get("text") or output.data["text/plain"]
            assert not re.search(r"(?<!\S)/\w+/\w+|0x[0-9a-f]{6}", text)


@each_notebook
def test_a_notebooks_links_lead_to_files(path):
    prose = "".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^)#]+)", prose)
    assert [link for link in links if not (path.parent / link).is_file()] == []


def test_the_comparison_forgives_rounding_and_wording_but_not_results():
    def printed(text):
        return [nbformat.v4.new_output("stream", text=text)]

    assert agree(printed("kos  0.050"), printed("kos 0.051"))
    assert agree(printed("p1 proved at 1/2"), printed("p1 proved, by ε = 1/4"))
    assert not agree(printed("kos 0.050"), printed("kos 0.170"))
    assert not agree(printed("p1 proved"), printed("p1 unknown"))
