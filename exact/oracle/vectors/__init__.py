"""Test vectors: cases with their exact answers, for libraries to test against."""
