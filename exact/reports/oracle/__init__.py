"""Reports of what `exact.oracle` returns."""
