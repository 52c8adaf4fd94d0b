"""Data out: the exports and their codebook."""
