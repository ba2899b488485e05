"""The laws of scores: `exact distribution`, `joint` and `patterns`."""
