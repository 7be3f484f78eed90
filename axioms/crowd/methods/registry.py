"""One record for each method, and the one call that runs any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from axioms.crowd import methods
from axioms.crowd.checks import check_count
from axioms.errors import InputError

if TYPE_CHECKING:
    from axioms.crowd.results.aggregation import Aggregation
    from axioms.crowd.tables.table import Responses


@dataclass(frozen=True)
class Method:
    """`load()` gives the function, which takes a table and the keywords in `options`.

    `two_classes` says that it takes no more, and `probabilities` that it gives each class one.
    """

    name: str
    load: "Callable[[], Callable[..., Aggregation]]"
    options: tuple[str, ...]
    two_classes: bool
    probabilities: bool


_ALL = (
    Method(
        "auto",
        lambda: methods.auto.auto,
        ("iterations", "tolerance", "seed", "known", "on_step"),
        two_classes=False,
        probabilities=True,
    ),
    Method(
        "dawid-skene",
        lambda: methods.dawid_skene.dawid_skene,
        ("iterations", "tolerance", "known"),
        two_classes=False,
        probabilities=True,
    ),
    Method(
        "majority",
        lambda: methods.majority.majority,
        (),
        two_classes=False,
        probabilities=False,
    ),
    Method(
        "one-coin",
        lambda: methods.one_coin.one_coin,
        ("iterations",),
        two_classes=False,
        probabilities=True,
    ),
    Method(
        "kos",
        lambda: methods.kos.kos,
        ("iterations", "seed", "start", "normalise", "messages", "warn"),
        two_classes=True,
        probabilities=False,
    ),
    Method(
        "spectral",
        lambda: methods.spectral.spectral,
        ("iterations", "seed", "normalise", "singular_values"),
        two_classes=True,
        probabilities=False,
    ),
    Method(
        "theorem3",
        lambda: methods.theorem3.theorem3,
        ("solver",),
        two_classes=True,
        probabilities=False,
    ),
    Method(
        "theorem3-cut",
        lambda: methods.theorem3_cut.theorem3_cut,
        (),
        two_classes=True,
        probabilities=False,
    ),
    Method(
        "glad",
        lambda: methods.glad.glad,
        ("iterations", "tolerance", "known"),
        two_classes=False,
        probabilities=True,
    ),
    Method(
        "minimax-entropy",
        lambda: methods.minimax_entropy.minimax_entropy,
        ("iterations", "tolerance", "known", "regularisation"),
        two_classes=False,
        probabilities=True,
    ),
    Method(
        "ebcc",
        lambda: methods.ebcc.ebcc,
        ("iterations", "tolerance", "seed", "known", "subtypes", "starts"),
        two_classes=False,
        probabilities=True,
    ),
)
RECORDS = {record.name: record for record in _ALL}
METHODS = tuple(RECORDS)


def aggregate(
    data: Any,
    method: str = "auto",
    *,
    iterations: int | None = None,
    seed: int = 0,
    known: Any = None,
    **options: Any,
) -> "Aggregation":
    """Infer one label a task.

    `data` is a data frame with the columns task, worker and label, a worker-by-task matrix with
    gaps, or `Responses`. `known` maps tasks to their true labels. A method that draws no random
    numbers ignores `seed`; any other option that it cannot use is an error.

    The options, by method, are these. An iteration stops after `iterations`, or when it gains less
    than `tolerance` a label.

    - `dawid-skene` and `glad` take `iterations`, `tolerance` and `known`.
    - `auto` takes those, `seed`, and `on_step`, which it calls up to eight times for a progress
      bar.
    - `minimax-entropy` also takes `regularisation`. It is the authors' 1/4, and is lowered, with a
      note, if that shrinks every worker to a spammer.
    - `ebcc` also takes `subtypes` (10) and `starts` (5). The best random start wins, so a near tie
      can change with `seed`.
    - `one-coin` takes `iterations` (50), and `theorem3` takes CVXPY's `solver`.
    - `kos` takes `iterations` (10), `normalise`, and `start`: "normal" for N(1, 1), "ones", or a
      number for each row of `table.to_frame()`. `messages=True` keeps up to 20 million messages,
      and `warn=False` skips the check of Theorem 2.1's hypotheses.
    - `spectral` takes `normalise`, which divides a worker's column by the root of their load, and
      `singular_values=k`. With `iterations` it runs power iteration. Otherwise it stops after 200
      restarts, as on a long chain, and `converged` is then false.
    """
    from axioms.crowd.tables.table import Responses

    check_count("seed", seed, least=0)
    if iterations is not None:
        check_count("iterations", iterations, least=1)
        options["iterations"] = iterations
    if known is not None:
        options["known"] = known
    takes = options_of(method)
    for name in options:
        if name not in takes:
            others = f"Its options are: {', '.join(takes)}." if takes else "It has none."
            raise InputError(f"The method {method} has no option {name!r}. {others}")
    if "seed" in takes:
        options["seed"] = seed
    record, table = RECORDS[method], Responses.of(data)
    if method not in ("majority", "auto"):
        table.require_workers(f"The method {method}")
    if table.ticks:
        return _by_option(table, method, options)
    if record.two_classes and len(table.classes) > 2:
        try:
            table.signs(method)
        except InputError as error:
            raise InputError(f"{error} Use the method auto.") from None
    return record.load()(table, **options)


def _by_option(table: "Responses", method: str, options: dict[str, Any]) -> "Aggregation":
    """Run a method once, on a yes or a no for every task and option."""
    from axioms.crowd.results.ticked import Ticked
    from axioms.crowd.tables.ticks import by_option, gold_by_option

    notes: list[str] = []
    if "known" in options:
        options["known"], notes = gold_by_option(options["known"], table)
    return Ticked.gathered(table, aggregate(by_option(table), method, **options), notes)


def options_of(method: str) -> tuple[str, ...]:
    """The names of the options that a method takes."""
    if not isinstance(method, str) or method not in RECORDS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    return RECORDS[method].options
