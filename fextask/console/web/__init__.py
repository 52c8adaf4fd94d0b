"""What every page relies on: the lock, forms, unsaved typing, uploads and downloads."""
