"""How a proof reads."""

import re
import shutil
import statistics
import subprocess

import pytest
from flint import fmpq

import axioms
from axioms import InputError, Objective
from axioms.kernel.goals import Sign
from axioms.kernel.rules import RULES
from axioms.kernel.statements import Shape
from axioms.prose import formats, layout, proofs
from axioms.prose.formats import Section, document
from axioms.prose.steps import is_void
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.rounds import new_search
from axioms.prover.state import Search, Stuck
from axioms.syntax.statements import read_function

AWKWARD = ["Nabs", "a_b_c", "_x", "end", "été", "長さ", "x" * 90]


def flat(verdict, format="text"):
    return " ".join(verdict.proof(format).split())


def text_of(passage):
    return formats.text(passage.claim + passage.proof)


def test_a_short_proof_reads_as_a_mathematician_would_write_it():
    assert flat(axioms.convex("z**2/8 - log(1 + exp(z))")) == (
        "Claim. Let f(z) = z²/8 − log(1 + exp(z)) for z ∈ ℝ. Then f is convex. "
        "Proof. f is smooth, since 1 + exp(z) > 0. Its second derivative is "
        "f″ = (exp(z) − 1)²/(4(1 + exp(z))²) ≥ 0, since squares are never negative. "
        "So f is convex. ∎"
    )


def test_proofs_are_short_and_fit_a_terminal(golden):
    texts = [text_of(passage).splitlines() for _, passage in golden.values()]
    assert statistics.median(map(len, texts)) <= 12
    assert max(map(len, texts)) <= 120
    assert max(len(line) for text in texts for line in text) <= 80


def test_no_proof_shows_a_rules_name_or_the_kernels_own_symbols(golden):
    names = "|".join(rule for rule in RULES if "_" in rule)
    for title, (_, passage) in golden.items():
        found = re.search(rf"{names}|[#$\ue000-\ue00f]|\*\*|None|\. [a-z][a-z]+ ", text_of(passage))
        assert not found, (title, found)


def test_a_proof_says_what_rests_on_z3_or_on_a_subdivision(golden):
    tools = {"polynomial": "Z3", "mean_value": "interval arithmetic"}
    for title, (outcome, passage) in golden.items():
        pending, said = list(outcome.checked.derivations[-1:]), " ".join(text_of(passage).split())
        while pending:
            if not is_void(step := pending.pop()):
                assert tools.get(step.rule, "").lower() in said.lower(), title
                pending += step.children


def test_the_users_functions_and_weights_stay_as_typed():
    proof = flat(axioms.convex("1.388*(t**2 - t*y + y**2) - softplus(2*t)", {"t": "[0, 1]"}))
    assert "1.388(t² − t·y + y²) − log(1 + exp(2t))" in proof and "2·1.388" in proof
    assert "sigmoid(u) = 1/(exp(−u) + 1)" in flat(axioms.convex("-log(sigmoid(x))"))
    assert not re.search(r"347|2\.776", proof)


def test_a_repeated_subterm_gets_a_letter():
    proof = flat(axioms.convex("log(exp(x) + exp(y) + exp(z))"))
    assert "Write A = exp(x) + exp(y) + exp(z)." in proof
    assert "(exp(y) + exp(z))·exp(x)/A²" in proof or "(exp(x) + exp(z))·exp(y)/A²" in proof


def test_a_refutation_gives_exact_points_and_the_inequality_to_check():
    verdict = axioms.convex("a*b", {"a": "[0, 1]", "b": "[0, 1]"})
    proof, witness = flat(verdict), verdict.witness
    for letter, place, value in zip("PMQ", witness["points"], witness["values"], strict=True):
        assert f"{letter} = ({place['a']}, {place['b']})" in proof
        assert f"f({letter}) = {value}," in proof
    assert f"exceeds that mean by {witness['gap']}." in proof


def test_a_case_that_cannot_occur_is_left_out(golden):
    proof = " ".join(text_of(golden["1-theorem3: p2"][1]).split())
    assert "For x < g(w) and 0 < w < 1, L = w − 5x + 1, so ∂L/∂w = 1 > 0." in proof
    assert "−1 > 0" not in proof


def test_theorem_1_substitutes_the_axioms_in_the_chord(golden):
    proof = " ".join(text_of(golden["2-theorem-1: entails"][1]).split())
    assert (
        "L(δ − δ²/2, δ²/2) ≤ (1 − δ)·L(0, 0) + δ·L(1 − δ/2, δ/2). Substituting (1) and (2)" in proof
    )
    assert "L(0, 0) < (1 − δ)·L(0, 0) + δ·L(0, 0), which is absurd." in proof


def test_a_model_is_spoken_of_in_its_own_names():
    model = Objective(
        "-z*log(p) - (1 - z)*log(1 - q)",
        "[1/2, 1)",
        variables=("z", "p"),
        spammer="1/2",
        slice={"q": "p"},
    )
    proof = flat(axioms.verify(model))
    assert proof.count("Let L(z, p) =") == 1
    assert "on the slice q = p" in proof and "Take g(p) = p," in proof and "L(z, 1/2)" in proof
    assert not re.search(r"\b[xw]\b", proof)


def test_a_concave_function_is_said_to_be_so_and_proved_so():
    proof = flat(axioms.convex("log(x)", {"x": "(0, oo)"}))
    assert "Claim. f is not convex." in proof
    assert "Claim. f is concave. Proof." in proof and "f″ = −1/x² ≤ 0" in proof


def test_a_reason_that_fails_on_the_boundary_is_given_inside_the_domain():
    proof = flat(axioms.decide("LambertW(x)", "concave", {"x": "[0, oo)"}))
    assert proof.index("Inside the domain") < proof.index("f > 0")
    assert "inside" not in flat(axioms.convex("1/x", {"x": "(0, oo)"})).lower()


def test_a_claim_about_sums_says_what_is_fixed():
    loss = "Sum(log(1 + exp(-a[i]*w)), (i, 1, n))"
    proof = flat(axioms.convex(loss, parameters={"a": "[-1, 1]"}))
    assert "for w ∈ ℝ, with any fixed a ∈ [−1, 1]ⁿ." in proof
    assert proof.count("Σ") == 1
    proof = flat(axioms.convex("Sum(a[i]*x[i]**2, (i, 1, n))", parameters={"a": "[-1, 1]"}))
    assert "not convex, for some n and some value of the parameters." in proof


def test_a_refuted_modulus_for_sums_says_which_function_is_not_convex():
    proof = flat(axioms.decide("Sum(x[i]**2, (i, 1, n))", "strongly-convex", modulus=4))
    assert "The property means that f − 2·‖x‖₂² is convex." in proof


def test_a_loss_that_jumps_is_not_called_continuous_nor_given_one_formula_at_the_jump():
    loss = Objective("Piecewise(((w + 1/5)*(1 - 2*x), w > 1/3), (w*(1 - 2*x), True))")
    report = axioms.verify(loss, ["p1", "p2"])
    assert "As L is continuous in x," in flat(report["p1"])
    assert "equals a function that we follow up to the boundary" in flat(report["p2"])


def test_a_sign_that_the_formula_shows_needs_no_table(golden):
    proof = " ".join(text_of(golden["1-glad: p2"][1]).split())
    assert "1 − g(w) = 1/(exp(w) + 1) > 0 (the certificate uses interval arithmetic)." in proof
    assert "Cut the range" not in proof


def test_neighbouring_sentences_begin_with_different_words():
    text = formats.text(layout.lines("so a. so b. so c. since d, e. so f.", None, ""))
    assert text == "So a. Hence b. So c. Since d, e. So f."


def test_the_latex_of_a_short_proof_is_what_an_author_would_type():
    proof = axioms.convex("x**2/y", {"y": "(0, oo)"}).proof("latex")
    assert "\\begin{itemize}\n\\item $\\partial^{2}f/\\partial x^{2} = 2/y" in proof
    assert "{}" not in proof


def test_an_unknown_shows_how_far_the_search_got():
    class Baffled(Search):
        def prove(self, goal):
            if isinstance(goal, Sign) and goal.term.names == {"x", "y"}:
                raise Stuck(goal, {"x": fmpq(1), "y": fmpq(1, 2)})
            return super().prove(goal)

    search = new_search()
    search.__class__ = Baffled
    function = read_function("x**3 + y**3 - 3*x*y", dict.fromkeys("xy", "[1/2, 3]"), {})
    outcome = settle(Shape(function, "convex"), 10, search, most_rounds=1)
    proof = " ".join(proofs.proof([outcome], "text").split())
    assert "It is neither proved nor refuted that f is convex. Progress." in proof
    assert re.search(r"settled these parts: .*∂²f/∂[xy]² [>≥] 0", proof)
    assert re.search(
        r"It stayed open whether .* ≥ 0 for 1/2 < x < 3 .* near x = 1 and y = 1/2", proof
    )
    assert "∎" not in proof


def test_a_proof_that_would_be_too_long_counts_its_deepest_steps(golden):
    outcome, whole = golden["2-tight-removable: convex"]
    short = text_of(proofs.passage(outcome, 30))
    assert len(short.splitlines()) <= 30 < len(text_of(whole).splitlines())
    assert re.search(r"shows this in \d+ steps", " ".join(short.split()))


def test_a_list_within_a_list_keeps_its_bullets():
    inner = layout.items(["a.", "b."])
    for source in (f"so: {layout.items([inner])}", layout.items([inner, "c."])):
        text = formats.text(layout.lines(source, None, ""))
        assert re.search(r"^ *- A\.\n *- B\.", text, re.MULTILINE)


@pytest.mark.parametrize("format", ["pdf", None, 3])
def test_an_unknown_format_is_bad_input(format):
    with pytest.raises(InputError, match="text, markdown, latex"):
        axioms.convex("x**2").proof(format)


def awkward():
    return axioms.convex(" + ".join(f"{name}**4" for name in AWKWARD))


def test_users_names_stay_text_in_every_format():
    verdict = awkward()
    assert all(name in verdict.proof() for name in AWKWARD[:-1])
    for format in ("markdown", "latex"):
        proof = verdict.proof(format)
        assert r"\mathit{Nabs}" in proof and r"\mathit{a\_b\_c}" in proof
    words = re.sub(r"\$\$.*?\$\$|\$.*?\$", "", verdict.proof("markdown"))
    assert not re.search(r"Nabs|_", words)


def test_a_title_is_text_in_a_document():
    sections = [Section(r"\input{a} & $5 *b* <i>", notes=["50% of ρₖ"])]
    assert r"\textbackslash{}input\{a\} \& \$5" in document(sections, "latex")
    assert r"\\input{a} \& \$5 \*b\* \<i\>" in document(sections, "markdown")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_all_the_latex_compiles_within_the_margins_of_a_plain_article(golden, tmp_path):
    long = " + ".join(f"exp({k}*x + 1/(2 + x**2))/(1 + x**{2 * k})" for k in range(1, 9))
    odd = [
        awkward(),
        axioms.convex(f"-x**2/{7**300} + x*{3**200}", {"x": "[0, 1]"}),
        axioms.prove(f"sqrt({long})/(1 + {long}) > 0", {"x": "[0, 1]"}),
    ]
    latex = formats.FORMATS["latex"].passage
    fragments = [latex(passage.claim + passage.proof) for _, passage in golden.values()]
    fragments += [verdict.proof("latex") for verdict in odd]
    whole = document([Section("50% of ρₖ ≥ a_b & ε", proofs=fragments)], "latex", "Proofs")
    # A fragment may count on nothing but amsmath and amssymb, nor on a wide page.
    plain = re.sub(r"\\usepackage.*geometry\}|\[11pt\]|\\sloppy\n", "", whole)
    (tmp_path / "proofs.tex").write_text(plain, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "proofs.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    log = result.stdout.decode(errors="replace")
    assert result.returncode == 0, re.findall(r"^!.*\n.*", log, re.MULTILINE)
    assert re.findall(r"Overfull \\hbox.*", log) == []


def test_a_certificate_without_evidence_claims_nothing():
    statement = Shape(read_function("x**2", {"x": "[0, 1]"}, {}), "convex")
    assert "no evidence either way" in proofs.proof([Outcome(statement, None)], "text")
