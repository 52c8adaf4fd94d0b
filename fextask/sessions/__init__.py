"""Giving sessions: what a child plays next, and booking, conducting and resuming it."""
