"""Directed acyclic graphs and their Markov equivalence classes."""
