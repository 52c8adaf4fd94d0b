"""Witches' Soup: a game of bluffing, and of spotting a bluff."""
