"""Combine copies of the database. Any order of merges, and any repeat of one, ends in the same records.

`facts` and `sessions` hold the rules, for SQLite and PostgreSQL alike. `files` and `server` choose what travels.
"""
