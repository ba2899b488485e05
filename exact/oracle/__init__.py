"""Exact scores of real tables, and checks of other implementations against them."""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that scoring a table loads no compiler.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
