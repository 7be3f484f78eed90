"""Z3 never ticks, and must still give way to Ctrl-C, to a time limit and to a count of its work."""

import _thread
import signal
import threading

import pytest

from axioms.kernel import clock, smt
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE
from axioms.syntax.ranges import parse_interval
from axioms.syntax.scalars import parse

CUBE = Region(dict.fromkeys("abcde", parse_interval("(0, 1)")))
CYCLE = "a**4*b**2 + b**4*c**2 + c**4*d**2 + d**4*e**2 + e**4*a**2"
ENDLESS = parse(f"{CYCLE} - a*b*c*d*e*(a + b + c) + a*b*c + d*e*a**3 + 7", "abcde").term
EASY = parse("a**2 - 2*a*b + b**2", "ab").term


@pytest.fixture
def ctrl_c():
    """A job that a shell starts in the background ignores Ctrl-C until it is told otherwise."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_z3_and_leaves_it_usable(ctrl_c):
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt), clock.limit(60):
        smt.solve(ENDLESS, NEGATIVE, CUBE)
    assert smt.solve(EASY, NEGATIVE, CUBE)[0] == "unsat"


def test_a_time_limit_stops_z3():
    with pytest.raises(clock.OutOfTime), clock.limit(0.1):
        smt.solve(ENDLESS, NEGATIVE, CUBE)


def test_counted_work_decides_whether_z3_answers():
    assert smt.solve(EASY, NEGATIVE, CUBE, work=10)[0] == "unknown"
    assert smt.solve(EASY, NEGATIVE, CUBE, work=10_000)[0] == "unsat"


def test_an_error_in_the_other_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        clock.watched(lambda: 1 / 0, lambda: None)
