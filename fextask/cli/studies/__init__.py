"""`fextask study`."""
