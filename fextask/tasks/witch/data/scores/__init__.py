"""The measures of Clumsy Witch."""
