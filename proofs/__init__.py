"""Checked claims: those of Helman (2005), our own findings, and a user's.

A file of claims for `exact verify FILE.py` needs only the names that this module offers.
"""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that the command line starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
