"""What all pictures share: the canvas, fonts, bins, and a user's own axes."""
