"""What reports are written with: a child's history, paragraphs and tables, charts and wording."""
