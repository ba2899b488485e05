"""Which structure each criterion picks, and what that costs."""
