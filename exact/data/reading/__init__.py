"""Table files as people save them, read as text."""
