"""The best DAG of a table, and how a given graph stands against it."""
