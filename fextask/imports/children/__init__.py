"""Import a class list."""
