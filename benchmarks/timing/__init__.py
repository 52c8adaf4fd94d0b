"""The window's timing and launch."""
