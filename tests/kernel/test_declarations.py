"""False statements with whole proofs that lean on a length, a name or an empty domain."""

import pytest
from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.arrays import index, over, size
from axioms.kernel.checker import check
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import defined
from axioms.kernel.signs import NEGATIVE, POSITIVE
from axioms.kernel.statements import Formula, Function, Holds
from axioms.kernel.statements.answers import Extremum, When
from axioms.kernel.terms import MINUS_ONE, NOUGHT, ONE, node, num, var
from axioms.printing.statements import as_text, says
from axioms.syntax.statements import read_function

n = size("n")
EVIDENT, ENCLOSE, EMPTY = ("evident",), ("enclose", 64), ("empty",)


def compared(term, signs):
    return Formula(node("if", (term, ONE, NOUGHT), signs))


def test_a_table_of_constants_needs_a_length_too():
    false = Holds(Function(compared(NOUGHT, POSITIVE), {}, {}, declared=(n,)))
    zeros, ones = (node("table", (MINUS_ONE, each)) for each in (NOUGHT, ONE))
    no_index = [("lemmas", (index("i", MINUS_ONE),), (POSITIVE,)), EVIDENT, ENCLOSE]
    no_index += [("abstract", (0,)), EVIDENT, ENCLOSE]
    steps = [EVIDENT, ("cauchy_schwarz", zeros, zeros, ones), *[EVIDENT] * 3, ENCLOSE, ENCLOSE]
    with pytest.raises(InvalidCertificate, match="Step 3"):
        check(false, True, [*steps, *no_index, ENCLOSE])


def test_an_index_reaches_the_end_of_an_axis_that_shrinks():
    length = num(5) - n
    gap = over("sup", [length], lambda i: i - 4)  # It is 0 at n = 1.
    false = Holds(Function(compared(gap, NEGATIVE), {}, {}, (compared(length, POSITIVE),)))
    steps = [EVIDENT, EVIDENT, ("termwise",), ("forget", ()), EVIDENT, ENCLOSE]
    with pytest.raises(InvalidCertificate, match="Step 6"):
        check(false, True, steps)


def test_a_number_cannot_borrow_the_name_of_a_symbol():
    with pytest.raises(InvalidCertificate, match="a name that the statement lacks"):
        defined(var("n") + 1, Region({}, (), [n]))


@pytest.mark.parametrize(
    ("x", "where", "value"), [("[0, 1]", "x >= 2", "7"), ("[1, 1]", "x >= a", "1")]
)
def test_no_minimum_is_attained_where_the_domain_is_empty(x, where, value):
    function = read_function("x", {"x": x}, {"a": "(-oo, oo)"}, [where])
    value = num(fmpq(value))
    last = [EMPTY, ENCLOSE] if value is not ONE else [("witness", (ONE,)), ENCLOSE]
    with pytest.raises(InvalidCertificate):
        check(
            Extremum(function, value, value, attained=True), True, [*[EVIDENT] * 4, ENCLOSE, *last]
        )


def test_a_range_is_not_refuted_outside_the_conditions_on_its_parameter():
    function = read_function("a*x**2", {"x": "[0, 1]"}, {"a": "(-oo, oo)"}, ["a**2 >= 1"])
    true = When(function, "convex", ("a",), node("if", (var("a"), NOUGHT, ONE), NEGATIVE))
    steps = [
        *[EVIDENT] * 3,
        ("choose", 0),
        ("witness", (num(fmpq(-1, 2)),)),
        ENCLOSE,
        EMPTY,
        ENCLOSE,
    ]
    with pytest.raises(InvalidCertificate):
        check(true, False, steps)


def test_nothing_fails_to_be_convex_where_its_domain_is_empty():
    where = ["x >= 1", "x >= a"]
    function = read_function("-w**2", {"x": "[0, 1]", "w": "[0, 1]"}, {"a": "(-oo, oo)"}, where)
    with pytest.raises(InvalidCertificate, match="may be empty"):
        When(function, "convex", ("a",), NOUGHT).claims()


def test_a_range_names_the_parameters_that_it_does_not_ask_about():
    function = read_function("a*x**2", {"x": "[0, 1]"}, {"a": "(-oo, oo)"})
    assert as_text(says(When(function, "convex", (), NOUGHT))).startswith("convex for all a if")


def test_a_minimum_is_not_refuted_outside_a_late_condition_on_its_parameter():
    where = ["x**2 <= 1", "a**2 >= 1"]
    function = read_function("x", {"x": "[0, 2]"}, {"a": "(-oo, oo)"}, where)
    true = Extremum(function, NOUGHT, NOUGHT, attained=True)
    steps = [*[EVIDENT] * 5, ("witness", (NOUGHT,)), ("choose", 1), ENCLOSE]
    with pytest.raises(InvalidCertificate, match="Step 7"):
        check(true, False, steps)
