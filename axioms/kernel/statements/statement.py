"""What every kind of statement provides."""

from abc import ABC, abstractmethod

from axioms.errors import InvalidCertificate
from axioms.kernel.goals import Goal


class Statement(ABC):
    """A statement alone fixes the goals that its evidence must close.

    Each kind is a dataclass of terms, and a certificate holds its fields.
    """

    @property
    @abstractmethod
    def name(self) -> str:
        """Its key among the results of a certificate."""

    @abstractmethod
    def premises(self) -> list[Goal]:
        """What either verdict includes, such as that the formula as written is defined."""

    @abstractmethod
    def claims(self) -> list[Goal]:
        """The goals that together prove it."""

    def denial(self) -> Goal | None:
        """The goal that refutes it, if it can be refuted."""
        return None

    def goals(self, holds: bool) -> list[Goal]:
        if holds:
            return [*self.premises(), *self.claims()]
        if (denial := self.denial()) is None:
            raise InvalidCertificate("This statement has no refutation.")
        return [*self.premises(), denial]
