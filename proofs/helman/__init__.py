"""The statements of Helman (2005), one module for each part, named to sort in the paper's order."""
