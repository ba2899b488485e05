"""What follows from the distributions: ratios, coherence, selection."""
