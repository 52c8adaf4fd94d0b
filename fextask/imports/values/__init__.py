"""Import what was measured or noted outside fextask: outcomes and covariates."""
