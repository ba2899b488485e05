"""The file formats of networks and graphs."""
