"""The search among all parent sets of one size, for one child."""
