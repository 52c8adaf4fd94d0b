"""A child's record: details, consent, notes, goals, outcomes, covariates and erasure."""
