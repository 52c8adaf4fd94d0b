"""Read a table as a user saved it: its format, its header, and the dates and numbers in its cells."""
