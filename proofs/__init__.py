"""The results of the two sources, as a ledger of checked claims: `proofs.run("Theorem 1")`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
