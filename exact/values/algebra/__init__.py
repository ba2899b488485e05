"""Polynomials in a strength, their signs, and the algebraic numbers where those change."""
