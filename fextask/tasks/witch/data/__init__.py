"""Clumsy Witch's data: its tables, scores and sections of reports."""
