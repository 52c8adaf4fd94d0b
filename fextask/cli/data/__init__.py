"""The commands that make, copy and move data."""
