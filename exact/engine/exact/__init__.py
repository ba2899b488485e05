"""The routes that sum over every dataset in integers."""
