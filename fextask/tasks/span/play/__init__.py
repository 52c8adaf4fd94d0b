"""Playing Span: its protocols, course, screens and simulated child."""
