"""The settings of a Witches' Soup protocol."""
