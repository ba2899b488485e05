"""Scores against posteriors: `exact ratio`, `coherence`, `penalties` and `thresholds`."""
