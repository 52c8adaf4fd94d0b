"""Playing Witches' Soup: its rules, protocols, course, screens and simulated child."""
