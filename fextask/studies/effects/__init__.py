"""Compare the arms of a study: its table of children, the effect, and the power to find one."""
