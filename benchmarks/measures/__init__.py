"""How well the measures recover what was planted in simulated children."""
