"""Each task is one folder here, with `play/` and `data/`.

The rest of fextask knows the tasks only through `games.GAMES`, for playing, and `catalogue.TASKS`, for their data.
"""
