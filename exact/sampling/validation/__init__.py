"""Sampled estimates held against the true values, and the runs that they need."""
