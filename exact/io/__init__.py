"""Files and words: reading tables, writing results. No mathematics."""
