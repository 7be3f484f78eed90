"""The reader of LaTeX.

Text becomes `tokens`, loses its `braces` and its `layout`, and is parsed by `grammar.lark`. Then
`reading` says what each phrase means. What has two readings is refused with both.
"""

from axioms.syntax.latex.formulas import read, read_name, read_range

__all__ = ["read", "read_name", "read_range"]
