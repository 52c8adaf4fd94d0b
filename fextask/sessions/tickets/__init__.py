"""Let children play on tablets: issue their tickets, and collect what they played. See docs/reference/tickets.md."""
