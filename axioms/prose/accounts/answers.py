"""An answer in a few lines, or why a claimed one is wrong."""

from axioms.kernel.checker import Checked
from axioms.kernel.statements.answers import Answered, ConvexSet, When
from axioms.prose.accounts import proved
from axioms.prose.accounts.scene import Account
from axioms.prose.pen import Pen
from axioms.prose.wordings import answers


def account(pen: Pen, checked: Checked) -> Account:
    statement = checked.statement
    assert isinstance(statement, Answered | When | ConvexSet)
    if not checked.holds:
        text, places = answers.objection(pen, checked)
        return Account(text, {"points": tuple(places)})
    if isinstance(statement, ConvexSet):
        steps = checked.derivations[len(statement.premises()) :]
        return Account(f"by {proved.gists(steps)}." if steps else "the set is a box.")
    return Account(f"{answers.clause(pen, statement)}.")
