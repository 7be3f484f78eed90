import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from axioms.cli import main

LABELS = str(Path(__file__).parents[1] / "data" / "cases" / "tie.csv")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full here")
@pytest.mark.parametrize(
    ("arguments", "redirection", "cause"),
    [
        (["--version"], ">/dev/full", "No space left"),
        (["aggregate", LABELS, "--method", "majority"], ">&-", "Bad file descriptor"),
    ],
)
def test_output_that_cannot_be_written_is_one_error(arguments, redirection, cause):
    program = [sys.executable, "-c", "from axioms.cli import main; main()", *arguments]

    run = subprocess.run(
        ["sh", "-c", f'"$@" {redirection}', "sh", *program], capture_output=True, text=True
    )

    assert (run.returncode, run.stderr.count("Error")) == (2, 1)
    assert cause in run.stderr.splitlines()[-1]


@pytest.mark.parametrize("name", ["new/", "new/."])
@pytest.mark.parametrize(
    "arguments",
    [
        ["aggregate", LABELS, "-o"],
        ["aggregate", LABELS, "--workers"],
        ["prove", "x**2 >= 0", "--certificate"],
    ],
)
def test_a_folder_s_name_makes_no_file(tmp_path, arguments, name):
    result = CliRunner().invoke(main, [*arguments, f"{tmp_path}/{name}"])

    assert (result.exit_code, os.listdir(tmp_path)) == (2, [])
    assert "is a folder" in result.stderr
