"""Witches' Soup on screen."""
