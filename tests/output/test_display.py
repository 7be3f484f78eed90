"""What a notebook shows: typeset formulas, tidy tables, and users' text as text."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest

import axioms
from axioms import Objective
from axioms.catalog import model
from axioms.crowd import METHODS, aggregate
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import REALS
from axioms.kernel.regions import Region
from axioms.kernel.signs import POSITIVE
from axioms.output import markup
from axioms.prover.outcomes import Outcome
from axioms.prover.state import Stuck
from axioms.syntax.scalars import parse
from axioms.syntax.statements import read_claim
from axioms.verifier.deciding import decide_statement
from axioms.verifier.objective import function_of
from axioms.verifier.verdicts import Verdict

AWKWARD = ["<b>bold</b>", "$5 or $6", r"\(x\) & \begin{y}"]


def page(shown):
    """The HTML as a tree. It must be well formed."""
    return ElementTree.fromstring(shown._repr_html_())


def rows(tree):
    return [["".join(cell.itertext()) for cell in row] for row in tree.iter("tr")]


def formulas(tree):
    """What MathJax would typeset: each run of text that holds both delimiters."""
    delimited = r"\$(?:\\displaystyle )?(.+?)\$|\\\(.*\\\)|\\begin\{"
    return [match[1] for text in tree.itertext() for match in re.finditer(delimited, text)]


def test_an_objective_is_typeset_with_its_ranges():
    loss = Objective("lam*w/(1 + x)", "[0, oo)", parameters={"lam": "(0, 1/2]"})
    assert loss._repr_latex_() == (
        r"$\displaystyle L(x, w) = \frac{\lambda w}{1 + x}, \qquad "
        r"x \in [0, 1],\ w \in [0, \infty ),\ \lambda \in (0, 1/2]$"
    )


@pytest.mark.parametrize("name", ["_a__b_", "Nabs", "xnorm", "vhat", "aprime", "Mcal"])
def test_no_part_of_a_name_is_taken_for_latex(name):
    latex = Objective(f"{name}*w", parameters={name: "[0, 1]"})._repr_latex_()
    assert latex.count(r"\mathit{" + name.replace("_", r"\_") + "}") == 2


def test_a_formula_too_long_to_typeset_shows_as_typed():
    loss = Objective(" + ".join(f"abs(x - {k}*w)" for k in range(60)))
    assert loss._repr_latex_() is None
    assert loss.formula in markup.heading(function_of(loss))


@pytest.mark.parametrize("name", ["glad", "additive-noise", "theorem3"])
def test_a_report_has_a_row_for_each_verdict(name):
    report = axioms.verify(model(name).objective)
    shown = [row[:2] for row in rows(page(report).find("table"))[1:]]
    assert shown == [[key, verdict.status] for key, verdict in report.items()]
    assert all(rows(page(verdict))[0][1] == verdict.status for verdict in report.values())


def test_a_report_typesets_its_witnesses_in_place():
    typeset = formulas(page(axioms.verify(model("glad").objective)))
    assert r"g(w) = \frac{e^{w}}{1 + e^{w}}" in typeset
    assert any(r"\begin{array}{cc}{}0 & {}-1 \\" in formula for formula in typeset)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: axioms.decide("x**4", "smooth"),
        lambda: axioms.convex("lam*x**2", parameters={"lam": "[-1, oo)"}),
        lambda: axioms.classify("x**3", {"x": "[-1, oo)"}, timeout=2),
    ],
)
def test_no_python_leaks_into_what_is_typeset(ask):
    assert not re.search(r"\*\*|\boo\b|\blam\b|\w\[\d", "".join(page(ask()).itertext()))


def test_the_heading_of_a_verdict_has_its_modulus():
    tree = page(axioms.decide("x**2", "strongly-convex", modulus=3))
    assert rows(tree)[0][:2] == ["strongly-convex with modulus $3$", "refuted"]


def test_the_row_for_smoothness_says_what_it_means():
    report = axioms.classify("x**2")
    assert "smooth (a Lipschitz gradient)" in [row[0] for row in rows(page(report))]
    assert re.search(r"smooth +proved +\(a Lipschitz gradient\) with modulus 2", repr(report))


def test_a_wrong_key_of_a_report_lists_the_right_ones():
    report = axioms.verify(Objective("w*(1 - 2*x)"), ["p1", "p3"])
    with pytest.raises(KeyError, match=r"^The report has no verdict 'P1'. It has 'p1', 'p3'.$"):
        report["P1"]
    assert report.get("P1") is None


def test_a_second_derivative_is_shown_once():
    shown = formulas(page(axioms.convex("exp(x) + x**4")).find("table"))
    assert shown == ["f'' = e^{x} + 12x^{2}"]


def test_a_refutation_lists_its_points_and_what_was_trusted():
    verdict = axioms.convex("a*b", {"a": "[0, 1]", "b": "[0, 1]"})
    tree, middle = page(verdict), verdict.witness["points"][1]
    assert formulas(tree)[0].startswith("f(a, b) = ab")
    assert f"f({middle['a']}, {middle['b']}) = {middle['a'] * middle['b']}" in formulas(tree)
    assert all(basis in tree.find("small").text for basis in verdict.trusted)


def test_an_unknown_verdict_shows_as_unknown():
    verdict = axioms.verify(model("glad").objective, "p2", timeout=1e-9)["p2"]
    assert rows(page(verdict))[0][:2] == ["p2", "unknown"]


def test_a_verdict_on_an_inequality_shows_its_statement():
    verdict = decide_statement(read_claim("u < 2", {"u": "[0, 1]"}))
    assert rows(page(verdict))[0][:2] == ["holds", "proved"]
    assert formulas(page(verdict))[0] == "u < 2"


def test_the_proof_unfolds_under_the_verdict():
    folded = page(axioms.convex("x**2/y", {"y": "(0, oo)"})).find("details")
    assert folded.find("summary").text == "The proof"
    assert any(r"= 2/y \ge 0" in formula for formula in formulas(folded))


def test_what_stayed_open_is_typeset():
    verdict = axioms.convex("x**2 + 2*exp(x)/(1 + exp(x))")
    goal = Sign(parse("exp(x) - x", "x").term, Region({"x": REALS}), POSITIVE)
    stuck = Outcome(verdict._outcome.statement, None, Stuck(goal), "It costs $5 or $6.")
    reason = page(Verdict(stuck)).findall(".//td")[2]
    assert formulas(reason) == ["e^{x} - x > 0", r"x \in \mathbb{R}"]
    assert "It costs $5 or $6." in "".join(reason.itertext())


def test_a_least_weight_shows_its_bracket_and_the_regularised_loss():
    found = axioms.least_weight(Objective("w*(1 - 2*x)"), "x**2 + w**2")
    loss, regulariser, *_ = formulas(page(found))
    assert (loss[:8], regulariser[:8]) == ("L(x, w) ", "R(x, w) ")
    assert found.explanation.partition(". ")[2] in "".join(page(found).itertext())
    assert ["convex", "proved"] in [row[:2] for row in rows(page(found))]
    never = axioms.least_weight(Objective("w*(1 - 2*x)"), "x**4 + w**4")
    shown = "".join(page(never).itertext())
    assert "No weight works." in shown and not re.search(r"\blam\b", shown)


@pytest.mark.parametrize("method", METHODS)
def test_an_aggregation_shows_its_first_tasks_and_counts_the_rest(method):
    labels = [(task, worker, task % 2) for task in range(20) for worker in range(5)]
    frame = pd.DataFrame([*labels, (-1, 0, None)], columns=["task", "worker", "label"])
    result = aggregate(frame.astype({"label": "Int64"}), method)
    tree = page(result)
    header, blank, first, *others = rows(tree)
    assert header == ["task", *result.to_frame().columns]
    assert (blank[:2], blank[-1]) == (["-1", ""], "unlabelled")
    assert first[:2] == ["0", "0"]
    assert f"{len(result.labels) - 2 - len(others)} more" in tree.find("small").text
    assert all(note in tree.find("small").text for note in result.notes)


def test_users_ids_and_labels_stay_text():
    frame = pd.DataFrame({"task": AWKWARD, "worker": "ann", "label": AWKWARD})
    tree = page(aggregate(frame, "majority"))
    assert sorted(row[:2] for row in rows(tree)[1:]) == [[text, text] for text in sorted(AWKWARD)]
    assert formulas(tree) == []


def test_markup_loads_no_heavy_library():
    heavy = {"sympy", "matplotlib", "pandas"}
    code = f"import sys, axioms.output.markup; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
