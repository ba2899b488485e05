"""Exact distributions of model-selection scores."""
