"""Keep whatever tells who a child is out of the outcomes and covariates."""
