"""A structure's parameters, learned from rows."""
