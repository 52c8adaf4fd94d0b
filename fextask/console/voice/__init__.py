"""Languages: their words, and recording their voice."""
