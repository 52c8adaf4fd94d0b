"""The rules of Witches' Soup and its computer witches, as pure code."""
