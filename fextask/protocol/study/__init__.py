"""A study's plan: its sites, arms, visits and analysis, and how children are allocated."""
