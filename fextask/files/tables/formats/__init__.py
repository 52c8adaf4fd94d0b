"""One reader for each kind of table file. Each gives rows of text, and stops as soon as it passes a limit."""
