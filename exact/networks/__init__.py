"""Bayesian networks, and the truths that generate rows."""
