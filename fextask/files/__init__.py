"""Read the files that users save, and write files whole or not at all."""
