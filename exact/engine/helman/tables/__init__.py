"""One model's scores, tabulated by the number of rows of class 1."""
