"""Read a reference sample."""
