"""The data of Sides: its table and its scores."""
