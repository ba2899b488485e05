"""Luck on one table: the chances of scores when the child's column is shuffled."""
