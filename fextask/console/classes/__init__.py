"""Pages that do one thing for several children at once."""
