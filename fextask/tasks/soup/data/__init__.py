"""The data of Witches' Soup: its tables, scores and sections of reports."""
