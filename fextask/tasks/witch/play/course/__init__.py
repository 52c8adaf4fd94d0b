"""What comes next in Clumsy Witch: the planned trials, their teaching, and how training adapts."""
