"""One reader for each form of a graph."""
