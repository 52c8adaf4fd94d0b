"""Running a study: its plan, its children, their visits, what departed from the plan, and the effect."""
