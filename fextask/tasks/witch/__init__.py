"""Clumsy Witch: dice move a figure round a ring of cauldrons, and the child works out where it ends."""
