"""All that is known about a function outside the kernel. None of it is trusted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, signature
from typing import Any, NamedTuple

from axioms.kernel.terms import Term

# From a library and an argument to the function's value. A form is handed its library, so that the
# table imports no slow one.
Form = Callable[[Any, Any], Any]


class Coq(NamedTuple):
    """A function's name in a theorem. With a `constructor`, the Coq library's terms have it, and
    `formula` is its derivative. Without one, Coq defines it by that very formula."""

    name: str
    formula: Callable[[Term], Term]
    constructor: str = ""


@dataclass(frozen=True, kw_only=True)
class Forms:
    """One of the kernel's functions, as other systems have it.

    `numpy` maps arrays, with NaN or ±∞ outside the domain. `cvxpy` and `coq` are None unless these
    have exactly this function. `text` and `latex` print it, with %s for the argument.
    """

    numpy: Form
    sympy: Form
    mpmath: Form
    cvxpy: Form | None
    coq: Coq | None
    text: str
    latex: str


@dataclass(frozen=True)
class Atom:
    """A function of numbers, which applies to arrays entry by entry.

    `build` makes its term, as written. Only one of the kernel's functions has `forms`; any other
    abbreviates a formula in those. The rest are its spellings, with spaces between them:

    text: in plain text, in any letter case. By default, its name.
    latex: as a command or an \\operatorname, in any letter case. By default, as in plain text.
    letter: in LaTeX, the letter that stands for it before a bracket.
    python: in NumPy, SciPy, `math`, PyTorch and JAX, whichever of them have that name.
    sympy, cvxpy: the name of its class there. Releases of CVXPY differ in the capitals.
    """

    name: str
    build: Callable[..., Term]
    forms: Forms | None = None
    text: str | None = None
    latex: str | None = None
    letter: str = ""
    python: str = ""
    sympy: str = ""
    cvxpy: str = ""

    @cached_property
    def arity(self) -> range:
        """The numbers of arguments that it takes."""
        parameters = signature(self.build).parameters.values()
        if any(p.kind is Parameter.VAR_POSITIONAL for p in parameters):
            return range(1, 2**31)
        return range(sum(p.default is Parameter.empty for p in parameters), len(parameters) + 1)

    def spellings(self, notation: str) -> list[str]:
        given = getattr(self, notation)
        if given is None:
            return self.spellings("text") if notation == "latex" else [self.name]
        return given.split()
