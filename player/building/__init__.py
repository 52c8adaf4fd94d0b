"""Build the player for tablets. `scripts/build-player DIR` runs this."""
