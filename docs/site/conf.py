"""Sphinx's configuration, for pages that are written to be read in the repository too."""

import re
import sys
from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

sys.path.insert(0, str(Path(__file__).parent))

from generated import PARTS

project = html_title = "crowd-axioms"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_enable_extensions = ["deflist", "dollarmath"]
myst_heading_anchors = 3
smartquotes = False

default_role = "code"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["style.css"]
html_math_renderer = "mathml"
html_show_copyright = html_copy_source = False


def fill_in(app: Sphinx, page: str, source: list[str]) -> None:
    """Replace each `<!-- generated: PART -->`, and point links to the README at the first page."""
    text = source[0].replace("](../README.md", "](index.md")
    source[0] = re.sub(r"<!-- generated: (\w+) -->", lambda m: "\n\n".join(PARTS[m[1]]()), text)


def keep_signs(app: Sphinx, what: str, name: str, _: object, __: object, lines: list[str]) -> None:
    """In a docstring a bar or a star is mathematics, and no markup."""
    text = re.sub(r"(`[^`]*`)|([|*])", lambda m: m[1] or rf"\{m[2]}", "\n".join(lines))
    lines[:] = text.split("\n")


def typeset(writer: HTML5Translator, node: nodes.Element) -> None:
    """Write a formula as MathML, which browsers show without fetching a script."""
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    writer.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.connect("source-read", fill_in)
    app.connect("autodoc-process-docstring", keep_signs)
    app.add_html_math_renderer("mathml", (typeset, None), (typeset, None))
