"""The PsychoPy Stage. Only `window` imports PsychoPy, so the rest can be used with no display."""
