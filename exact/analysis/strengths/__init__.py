"""Answers for every strength at once, and statements about them."""
