"""The pages that copy and move data."""
