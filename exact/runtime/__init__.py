"""What work runs in: budgets, progress reports, worker processes and output files."""
