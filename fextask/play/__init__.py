"""The runner: it turns a protocol's steps into scenes for a Stage, and the presses into records.

It needs only the standard library and pydantic, knows no store, and reads no files.
"""
