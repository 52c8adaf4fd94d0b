"""Playing Clumsy Witch: its rules, protocols, course, screens and simulated children."""
