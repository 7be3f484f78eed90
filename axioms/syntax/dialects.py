"""Where PyTorch and JAX differ from NumPy, an array's methods, and SciPy's distributions."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from typing import Any

from axioms.errors import FormulaError
from axioms.syntax import tree
from axioms.syntax.floats import lift
from axioms.syntax.library import CONSTANTS, FUNCTIONS, Meaning, applied, entries, fresh_indices
from axioms.syntax.tree import PI, Node, apply, binder

_OWNERS = {  # Whose conventions each module has.
    "": "np numpy math scipy sp sc special stats linalg sps LA npl",
    "torch": "torch F nn functional",
    "jax": "jax jnp jsp lax",
}
MODULES = {name: owner for owner, names in _OWNERS.items() for name in names.split()}
_ONE, _ZERO = tree.number(1), tree.number(0)
_sum, _mean, _exp, _log = (FUNCTIONS[name] for name in ("sum", "mean", "exp", "log"))


def _loss(entry: Meaning) -> Meaning:
    """One of PyTorch's, which are means unless told otherwise."""

    def meaning(input: Any, target: Any, *, reduction: str = "mean", **options: Any) -> Any:
        losses = applied(entry, [lift(input), lift(target)], options)
        return {"mean": _mean, "sum": _sum, "none": lift}[reduction](losses)

    return meaning


def _cross_entropy(scores: Node, labels: Node) -> Node:
    """Of a batch of rows, each with the number of its class."""
    i = tree.name(next(fresh_indices))
    own = entries(scores, (i, Node("scalar", (entries(labels, i),))))
    return binder("table", i.value, FUNCTIONS["logsumexp"](entries(scores, i)) - own)


def _extreme(kind: str, a: Any, other: Any = None, *, axis: Any = None) -> Any:
    if axis is not None or (other is not None and lift(other).op in ("number", "negative")):
        raise FormulaError(f"Along an axis, torch.{kind} gives a pair. Write torch.a{kind}.")
    return FUNCTIONS[kind](a) if other is None else apply(kind, lift(a), lift(other))


def _unbiased(a: Any, axis: Any = None, *, unbiased: Any = True, **options: Any) -> Any:
    return applied(FUNCTIONS["var"], [a, axis], {"ddof": int(bool(unbiased)), **options})


def _huber(a: Node, b: Node, delta: Any = 1) -> Node:
    return apply("huber", lift(delta), a - b)


_DIFFERENT: dict[str, dict[str, Meaning | None]] = {
    "torch": {
        **{kind: partial(_extreme, kind) for kind in ("max", "min")},
        **dict.fromkeys(["kl_div", "svd", "transpose", "solve"]),
        "var": _unbiased,
        "std": lambda a, axis=None, **options: apply("sqrt", _unbiased(a, axis, **options)),
        "norm": lambda x, ord="fro", axis=None, keepdims=False: FUNCTIONS["vector_norm"](
            x, ord, axis, keepdims
        ),
        "softmax": lambda x, axis: FUNCTIONS["softmax"](x, axis),
        "log_softmax": lambda x, axis: FUNCTIONS["log_softmax"](x, axis),
        "logsumexp": lambda x, axis, keepdims=False: FUNCTIONS["logsumexp"](
            x, axis, None, keepdims
        ),
        "softplus": lambda x, beta=None: (
            apply("softplus", lift(x))
            if beta is None
            else apply("softplus", lift(beta) * lift(x)) / lift(beta)
        ),
        "gelu": lambda x: lift(x) * apply("phi", lift(x)),
        "mse_loss": _loss(lambda a, b: (a - b) ** 2),
        "l1_loss": _loss(lambda a, b: apply("abs", a - b)),
        "huber_loss": _loss(_huber),
        "smooth_l1_loss": _loss(lambda a, b, beta=1: _huber(a, b, beta) / lift(beta)),
        "soft_margin_loss": _loss(lambda z, y: apply("softplus", -y * z)),
        "binary_cross_entropy": _loss(lambda p, y: -(y * _log(p) + (_ONE - y) * _log(_ONE - p))),
        "binary_cross_entropy_with_logits": _loss(lambda z, y: apply("softplus", z) - y * z),
        "cross_entropy": _loss(_cross_entropy),
        "linear": lambda x, weight, bias=0: lift(x) @ FUNCTIONS["transpose"](weight) + lift(bias),
    },
    "jax": {name: partial(FUNCTIONS[name], axis=-1) for name in ("softmax", "log_softmax")},
}
_DIFFERENT["tensor"] = {name: _DIFFERENT["torch"][name] for name in ("var", "std")}
_OF_ARRAYS = """
    sum mean prod max min var std dot clip astype reshape ravel flatten transpose trace diagonal
    cumsum copy all any item size
"""
_OF_TENSORS = """
    clamp abs exp log log1p sqrt square pow norm mm mv matmul relu sigmoid tanh softmax log_softmax
    logsumexp amax amin det logdet inverse diag float double clone numel sin cos sign neg add sub
    mul div reciprocal t
"""
_METHODS = {*_OF_ARRAYS.split(), *_OF_TENSORS.split()}


def shows_tensor(words: Collection[str]) -> bool:
    """Whether NumPy's arrays lack one of these methods and keywords. A tensor's `var` differs."""
    return any(word in words for word in (*_OF_TENSORS.split(), "dim", "keepdim", "unbiased"))


def find(name: str, flavour: str, module: str = "") -> Meaning | None:
    """PyTorch's `linalg` follows NumPy's."""
    own = _DIFFERENT.get(flavour, {}) if module != "linalg" or name == "svd" else {}
    return own.get(name, FUNCTIONS.get(name))


def method(name: str, flavour: str) -> Meaning | None:
    """A method that only a tensor has is PyTorch's."""
    if name == "t":
        return FUNCTIONS["transpose"]
    only = name in ("norm", "softmax", "log_softmax", "logsumexp")
    return find(name, "torch" if only else flavour) if name in _METHODS else None


def _distribution(cdf: Meaning, log_density: Meaning) -> dict[str, Meaning]:
    """The methods of one of SciPy's symmetric distributions."""

    def at(form: Meaning) -> Meaning:
        def meaning(x: Any, loc: Any = None, scale: Any = None) -> Any:
            u = lift(x) if loc is None else lift(x) - lift(loc)
            if scale is None:
                return form(u)
            return form(u / lift(scale), lift(scale)) + _ZERO * _log(scale)

        return meaning

    def log_pdf(u: Node, scale: Node | None = None) -> Any:
        return log_density(u) if scale is None else log_density(u) - _log(scale)

    return {
        "cdf": at(lambda u, *_: cdf(u)),
        "sf": at(lambda u, *_: cdf(-u)),
        "logcdf": at(lambda u, *_: _log(cdf(u))),
        "logsf": at(lambda u, *_: _log(cdf(-u))),
        "logpdf": at(log_pdf),
        "pdf": at(lambda *both: _exp(log_pdf(*both))),
    }


DISTRIBUTIONS = {
    "norm": _distribution(
        partial(apply, "phi"), lambda u: -(u**2) / 2 - _log(CONSTANTS["tau"]) / 2
    ),
    "logistic": _distribution(partial(apply, "sigmoid"), lambda u: -u - apply("softplus", -u) * 2),
    "cauchy": _distribution(
        lambda u: _ONE / 2 + apply("atan", u) / PI, lambda u: -_log(PI * (_ONE + u**2))
    ),
}
