"""Running a study: its plan, its children, their visits, and what departed from the plan."""
