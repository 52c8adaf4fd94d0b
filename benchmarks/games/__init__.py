"""How the shipped protocols suit simulated children."""
