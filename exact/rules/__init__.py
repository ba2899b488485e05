"""What is decided on one dataset. A rule knows nothing of probability."""
