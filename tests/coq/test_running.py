"""Coq itself, on a few small files. `make coq-sample` and `make coq` run many more."""

from dataclasses import replace

import pytest
from click.testing import CliRunner

import axioms
from axioms.cli import main
from axioms.coq import exports, running
from axioms.errors import InputError


@pytest.fixture
def certificate(tmp_path):
    try:
        running.installation()
    except InputError as missing:
        pytest.skip(str(missing))
    # Coq reserves `fun`, and the statement itself uses `t` and `f`.
    verdict = axioms.convex(
        "t*exp(fun) - log(f)", {"fun": "[0, 1]", "f": "(0, 1]"}, parameters={"t": "[0, oo)"}
    )
    verdict.save(path := tmp_path / "certificate.json")
    return path


def checked(certificate):
    result = CliRunner().invoke(main, ["check", str(certificate), "--coq"])
    return result.exit_code, " ".join(result.output.split())


def test_coq_confirms_a_true_claim_and_rejects_its_proof_for_a_false_one(certificate, monkeypatch):
    """One test, so that a parallel run compiles the library once."""
    code, output = checked(certificate)
    assert (code, output.endswith("confirmed by Coq Coq confirmed 1 of 1.")) == (0, True)

    (honest,) = exports.theorems(exports.checks(certificate, 60)).values()
    false = replace(honest, text=honest.text.replace("exp fun' - ln f'", "exp fun' + ln f'"))
    assert false != honest
    monkeypatch.setattr(exports, "theorems", lambda *_: {"convex": false})
    code, output = checked(certificate)
    assert code == 1
    assert "the export failed, which is not a refutation. Coq says:" in output
    assert output.endswith("Coq confirmed 0 of 1.")


def test_an_admitted_theorem_is_not_confirmed(certificate, tmp_path):
    text = "Theorem no : False. Admitted.\nPrint Assumptions no.\n"
    written = exports.Export("no", "proved", "written", file="no.v", text=text)
    result = running.Coq(tmp_path).check(written, 60)
    assert (result.outcome, result.reason) == ("failed", "The theorem assumes no.")


def test_a_result_that_is_not_exported_fails_the_check(certificate):
    axioms.convex("gammaln(x)", {"x": "[1, 2]"}).save(certificate)
    code, output = checked(certificate)
    assert (code, "not exported" in output) == (1, True)
    assert output.endswith("Coq confirmed 0 of 1.")


def test_rocq_serves_without_coqc_and_its_integers_are_standard(monkeypatch, tmp_path):
    """A stand-in for Rocq 9, which prints what that would for a proof by Interval."""
    script = '#!/bin/sh\n[ "$1" = compile ] && echo "Uint63Axioms.of_to_Z : forall x, x = x"\n'
    (program := tmp_path / "rocq").write_text(script)
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    written = exports.Export("any", "proved", "written", file="any.v", text="")
    assert running.Coq(tmp_path).check(written, 60).outcome == "confirmed"
