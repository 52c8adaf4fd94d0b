"""Playing Sides: its protocols, course, screens and simulated child."""
