"""A study's pages."""
