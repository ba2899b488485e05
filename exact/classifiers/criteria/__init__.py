"""What the criteria of Guo and Greiner (2005) compute."""
