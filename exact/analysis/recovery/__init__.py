"""What a whole learner ends with, on rows from a truth."""
