"""Sampling the experiments that the engine enumerates, and judging anyone's sampled estimates.

The sampler shares the measures' definitions with the engine and nothing else, so each checks the
other. Validation and planning take their exact values from the engine.
"""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that sampling never loads the engine.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
