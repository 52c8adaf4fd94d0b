"""Write a backup, and bring one back.

`writing` makes a copy. `restoring` is what the front ends call: it has `swapping` replace the database, and puts the
result into words. `carrying_over` holds the rules on what outlives a restore.
"""
