"""The process model: which slips, unlearned rules and lapses would give the cauldrons that a child chose."""
