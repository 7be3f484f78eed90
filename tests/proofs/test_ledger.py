"""Every claim of the ledger, and evidence that a false one would not pass."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser
from importlib import import_module
from itertools import product
from pkgutil import iter_modules

import pytest
from click.testing import CliRunner
from flint import fmpq

import proofs
from axioms.catalog.sources import SHAH_ZHOU, Source
from axioms.errors import InputError
from axioms.kernel.statements import Entails, Satisfies
from axioms.kernel.terms import NOUGHT
from axioms.syntax.statements import read_claim, read_entailment
from axioms.verifier.deciding import decide_statement
from proofs import ledger
from proofs.__main__ import command
from proofs.claim import Claim, Counterexample, Deferred, Experiment, Finding, Measured, Not, Using
from proofs.rows import row_of
from proofs.shah_zhou import example_1, hypotheses, proposition_2, regularisers, theorem_3
from proofs.shah_zhou.formulas import loss, p1_to_p3

ENTRIES = ledger.select()
TRUE, FALSE = read_claim("u >= 0", {"u": "[0, 1]"}), read_claim("u >= 1/2", {"u": "[0, 1]"})
OPEN = read_entailment(("u",), (), (), "u > 0")


def name(module, claim):
    words = re.findall("[a-z0-9]+", claim.says.lower())
    return f"{module.removeprefix('proofs.')}-{'_'.join(words[:12])}"


@cache
def checked(index):
    module, claim = ENTRIES[index]
    return row_of(claim, module)


def made_up(statement, expect="proved", says="A claim.", **more):
    return Claim(Source(SHAH_ZHOU, "Example 0"), says, statement, expect, **more)


@pytest.fixture
def invoke(monkeypatch):
    def invoke(*arguments, claims=None):
        if claims is not None:
            monkeypatch.setattr(ledger, "_entries", lambda: [("proofs.test", c) for c in claims])
        return CliRunner().invoke(command, arguments, catch_exceptions=False)

    return invoke


@pytest.mark.parametrize("index", range(len(ENTRIES)), ids=[name(*entry) for entry in ENTRIES])
def test_claim(index):
    row = checked(index)
    assert row.ok, f"{row.says} Expected {row.expected}, got {row.status}. {row.reason}"
    assert row.reason
    assert max(map(len, repr(proofs.Ledger((row,))).splitlines())) <= 80


@pytest.mark.parametrize("package", ledger.PACKAGES)
def test_no_module_is_left_out_of_the_ledger(package):
    found = iter_modules(import_module(package).__path__, f"{package}.")
    written = [c for m in found for c in getattr(import_module(m.name), "CLAIMS", ())]
    assert sorted(map(id, written)) == sorted(map(id, import_module(package).CLAIMS))


def test_importing_the_claims_runs_no_solver():
    script = (
        "from axioms.prover.state import Search\n"
        "Search.__init__ = None\n"
        "import sys, proofs.shah_zhou, proofs.kos\n"
        "assert 'z3' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("model", "least"),
    [("glad", 0.906514), ("additive-noise", 1.074404), ("minimax-entropy", 3.358444)],
)
def test_the_ridge_bracket_holds_the_independently_computed_weight(model, least):
    title = f"makes {regularisers.SMOOTH[model]} convex"
    (index,) = (i for i, (_, claim) in enumerate(ENTRIES) if title in claim.says)
    row = checked(index)
    low, high = map(float, re.findall(r"λ = (\d\.\d+)", row.reason))
    assert low < least < high <= low + 0.0011
    assert [(c["statement"].split()[0], c["status"]) for c in row.to_dict()["checks"]] == [
        ("convex", "refuted"),
        ("convex", "proved"),
        ("axiom2", "refuted"),
    ]


# The statements about arbitrary functions.


def entailments():
    for module, claim in ENTRIES:
        parts = claim.statement if isinstance(claim.statement, tuple) else (claim.statement,)
        for number, part in enumerate(parts):
            if isinstance(part, Entails):
                yield f"{name(module, claim)}-{number}", part


ENTAILMENTS = dict(entailments())


@pytest.mark.parametrize("key", [key for key, e in ENTAILMENTS.items() if e.assumptions])
def test_no_assumption_can_be_dropped(key):
    statement = ENTAILMENTS[key]
    for dropped in statement.assumptions:
        rest = tuple(a for a in statement.assumptions if a is not dropped)
        assert (
            decide_statement(replace(statement, assumptions=rest), timeout=1).status == "unknown"
        ), dropped


@pytest.mark.parametrize("key", [k for k, e in ENTAILMENTS.items() if e.conclusion is not NOUGHT])
def test_a_conclusion_does_not_rest_on_a_contradiction(key):
    assert (
        decide_statement(replace(ENTAILMENTS[key], conclusion=NOUGHT), timeout=1).status
        == "unknown"
    )


def meets(assumptions, **reading):
    """Whether concrete functions meet the assumptions on a grid that reaches beyond the domain."""
    grid = [n / 8 for n in (-1, 0, 1, 4, 5, 7, 8, 9)]  # Floats are exact on eighths.
    for assumption in assumptions:
        given, says = (compile(t, "", "eval") for t in (assumption.given, assumption.says))
        for values in product(grid, repeat=len(assumption.variables)):
            names = {"Max": max, "W": 1, **reading}
            names.update(zip(assumption.variables, values, strict=True))
            if eval(given, names) and not eval(says, names):
                return False
    return True


@pytest.mark.parametrize(
    ("formula", "has"),
    [
        (lambda x, w: w * (1 - 2 * x), {"axiom1", "axiom2", "p2 at 1/2"}),
        (lambda x, w: max(-w - x - 1, w - 5 * x + 1), {"axiom1", "convex", "quasiconvex"}),
        (lambda x, w: -w, {"axiom2", "convex", "quasiconvex"}),
        (lambda x, w: -(w**2), {"axiom2", "quasiconvex"}),
        (lambda x, w: 0, {"axiom2", "convex", "quasiconvex"}),
    ],
)
def test_the_hypotheses_mean_what_the_definitions_say(formula, has):
    def within_the_domain(x, w):
        assert 0 <= x <= 1 and 0 <= w < 1
        return formula(x, w)

    definitions = {
        "axiom1": hypotheses.axiom_1((), ()),
        "axiom2": [hypotheses.axiom_2()],
        "convex": [hypotheses.convex()],
        "quasiconvex": [hypotheses.quasiconvex()],
        "p2 at 1/2": proposition_2.P2,
    }
    reading = {"L": within_the_domain, "ε": 3 / 8, "g": lambda w: 1 / 2}
    assert {key for key, listed in definitions.items() if meets(listed, **reading)} == has


# False claims.


@pytest.mark.parametrize(
    ("statement", "expect", "status"),
    [
        (FALSE, "proved", "refuted"),
        (TRUE, "refuted", "proved"),
        (OPEN, "proved", "unknown"),
        (Not(OPEN), "proved", "unknown"),
        (Not(TRUE), "proved", "refuted"),
        ((TRUE, FALSE), "proved", "unknown"),
        ((TRUE, FALSE), "refuted", "unknown"),
        ((), "proved", "unknown"),
        (Counterexample((TRUE, FALSE)), "refuted", "unknown"),
        (Counterexample((FALSE,)), "refuted", "unknown"),
        (Counterexample(()), "refuted", "unknown"),
        (Deferred(lambda: Finding((FALSE,), "Found.")), "proved", "refuted"),
        (Deferred(lambda: Finding((), "Not found.")), "proved", "unknown"),
        (Experiment(lambda: Measured(False, "3%")), "measured", "measured"),
        (Experiment(lambda: Measured(True, "3%")), "proved", "measured"),
    ],
)
def test_a_false_claim_exits_1(invoke, statement, expect, status):
    claims = [made_up(statement, expect), made_up(TRUE)]
    table, listed = invoke(claims=claims), invoke("--json", claims=claims)
    assert table.exit_code == listed.exit_code == 1
    assert "FAILED:" in table.stdout and table.stdout.rstrip().endswith("1 FAILED.")
    assert max(map(len, table.stdout.splitlines())) <= 80
    rows = json.loads(listed.stdout)
    assert [(r["status"], r["ok"]) for r in rows] == [(status, False), ("proved", True)]


@pytest.mark.parametrize(
    "part",
    [
        p1_to_p3(example_1.DAWID_SKENE, "1/2")[1],
        p1_to_p3(loss("w*(1 - 2*x)"), "(1 + w)/2")[1],
        Using(Satisfies(theorem_3.FUNCTION, "axiom1"), ("epsilon", fmpq(41, 100))),
        Using(Satisfies(theorem_3.FUNCTION, "axiom1"), ("epsilon", fmpq(2))),
    ],
)
def test_a_wrong_g_or_epsilon_fails_though_the_property_holds(part):
    assert row_of(made_up(part.statement)).status == "proved"
    assert row_of(made_up(part)).status == "unknown"


# The runner.


@pytest.mark.parametrize(
    ("pattern", "module"),
    [
        ("kos", "proofs.kos."),
        ("KOS", "proofs.kos."),
        ("karger", "proofs.kos."),
        ("proofs/kos/", "proofs.kos."),
        ("shah_zhou", "proofs.shah_zhou."),
        ("Shah-Zhou", "proofs.shah_zhou."),
        ("proofs/shah_zhou/example_5.py", "proofs.shah_zhou.example_5"),
        ("at p0 = p1", "proofs.shah_zhou.example_2"),
    ],
)
def test_a_pattern_picks_by_source_module_or_text(pattern, module):
    assert ledger.select(pattern) == [entry for entry in ENTRIES if entry[0].startswith(module)]


def test_a_pattern_ignores_case_and_spacing():
    assert {claim.source.place for _, claim in ledger.select("  EXAMPLE  5 ")} == {"Example 5"}


@pytest.mark.parametrize("pattern", ["no such claim", "[(*", "/" * 3])
def test_no_match_is_bad_input(invoke, pattern):
    result = invoke(pattern)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "No claim matches" in result.stderr
    with pytest.raises(InputError, match="No claim matches"):
        proofs.run(pattern)


def test_the_command_prints_the_table_with_corrections_set_apart(invoke):
    result = invoke("example 5")
    assert result.exit_code == 0
    assert result.stdout == f"{proofs.run('example 5')!r}\n"
    results, corrections = result.stdout.split("Corrections to our copy of Shah and Zhou")
    assert "β = 0" in corrections and "β = 0" not in results
    assert "has P1–P3" in results and "has P1–P3" not in corrections


def test_json_shows_each_statement_and_what_was_trusted(invoke):
    (row,) = json.loads(invoke("proposition_2", "--json").stdout)
    assert (row["source"], row["status"], row["ok"]) == (
        "Shah and Zhou, Proposition 2",
        "proved",
        True,
    )
    (check,) = row["checks"]
    assert "1/2 <= g(w) < 1 for all w where 0 <= w < W" in check["statement"]
    assert any("Z3" in part for part in check["trusted"])


def test_html_keeps_text_as_text():
    says, note = "<script>a & b</script>", "x < g(w) <u>"
    row = row_of(made_up(TRUE, says=says, note=note))
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(proofs.Ledger((row,))._repr_html_())
    assert says in texts and note in texts
    assert "table" in tags and not tags & {"script", "u"}


def test_a_long_ledger_leads_with_its_totals_and_headlines(invoke):
    claims = [made_up(TRUE, note="Because.") for _ in range(21)]
    claims += [made_up(TRUE, says="The main one.", headline=True)]
    claims += [made_up(FALSE, "refuted", correction=True)]
    brief, full = invoke(claims=claims).stdout, invoke("--reasons", claims=claims).stdout
    assert brief.startswith("23 claims: 22 proved, 1 refuted. All as expected.")
    assert brief.index("corrections") < brief.index("The main one.") < brief.index("A claim.")
    assert ("Because." in brief, "Because." in full) == (False, True)


@pytest.mark.parametrize(("name", "mark"), [("l.tex", r"\end{document}"), ("l.md", "# The ledger")])
def test_the_ledger_is_written_as_one_document(invoke, tmp_path, name, mark):
    assert invoke("shah_zhou.theorem_1", "-o", str(tmp_path / name)).exit_code == 0
    text = (tmp_path / name).read_text("utf-8")
    assert (mark in text, text.count("Proof."), "Axiom 2" in text) == (True, 2, True)
