"""The engine for scores on an integer grid: evaluate modulo primes, interpolate, rebuild."""
