"""A ready-made course and presenter for a simple task that one child plays."""
