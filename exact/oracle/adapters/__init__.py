"""Programs that ask other libraries for their answers. Each runs without `exact`."""
