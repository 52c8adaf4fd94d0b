"""Sessions and their trials: write them as they are played, put them in order, and choose among them."""
