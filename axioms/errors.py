"""The errors that a caller is meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ON_COMMAND_LINE: ContextVar[bool] = ContextVar("on_command_line", default=False)


def either(flag: str, keyword: str) -> str:
    """Advice in the caller's terms: a flag on the command line, and Python otherwise."""
    return flag if ON_COMMAND_LINE.get() else keyword


@contextmanager
def stoppable() -> Iterator[None]:
    """Around a long call, or as its decorator: a notebook's Stop leaves a line, not the frames."""
    try:
        yield
    except KeyboardInterrupt as stop:
        vars(stop)["_render_traceback_"] = lambda: ["KeyboardInterrupt: stopped before the end."]
        raise


class _Plain(Exception):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the frames, which say nothing about a user's typo."""
        return [f"{type(self).__name__}: {self}"]


class InputError(_Plain, ValueError):
    """Input that cannot be used. The message names the cause and the next step."""


class FormulaError(InputError):
    """A formula or an interval that cannot be read, or that is past a limit."""


class DomainError(InputError):
    """A formula that is not real and finite at some point of its domain."""


class UnknownKey(_Plain, KeyError):
    """A key that a result lacks. The message lists those that it has."""

    __str__ = Exception.__str__  # That of KeyError would put the message in quotes.


class InvalidCertificate(_Plain):
    """Evidence that does not establish the statement it was offered for."""
