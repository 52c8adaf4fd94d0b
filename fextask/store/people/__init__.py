"""The rows about people, with the rules that a merge and a restore must apply to them too."""
