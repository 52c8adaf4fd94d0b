"""The Python half of the player, which runs under Pyodide on a tablet. The other half is `player/`, in TypeScript.

Like `play/`, it needs only the standard library and pydantic. The laptop shares its two formats: tickets and results.
"""
