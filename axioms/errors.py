"""The errors that a caller is meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the next step."""


class FormulaError(InputError):
    """A formula or an interval that cannot be read, or that is past a limit."""


class DomainError(InputError):
    """A formula that is not real and finite at some point of its domain."""


class InvalidCertificate(Exception):
    """Evidence that does not establish the statement it was offered for."""
