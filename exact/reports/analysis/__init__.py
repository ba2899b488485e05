"""Tables and JSON for the results of `exact.analysis`."""
