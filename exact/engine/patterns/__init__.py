"""Any problem, by listing the count patterns of its joint states: how many rows each one gets."""
