"""Import a study's lists of enrolment and of allocation."""
