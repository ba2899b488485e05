"""One module per command. Each defines `command`, and is found by its file name."""
