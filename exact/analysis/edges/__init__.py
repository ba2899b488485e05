"""Power analysis for structure learning: the chance that a score keeps or adds each edge."""
