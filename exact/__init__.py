"""Exact distributions of model-selection scores.

>>> from exact import Model, compare, measures
>>> pair = compare(measures.ER, Model.symmetric(1, "4/5"), Model.symmetric(5, "4/5"), n=10)
>>> round(float(pair.odds(0, 0)), 6)
17.008012
"""

import functools
import importlib

import lazy_loader

from exact.runtime import presenter

# Each name in __init__.pyi is imported on first use, so that the command line starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
presenter.load = functools.partial(importlib.import_module, "exact.reports")
presenter.load_plots = functools.partial(importlib.import_module, "exact.plots")
