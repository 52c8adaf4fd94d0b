"""The pages that set sessions up and start them."""
