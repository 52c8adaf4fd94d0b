"""Whole simulated studies."""
