"""Sides: press on the squirrel's side, and away from the mole. It follows the Hearts and Flowers paradigm."""
