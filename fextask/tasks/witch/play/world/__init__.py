"""The cottage and garden that a child builds with the potions from training."""
