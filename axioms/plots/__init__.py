"""Pictures of objectives and of crowds. Each function draws on `ax`, or on a new figure.

Names load on first use, and Matplotlib with them. `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
