"""The engine for scores on an integer grid: evaluate modulo primes, interpolate, rebuild.

This is the modular method of evaluation and interpolation (Knuth 1997, sections 4.3.2 and 4.6.4).
At each point a power of a series comes from J. C. P. Miller's recurrence (section 4.7). Newton's
divided differences give the coefficients, and the Chinese remainder theorem the integers.
"""
