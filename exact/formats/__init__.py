"""Graphs and networks as files and other libraries hold them."""
