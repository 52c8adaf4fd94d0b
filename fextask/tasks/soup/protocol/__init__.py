"""Witches' Soup protocols: their settings and the order of their steps."""
