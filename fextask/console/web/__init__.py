"""What every page relies on: the guard and the lock, menus, forms, unsaved typing, uploads and downloads."""
