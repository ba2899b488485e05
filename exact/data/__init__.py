"""Rows of discrete variables, and the ways in which people hand them over."""
