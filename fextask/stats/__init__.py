"""Statistics that know no task: tables in, tables out."""
