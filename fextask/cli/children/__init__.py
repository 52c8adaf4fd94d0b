"""The commands for a child's record."""
