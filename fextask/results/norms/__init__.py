"""Age norms from a user's own sample. fextask ships none."""
