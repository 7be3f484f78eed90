"""The options that name a simulated crowd, for `simulate` and `plan`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from axioms.errors import InputError

if TYPE_CHECKING:
    from axioms.crowd.simulation import Crowd

_FORMS = {
    "spammer-hammer": "Q",
    "beta": "A,B",
    "adversarial": "HAMMERS,ADVERSARIES",
    "given": "P,...",
}
_USAGE = ", ".join(f"{kind}:{numbers}" for kind, numbers in _FORMS.items())


def crowd_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --crowd and --q to a command."""
    crowd = click.option("--crowd", metavar="KIND:NUMBERS", help=f"One of {_USAGE}")
    q = click.option("--q", type=float, help="Short for --crowd spammer-hammer:Q.")
    return crowd(q(command))


def chosen_crowd(text: str | None, q: float | None) -> "Crowd":
    """The crowd that --crowd or --q names."""
    from axioms.crowd.simulation import Crowd

    if q is not None and text is None:
        return Crowd.spammer_hammer(q)
    if q is not None or text is None:
        raise InputError("Name one crowd, as in --q 0.3 or --crowd beta:6,2.")
    # The form that reports print, beta(6, 2), is read too.
    kind, _, rest = text.replace("(", ":").rstrip(") ").partition(":")
    kind = kind.strip().lower().replace("_", "-")
    try:
        numbers = [float(part) for part in rest.split(",")]
    except ValueError:
        numbers = []
    match kind, numbers:
        case "spammer-hammer", [quality]:
            return Crowd.spammer_hammer(quality)
        case "beta", [a, b]:
            return Crowd.beta(a, b)
        case "adversarial", [hammers, adversaries]:
            return Crowd.adversarial(hammers, adversaries)
        case "given", [_, *_]:
            return Crowd.given(numbers)
    raise InputError(f"Cannot read the crowd {text!r}. Write one of {_USAGE}.")


def describe(crowd: "Crowd") -> str:
    """A crowd's name and moments."""
    return f"{crowd.name}: mu = {crowd.mu:.3g}, q = {crowd.q:.3g}"
