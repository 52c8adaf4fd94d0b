"""Courses: the visits that a therapist plans for a child, and how far the child has come."""
