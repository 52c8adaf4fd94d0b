"""The browser's half of the player is TypeScript, in `src`. `building` turns it into static files."""
