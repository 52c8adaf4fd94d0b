"""A study in words: its preregistration, its progress, and the methods for a paper."""
