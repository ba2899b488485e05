"""The command line. Modules here import the mathematics only when a command runs."""
