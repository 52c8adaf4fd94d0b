"""Write a backup, and bring one back."""
