import json

import pytest
from click.testing import CliRunner

import axioms
from axioms.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def saved(tmp_path):
    verdict = axioms.convex("x**2/y", {"y": "(0, oo)"})
    verdict.save(tmp_path / "c.json")
    return verdict, tmp_path / "c.json"


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_a_certificate_prints_the_proof_of_its_verdict(saved, format):
    verdict, path = saved
    assert run("explain", path, "--format", format).stdout == verdict.proof(format) + "\n"


def test_a_latex_file_is_a_whole_document(saved, tmp_path):
    verdict, path = saved
    assert run("explain", path, "-o", tmp_path / "proof.tex").exit_code == 0
    written = (tmp_path / "proof.tex").read_text("utf-8")
    assert written.startswith(r"\documentclass") and written.endswith("\\end{document}\n")
    assert verdict.proof("latex") in written


def test_the_certificate_is_never_overwritten(saved):
    _, path = saved
    assert run("explain", path, "-o", path).exit_code == 2
    assert axioms.check_certificate(path).statuses == {"convex": "proved"}


@pytest.mark.parametrize(("change", "code"), [({"status": "refuted"}, 1), ({"steps": 3}, 2)])
def test_a_bad_certificate_gets_the_error_of_check_and_no_proof(saved, tmp_path, change, code):
    verdict, path = saved
    results = {"convex": verdict.certificate["results"]["convex"] | change}
    path.write_text(json.dumps(verdict.certificate | {"results": results}))
    result = run("explain", path, "-o", tmp_path / "proof.md")
    assert (result.exit_code, result.stdout) == (code, "")
    assert result.stderr.split() == run("check", path).stderr.split()
    assert not (tmp_path / "proof.md").exists()
