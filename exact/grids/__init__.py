"""Coherence and regret over a whole grid of measures, sizes and models."""

from exact.grids.results import Sweep
from exact.grids.running import sweep

__all__ = ["Sweep", "sweep"]
