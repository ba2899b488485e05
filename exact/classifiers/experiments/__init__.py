"""The experiments of Guo and Greiner (2005), as resumable sweeps."""
