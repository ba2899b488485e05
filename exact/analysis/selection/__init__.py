"""The truth among W models: `exact select` and `oversearch`."""
