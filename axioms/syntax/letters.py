"""The several spellings of one letter or name."""

import re
import unicodedata


def spelled(letter: str) -> str:
    """A letter by its name in LaTeX: α is alpha."""
    plain = unicodedata.normalize("NFKC", letter)
    *kind, name = unicodedata.name(plain[0], "?").replace("LAMDA", "LAMBDA").split()
    if "GREEK" not in kind:
        return "ell" if letter == "ℓ" else plain
    return name.title() if "CAPITAL" in kind else name.lower()


def likeness(name: str) -> str:
    """What stays of a name whichever way it is spelled: α_1, alpha_1 and alpha1 agree."""
    return re.sub(r"^var(?=[a-z]{3})|(?<!\d)_|_(?!\d)", "", "".join(map(spelled, name)))
