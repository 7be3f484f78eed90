"""Seeded searches for counterexamples, and Hypothesis strategies that generate objectives.

The search does not use the prover, so each can be tested against the other. Names load on first
use. `__init__.pyi` lists them, and `__all__` is read from it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
