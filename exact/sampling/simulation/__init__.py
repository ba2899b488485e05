"""Random datasets, scored exactly. Nothing here shares a computation with the engine."""
