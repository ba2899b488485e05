"""Pilots: small tables that stand for the population of a planned study."""
