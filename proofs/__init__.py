"""The statements of Helman (2005), as data and checks."""
