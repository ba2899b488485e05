"""Families, DAGs and Bayesian networks, and the truths that generate rows."""
