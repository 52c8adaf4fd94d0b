"""The pages of the caseload and of a child's record."""
