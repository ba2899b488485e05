"""From a problem to the law of its scores."""
