"""The truth's rank among many rivals: S(W) at any W."""
