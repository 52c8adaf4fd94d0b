"""Sessions of simulated children, through the real runner and into the store."""
