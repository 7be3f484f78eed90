"""Saved certificates keep checking. These files are never edited or regenerated."""

import json
import re
from pathlib import Path

import pytest

from axioms.atoms import RESERVED
from axioms.certificates import confirm
from axioms.kernel.certificates import FORMAT
from axioms.kernel.rules import RULES
from axioms.migrate import translated
from axioms.output.saving import status_of

DATA = Path(__file__).parents[1] / "data"
GOLDEN = {path.stem: json.loads(path.read_text()) for path in DATA.glob("certificates/*.json")}


@pytest.mark.parametrize("name", sorted(GOLDEN))
def test_a_saved_certificate_checks_whole(name):
    results = confirm(GOLDEN[name])
    claimed = {key: entry["status"] for key, entry in GOLDEN[name]["results"].items()}
    assert {key: status_of(checked) for key, (_, checked) in results.items()} == claimed


def test_the_saved_certificates_use_every_rule():
    scalar = [data for data in GOLDEN.values() if data["format"] < FORMAT and "count" not in data]
    used = {step[0] for data in scalar for offer in translated(data) for step in offer.steps}
    entries = [entry for data in GOLDEN.values() for entry in data["results"].values()]
    used |= {step[0] for entry in entries for step in entry.get("steps", ())}
    assert set(RULES) - used == set()


def test_the_saved_certificates_call_every_function_whose_name_is_reserved():
    formulas = " ".join(data.get("formula", "") for data in GOLDEN.values())
    called = set(re.findall(r"(\w+)\(", formulas.lower()))
    assert RESERVED - called == {"pi", "true", "false", "oo"}
