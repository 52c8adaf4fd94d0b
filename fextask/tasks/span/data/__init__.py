"""The data of Span: its table and its scores."""
