"""Claims, their obligations, and the one checker that decides them."""
