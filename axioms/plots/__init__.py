"""Pictures of objectives and of crowds. Each function draws on `ax`, or on a new figure.

An objective may be a model's name. Its `parameters` take values, as in {"a": 0.5}; by default each
is the middle of its range or, if that is unbounded, 1 or a step inside its end. `w_max` is the top
of the picture; by default a twentieth is left off an open end, and an unbounded range is drawn for
4 units. `timeout` is for each verdict, and an unknown verdict marks nothing.
"""

import lazy_loader

# Names load on first use, and Matplotlib with them. `__init__.pyi` lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
