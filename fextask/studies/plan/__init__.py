"""A study's plan: as it is typed, stored, locked and amended."""
