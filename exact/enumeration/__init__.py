"""Patterns, and the engines that turn them into distributions."""
