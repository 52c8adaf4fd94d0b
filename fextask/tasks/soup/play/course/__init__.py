"""What comes next in Witches' Soup: its games, and the turns in each."""
