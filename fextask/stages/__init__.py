"""Where scenes are shown. Each folder is one Stage."""
