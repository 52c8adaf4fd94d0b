"""The rules of Clumsy Witch, as pure code."""
