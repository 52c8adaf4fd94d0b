"""Combine copies of the database. Any order of merges, and any repeat of one, ends in the same records.

Say that a laptop at school and one at the clinic both hold Anna, and are then used apart.

- Each records a note on her. Every entry has its own UUID, so after a merge both laptops have both notes.
- Each corrects her name. An edit is a later entry, so both edits are kept, and the later one is shown.
- A session is stopped at school, copied to the clinic, and finished there. The copy that got further is kept.
- The school records a withdrawal of consent, while the clinic, which has not heard of it, records a grant. The
  withdrawal wins, whichever is newer. Only a grant that is made on a laptop that already has the withdrawal undoes it.
- The school erases her. The merge erases her at the clinic too, and no older copy can bring her back.

`facts` and `sessions` hold these rules, for SQLite and PostgreSQL alike. `files` and `sync` choose what travels, with
the help of `filters`. `handover` writes one child for a colleague, and `taking_over` takes that in. `messages` tells
the user what changed.
"""
