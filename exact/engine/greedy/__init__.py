"""The law of a greedy search's outcome, for any number of features."""
