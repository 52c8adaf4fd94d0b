"""How long fextask takes, as a ratio to a plain baseline in the same run."""
