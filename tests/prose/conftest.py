import json
from pathlib import Path

import pytest

from axioms.certificates import confirm
from axioms.prose.proofs import passage
from axioms.prover.outcomes import Outcome

CERTIFICATES = sorted((Path(__file__).parents[1] / "data" / "certificates").glob("*.json"))


@pytest.fixture(scope="session")
def golden():
    """Each verdict of the saved certificates, which use every rule, with its passage."""
    outcomes = {
        f"{path.stem}: {name}": Outcome(*result)
        for path in CERTIFICATES
        for name, result in confirm(json.loads(path.read_text("utf-8"))).items()
    }
    return {title: (outcome, passage(outcome)) for title, outcome in outcomes.items()}
