"""The manual, shown as pages of the console."""
