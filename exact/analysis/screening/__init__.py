"""The best few parent sets among many features of one table, and whether they are luck."""
