"""What the protocols of every task share."""
