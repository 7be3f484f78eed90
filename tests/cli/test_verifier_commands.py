import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from axioms import check_certificate
from axioms.catalog import MODELS
from axioms.certificates import MOST_BYTES
from axioms.cli import main

LIKELIHOOD = ("-log((1 + w*(2*x - 1))/2)", "--ability", "[0, 1)")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def statuses(result):
    return {name: entry["status"] for name, entry in json.loads(result.stdout)["results"].items()}


@pytest.fixture
def certificate(tmp_path):
    assert run("verify", *LIKELIHOOD, "--certificate", tmp_path / "c.json").exit_code == 0
    return tmp_path / "c.json"


def test_a_formula_may_begin_with_a_minus_sign():
    expected = dict.fromkeys(("axiom1", "axiom2", "p1", "p2", "p3"), "proved") | {
        "convex": "refuted"
    }
    assert statuses(run("verify", *LIKELIHOOD, "--json")) == expected


def test_a_requirement_sets_the_exit_code():
    assert run("verify", "Theorem3", "--require", "P1, convex").exit_code == 0
    failed = run("verify", "theorem3", "--require", "p1,axiom2")
    assert (failed.exit_code, failed.stderr) == (
        1,
        "Required to be proved, but axiom2 is refuted.\n",
    )


def test_convex_takes_a_box_and_parameters():
    box = ("--box", "x=(-oo, oo)", "--box", "y = (0, inf)")
    assert statuses(run("convex", "x**2/y", *box, "--json")) == {"convex": "proved"}
    refuted = run("convex", "-lambda*x**2/y", *box, "--parameter", "lambda=2", "--json")
    assert json.loads(refuted.stdout)["results"]["convex"]["witness"]["parameters"] == {
        "lambda": "2"
    }


def test_least_weight_saves_both_ends(tmp_path):
    files = ("--certificate", tmp_path / "high.json", "--refutation", tmp_path / "low.json")
    found = json.loads(run("least-weight", "-w*x", "x^2 + w^2", *files, "--json").stdout)
    assert found["low"] < 0.5 <= found["high"] <= found["low"] + 0.0010001
    ends = [
        check_certificate(tmp_path / f"{end}.json").statuses["convex"] for end in ("low", "high")
    ]
    assert ends == ["refuted", "proved"]


@pytest.mark.parametrize("arguments", [("models",), ("verify", "minimax-entropy"), ("--help",)])
def test_output_fits_80_columns(arguments):
    assert 40 < max(map(len, run(*arguments).stdout.splitlines())) <= 80


def test_models_lists_every_name_whole():
    assert set(MODELS) <= set(run("models").stdout.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("verify", "1/2x"), "(1)/(2)*(x)"),
        (("verify", "log(w)"), "at w = 0"),
        (("verify", "dawid-skeen"), "Choose from dawid-skene"),
        (("verify", "x", "--require", "p9"), "Unknown property"),
        (("verify", "x", "--timeout", "nan"), "above 0"),
        (("verify", "x", "--abilty", "[0, 2]"), "--abilty"),
        (("verify", "x", "+", "w"), "quotes"),
        (("verify", "x", "--certificate", "no/such/c.json"), "folder does not exist"),
        (("verify", "x*y"), "Unknown name y"),
        (("convex", "x", "--box", "[0, 1]"), "a name and a range"),
        (("convex", "x", "--box", "x=[0, 1]", "--box", "x=[0, 2]"), "two ranges"),
        (("check", "no-such.json"), "no-such.json"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_checking_prints_the_statement_and_loads_no_prover(certificate):
    program = (
        "import sys; from axioms.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "print(sorted({'sympy', 'cvxpy', 'numpy', 'axioms.prover'} & set(sys.modules)))"
    )
    lines = subprocess.check_output(
        [sys.executable, "-c", program, "check", certificate], text=True
    )
    assert lines.startswith(f"{LIKELIHOOD[0]} on x in [0, 1], w in [0, 1)\naxiom1  proved")
    assert lines.endswith("[]\n")


def functions(data):
    return [entry["statement"]["function"] for entry in data["results"].values()]


@pytest.mark.parametrize(
    "move",
    [
        lambda c: [f["formula"].update(written=2) for f in functions(c)],
        lambda c: [f["box"].update(w="[0, 1]") for f in functions(c)],
        lambda c: c["results"]["convex"].update(steps=c["results"]["p1"]["steps"]),
        lambda c: c["results"]["convex"].update(status="proved"),
        lambda c: c["results"]["convex"].update(status="unknown"),
        lambda c: c["results"]["p1"].update(steps=[]),
        lambda c: c["results"]["p2"]["steps"].pop(),
    ],
)
def test_moved_or_missing_evidence_exits_1(certificate, move):
    data = json.loads(certificate.read_text())
    move(data)
    certificate.write_text(json.dumps(data))
    result = run("check", certificate)
    assert (result.exit_code, result.stdout) == (1, "")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"evident"', '"admit"'), "damaged"),
        (lambda text: text.replace('"p3"', '"p1"'), "repeated"),
        (lambda text: text.replace('"format":3', '"format":4'), "Upgrade"),
        (lambda text: text + " " * MOST_BYTES, "limit"),
    ],
)
def test_a_damaged_certificate_exits_2(certificate, damage, message):
    certificate.write_text(damage(certificate.read_text()))
    result = run("check", certificate)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_certificate_saved_by_an_editor_still_checks(certificate, encoding):
    text = json.dumps(json.loads(certificate.read_text()), indent=2, sort_keys=True)
    certificate.write_text(text, encoding=encoding, newline="\r\n")
    assert run("check", certificate).exit_code == 0
