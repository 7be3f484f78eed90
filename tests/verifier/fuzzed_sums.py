"""Random claims about sums, and a judge that writes them out in NumPy, apart from the kernel."""

import re

import numpy as np

RANGES = {"(-oo, oo)": (-2.5, 2.5), "(0, oo)": (0.02, 4), "[0, 1]": (0, 1), "[1, oo)": (1, 4)}
_TERMS = [
    *("x[i]", "x[i]", "x[i]**2", "x[i]**2", "x[i]**3", "exp(x[i])", "exp(-x[i])", "Abs(x[i])"),
    *("log(x[i])", "1/x[i]", "sqrt(x[i])", "x[i]*log(x[i])", "a[i]*x[i]", "a[i]*x[i]**2", "a[i]"),
    *("(x[i] - t)**2", "exp(x[i] - t)", "x[i]*t", "(x[i] - x[1])**2", "x[i]*x[1]", "i*x[i]"),
    *("(x[i] - Sum(x[j], (j, 1, n))/n)**2", "x[i]*Sum(x[j], (j, 1, n))"),
    *("Sum(x[i]*x[j], (j, 1, n))", "Sum((x[i] - x[j])**2, (j, 1, n))"),
]
_OUTERS = ["{}", "{}", "{}/n", "n*{}", "{}**2", "{}**2/n", "sqrt({})", "log({})", "1/{}", "-{}"]
_OUTERS += ["exp({}/n)", "{}/2", "log(1 + {})", "{}*t", "({} - 2)**2"]
_WHERE = [[], [], [], [], ["x[i] <= 1 + t"], ["Sum(x[i], (i, 1, n)) <= 4"]]
_FUNCTIONS = {"exp": np.exp, "log": np.log, "sqrt": np.sqrt, "Abs": np.abs, "__builtins__": {}}


def claim(generator):
    """A formula or an inequality, its property, the range of x, and conditions."""
    first, second = (
        generator.choice(_OUTERS).format(f"Sum({generator.choice(_TERMS)}, (i, 1, n))")
        for _ in range(2)
    )
    wanted = generator.choice(["convex", "convex", "concave", "holds", "holds", "increasing"])
    forms = [f"{first} >= {second}", f"{first} > {second}", f"{first} >= x[1]"]
    if wanted != "holds":
        forms = [first, *(f"({first}) {sign} ({second})" for sign in "+-*/")]
    return generator.choice(forms), wanted, generator.choice(list(RANGES)), generator.choice(_WHERE)


def _value(text, n, x, t, a):
    for letter in "ji":
        while found := re.search(rf"Sum\(((?:(?!Sum\().)*?), \({letter}, 1, n\)\)", text):
            terms = (re.sub(rf"\b{letter}\b", str(k), found[1]) for k in range(1, n + 1))
            text = text.replace(found[0], f"({' + '.join(terms)})")
    with np.errstate(all="ignore"):
        return eval(text, _FUNCTIONS, {"x": x, "t": t, "a": a, "n": n}) + 0 * t


def is_broken(text, wanted, interval, where, counts=(1, 2, 3, 5)):
    """Whether random points clearly break the claim. t and the a[i] range over [0, 1]."""
    generator = np.random.default_rng(0)
    for n in counts:
        x, y = generator.uniform(*RANGES[interval], (2, n + 1, 600))
        (t, s), a = generator.random((2, 600)), generator.random((n + 1, 600))
        x[:, :100], y[:, :100] = x[0, :100], y[0, :100]
        if wanted == "increasing":
            y, s = np.where(np.arange(n + 1)[:, None] == n, np.maximum(x, y), x), t
        points = [(x, t), ((x + y) / 2, (t + s) / 2), (y, s)]
        each = [
            condition if "Sum" in condition else condition.replace("[i]", f"[{k + 1}]")
            for condition in where
            for k in range(n)
        ]
        inside = np.all([_value(c, n, *point, a) > 0 for c in each for point in points], axis=0)
        if wanted == "holds":
            values = [_value(side, n, x, t, a) for side in re.split(">=?", text)]
            excess = values[1] - values[0]
        else:
            values = [_value(text, n, *point, a) for point in points]
            curvature = 2 * values[1] - values[0] - values[2]
            excess = {"convex": curvature, "concave": -curvature}.get(wanted, values[0] - values[2])
        scale = 1 + sum(map(abs, values))
        if (inside & (np.isnan(scale) | (excess > 1e-7 * scale))).any():
            return True
    return False
