"""The commands that set sessions up and give them."""
