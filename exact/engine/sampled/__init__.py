"""The law of any rule from sampled datasets."""
