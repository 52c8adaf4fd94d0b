"""Clumsy Witch on screen."""
