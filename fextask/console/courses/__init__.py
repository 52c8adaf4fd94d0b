"""The pages of courses: their files, a child's own, visits, and the end of term."""
