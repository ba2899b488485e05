"""The joint law of two scores, and what is read from it."""
