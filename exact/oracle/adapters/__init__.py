"""Programs that ask other libraries for their scores. Each runs without `exact`."""
