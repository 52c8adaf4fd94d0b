"""Clumsy Witch protocols: their settings, their trials and the order of their steps."""
