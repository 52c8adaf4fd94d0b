"""The settings of a Clumsy Witch protocol."""
