"""Which structure a score picks under any truth, and how often."""
