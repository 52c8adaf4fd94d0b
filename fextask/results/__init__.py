"""Scores for a selection of sessions, change over time, calibration and norms."""
