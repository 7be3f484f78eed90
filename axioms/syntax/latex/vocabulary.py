"""The commands, symbols and words of LaTeX that are read, each with its kind of token."""

import re

from axioms import atoms

_GREEK = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi chi psi omega
"""
_VARIANTS = [f"var{letter}" for letter in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")]
LETTERS = frozenset([*_GREEK.split(), *_GREEK.title().split(), *_VARIANTS, "ell"])

# A function's name, by its spelling in small letters.
FUNCTIONS = {
    **{spelling: atom.name for spelling, atom in atoms.LATEX.items()},
    **{name: name for name in ("trace", "det", "logdet", "diag")},
    "tr": "trace",
    "sup": "max",
}
# Before a bracket these letters may be functions or factors.
DOUBTFUL_LETTERS = {
    "sigma": r"\operatorname{sigmoid}",
    **dict.fromkeys(["phi", "varphi"], r"\Phi, or the density written out"),
    "theta": r"\operatorname{Heaviside}",
    **dict.fromkeys(["f", "g", "h", "ell"], "its definition"),
}
FONTS = {
    **dict.fromkeys(["mathbf", "bm", "boldsymbol", "pmb", "vec", "bf", "textbf"], "bold"),
    **dict.fromkeys(["mathcal", "mathscr", "mathfrak", "cal"], "script"),
    **dict.fromkeys(["mathbb", "mathbbm", "mathds"], "double"),
}

_KINDS = {
    "SIGN": {"+": "+", "-": "- − –"},
    "TIMES": {
        "*": r"* \times \ast × ∗",
        "·": r"\cdot \cdotp · ⋅",
        "/": r"/ \div ÷",
        "⊙": r"\odot ⊙",
    },
    "RELATION": {
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"<= \le \leq \leqslant \leqq ≤ ⩽",
        ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾",
        "==": r"= == \equiv",
        "!=": r"\ne \neq ≠",
        ":=": r":= \coloneqq \coloneq ≔ ≜ \triangleq \doteq",
        "in": r"\in ∈",
        "≺": r"\prec ≺",
        "≻": r"\succ ≻",
        "≺=": r"\preceq \preccurlyeq ⪯ ≼",
        "≻=": r"\succeq \succcurlyeq ⪰ ≽",
    },
    "AND": {"and": r"\wedge \land"},
    "OR": {"or": r"\vee \lor"},
    "NOT": {"not": r"\neg \lnot"},
    "COMMA": {",": ", ;"},
    "IF": {"&": "&", "all": r"\forall ∀"},
    "COLON": {":": r": \colon"},
    "IMPLIES": {"⇒": r"\implies \Rightarrow \Longrightarrow ⇒ ⟹"},
    "MAPS": {"↦": r"\mapsto \to ↦"},
    "STOP": {".": "."},
    "DOTS": {"…": r"... … ⋯ \dots \ldots \cdots \dotsc \dotsb"},
    "GAP": {"quad": r"\quad \qquad"},
    "ROW": {"row": r"\cr"},
    "UP": {"^": "^"},
    "DOWN": {"_": "_"},
    "MARK": {"prime": "' ′", "!": "!"},
    "SCRIPT": {"'": r"\prime", "*": r"\star", "⊤": r"\top \intercal ⊤"},
    "BIG": {"sum": r"\sum ∑", "prod": r"\prod ∏"},
    "BEGIN": {"{": "{"},
    "END": {"}": "}"},
    "OVER": {"frac": r"\over", "binom": r"\choose"},
    "LABELLED": {"DOWN": r"\underbrace", "UP": r"\overbrace"},
    "UNDER": {"_": r"\underset"},
    "OPEN": {
        "(": "(",
        "[": r"[ \lbrack",
        "{": r"\{ \lbrace",
        "|": r"\lvert",
        "‖": r"\lVert",
        "<": r"\langle ⟨",
    },
    "CLOSE": {
        ")": ")",
        "]": r"] \rbrack",
        "}": r"\} \rbrace",
        "|": r"\rvert",
        "‖": r"\rVert",
        ">": r"\rangle ⟩",
    },
    "BAR": {"|": r"| \vert", "‖": r"\| \Vert ‖ ∥"},
    "FRACTION": {
        "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
        "binom": r"\binom \dbinom \tbinom",
    },
    "ROOT": {"sqrt": r"\sqrt"},
    "FUNCTION": {"sqrt": "√"},
    "ACCENT": {
        "hat": r"\hat \widehat",
        "bar": r"\bar \overline",
        "tilde": r"\tilde \widetilde",
        "dot": r"\dot",
    },
    "CONSTANT": {"inf": r"\infty ∞"},
    "SET": {"R": r"\R ℝ", "S": "𝕊"},
}
SYMBOLS = {
    spelling: (kind, meaning)
    for kind, meanings in _KINDS.items()
    for meaning, spellings in meanings.items()
    for spelling in spellings.split()
}
WORDS = {
    **dict.fromkeys(["if", "for", "when", "with", "on"], ("IF", "if")),
    **dict.fromkeys(["all", "any", "each", "every"], ("IF", "all")),
    **dict.fromkeys(["otherwise", "else", "elsewhere", "o.w", "o/w"], ("OTHERWISE", "otherwise")),
    **dict.fromkeys(["minimize", "minimise", "argmin"], ("MINIMISE", "min")),
    **dict.fromkeys(["maximize", "maximise"], ("UNKNOWN", 'the word "maximise"')),
    "where": ("IF", "where"),
    "then": ("IMPLIES", "⇒"),
    "and": ("AND", "and"),
    "or": ("OR", "or"),
}
# These mean "if" too.
PHRASES = re.compile(
    r"\b(?:s\.\s*t|subject to|such that|whenever|provided(?: that)?)\b",
    re.IGNORECASE,
)
# What a script of signs alone stands for.
SIGN_SCRIPTS = {
    "*": "star",
    "+": "plus",
    "-": "minus",
    "'": "prime",
    "⊤": "transpose",
    **dict.fromkeys(["-⊤", "-T"], "inverse transpose"),
    **dict.fromkeys(["++", ">0", "+*", "*+"], "positive"),
    ">=0": "nonnegative",
    "<0": "negative",
    "<=0": "nonpositive",
}
# For what is not read, by a pattern that it has.
ADVICE = {
    "!=": r"Write \neq for unequal, or ! = for a factorial.",
    "the word": "Leave out the prose.",
    "int$|partial|nabla": "Write the value of the integral or the derivative.",
    "circ": r"Write \odot for a product entry by entry.",
    "mathbb": r"Of these letters only \mathbb{R}, \mathbb{S} and \mathbb{1} are read.",
}

OPENING, CLOSING = ("OPEN", "BEGIN", "CASES"), ("CLOSE", "END", "END_CASES")
OPERANDS = ("NUMBER", "NAME", "CONSTANT", "SET", "MARK", *CLOSING)  # How one may end.
OPERATORS = ("SIGN", "TIMES", "RELATION", "AND", "OR")
SEPARATORS = ("COMMA", "IF", "GAP", "ROW", "OTHERWISE", "STOP")
