import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from axioms.cli import main

QUESTIONS = [
    (
        "convex",
        "xlogx(1 - a - b)",
        "--box",
        "a=[0, 1]",
        "--box",
        "b=[0, 1]",
        "--where",
        "a + b <= 1",
    ),
    ("decide", "-log(x)", "log-convex", "--box", "x=[1/E, 1/2]", "--timeout", "20"),
    ("decide", "softplus(x)", "Smooth", "--modulus", "1/4"),
    ("prove", "-x**2 <= a", "--parameter", "a=[0, 1]"),
    ("classify", "x*y", "--block", "x,y"),
    ("verify", "w*(1 - 2*x)"),
    ("least-weight", "x*w", "x**2 + w**2"),
]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question[0])
def test_each_deciding_command_saves_prints_json_and_proves(question, tmp_path):
    saved = tmp_path / "c.json"
    answer = json.loads(run(*question, "--json", "--proof", "--certificate", saved).stdout)
    statuses = {name: entry["status"] for name, entry in answer["results"].items()}
    assert "unknown" not in statuses.values()
    assert {k: v["status"] for k, v in json.loads(saved.read_text())["results"].items()} == statuses
    assert run("check", saved).exit_code == 0
    text = run(*question, "--proof").stdout
    assert answer["proof"] in text
    assert max(map(len, text.splitlines())) <= 80


def test_advice_on_the_command_line_names_flags():
    result = run("convex", "sqrt(a - b)", "--box", "a=[0, 1]", "--box", "b=[0, 1]")
    assert (result.exit_code, '--where "a - b >= 0"' in result.stderr) == (2, True)


@pytest.mark.parametrize(("formula", "exit_code"), [("x**3", 0), ("x**3 + x*y", 0), ("x*y*z", 2)])
def test_classify_draws_one_or_two_variables(formula, exit_code, tmp_path):
    picture = tmp_path / "parts.png"
    assert run("classify", formula, "--plot", picture).exit_code == exit_code
    assert picture.exists() == (not exit_code)


@pytest.mark.parametrize("question", QUESTIONS[2:], ids=lambda question: question[0])
@pytest.mark.parametrize("name", ["", "loop", "missing/c.json", "."])
def test_an_output_that_cannot_be_written_is_refused(question, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.symlink("loop", "loop")
    result = run(*question, "--certificate", name)
    assert (result.exit_code, result.stdout) == (2, "")


@pytest.mark.parametrize("other", ["s.json", "./s.json", "link"])
def test_one_output_never_overwrites_another(other, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.symlink("s.json", "link")
    result = run(*QUESTIONS[-1], "--certificate", "s.json", "--refutation", other)
    assert (result.exit_code, "also another output" in result.stderr) == (2, True)


def test_output_survives_a_code_page_without_greek():
    command = [sys.executable, "-c", "from axioms.cli import main; main()", "verify", "w*(1 - 2*x)"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "ε" in output.decode("utf-8")
