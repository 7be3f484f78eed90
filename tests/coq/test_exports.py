"""What `export` writes. None of this needs Coq."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import axioms
from axioms.cli import main
from axioms.coq import export
from axioms.coq.exports import LIBRARY, checks, theorems
from axioms.coq.theorems import RULES as EXPORTED
from axioms.coq.theorems import left_out
from axioms.errors import InputError
from axioms.kernel.rules import RULES

GOLDEN = Path(__file__).parents[1] / "data" / "certificates"


def square(name="x"):
    return axioms.convex(f"{name}**2", {name: "[0, 1]"}).certificate


def contents(folder):
    return {path: path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_the_folder_has_a_theorem_for_each_result_and_all_that_they_need(tmp_path):
    exports = export(GOLDEN / "1-glad.json", tmp_path)
    assert {each.outcome for each in exports.values()} == {"written"}
    makefile = (tmp_path / "Makefile").read_text()
    for name, each in exports.items():
        text = (tmp_path / f"{name}.v").read_text()
        assert text.endswith(f"Print Assumptions {name}_{each.status}.\n")
        assert f" {name}.vo" in makefile
    assert all(
        (tmp_path / file).exists() for file in re.findall(r"(\S+\.v)o\b(?<!%\.vo)", makefile)
    )


def test_the_library_assumes_nothing():
    for file in LIBRARY.glob("*.v"):
        code = re.sub(r"\(\*.*?\*\)", "", file.read_text(), flags=re.DOTALL)
        assert not re.search(r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Unset)\b", code), (
            file
        )


def test_every_exported_rule_is_the_kernels():
    assert RULES.keys() >= EXPORTED


@pytest.mark.parametrize("name", ["2-special-gautschi", "3-matrices-log-det"])
def test_what_cannot_be_exported_says_why_and_writes_nothing(name, tmp_path):
    result = CliRunner().invoke(main, ["export", f"{GOLDEN / name}.json", "-o", f"{tmp_path}/out"])
    assert result.exit_code == 1
    assert re.search(r"left out\. The (Coq library|proof)", result.output)
    assert not (tmp_path / "out").exists()


def test_the_list_of_what_is_left_out_follows_the_code():
    missing = left_out()
    assert "gamma" in missing["Functions"]
    assert "asin" not in missing["Functions"]
    assert "stirling" in missing["Rules"]
    assert not {"taylor", "evident"} & set(missing["Rules"])


def stated(result):
    """The theorem, with the definitions before it."""
    (each,) = theorems(checks(result.certificate, 60)).values()
    return " ".join(each.text.split("Open Scope R_scope.")[1].split("(* The rest")[0].split())


def test_an_irrational_end_is_the_only_bound_on_its_side():
    text = stated(axioms.prove("sin(x) >= 2*x/pi", {"x": "[0, pi/2]"}))
    assert text.startswith("Definition domain (x : R) : Prop := 0 <= x /\\ x <= PI / 2. ")


def test_a_refutation_of_every_modulus_speaks_of_them_all():
    text = stated(axioms.decide("x**4", "strongly-convex"))
    assert text.endswith("forall m : R, m > 0 -> ~ (convex (fun x => f x - m / 2 * x ^ 2)).")


def test_a_minimum_is_a_bound_that_the_formula_reaches_on_the_domain():
    text = stated(axioms.minimum("x + 1/x", {"x": "(0, oo)"}))
    assert "(forall x : R, domain x -> f x >= 2) /\\ (exists x : R, domain x /\\ f x <= 2)" in text


def test_a_rule_that_the_library_never_met_is_a_reason():
    checked = checks(square(), 60)["convex"]
    strange = replace(checked.derivations[-1], rule="invented")
    (each,) = theorems(
        {"convex": replace(checked, derivations=(*checked.derivations[:-1], strange))}
    ).values()
    assert (each.outcome, each.text) == ("left out", "")
    assert "invented" in each.reason


def test_an_unknown_is_left_out():
    assert theorems({"convex": None})["convex"].outcome == "left out"


def test_a_forged_certificate_is_refused(tmp_path):
    forged = json.dumps(square()).replace('["num", "2"]', '["num", "1/2"]')
    (file := tmp_path / "forged.json").write_text(forged)
    result = CliRunner().invoke(main, ["export", str(file), "-o", str(tmp_path / "out")])
    assert (result.exit_code, result.stderr.split()[0]) == (1, "Rejected:")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("file", ["Makefile", "convex.v", "library/Terms.v"])
@pytest.mark.parametrize("edited", [False, True])
def test_nothing_is_written_over_a_file_of_the_users(file, edited, tmp_path):
    if edited:
        export(square(), tmp_path)
    (tmp_path / "library").mkdir(exist_ok=True)
    with (tmp_path / file).open("a") as mine:
        mine.write("(* mine *)\n")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="not as an export left it"):
        export(square("y"), tmp_path)
    assert contents(tmp_path) == before


def test_a_second_export_replaces_its_own_files_and_keeps_the_rest(tmp_path):
    (tmp_path / "notes.v").write_text("mine")
    export(axioms.prove("x <= 1", {"x": "[0, 1]"}).certificate, tmp_path)
    export(square(), tmp_path)
    export(square("y"), tmp_path)
    assert "Definition f (y : R)" in (tmp_path / "convex.v").read_text()
    assert "all: convex.vo holds.vo\n" in (tmp_path / "Makefile").read_text()
    assert (tmp_path / "notes.v").read_text() == "mine"


@pytest.mark.parametrize("folder", [None, "", "file"])
def test_a_folder_that_is_none_is_bad_input(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    with pytest.raises(InputError, match="folder"):
        export(square(), folder)


def test_without_coq_the_check_names_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = CliRunner().invoke(main, ["check", str(GOLDEN / "1-norm.json"), "--coq"])
    assert result.exit_code == 2
    assert "libcoq-coquelicot and libcoq-interval" in result.stderr
