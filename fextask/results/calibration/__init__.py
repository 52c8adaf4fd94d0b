"""Weights that are fitted to a study's own data, in place of the provisional ones."""
