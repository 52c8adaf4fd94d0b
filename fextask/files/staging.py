"""Write a set of files whole or not at all, and replace nothing unasked."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fextask.errors import FextaskError


@contextmanager
def staged(folder: Path, overwrite: bool) -> Iterator[Path]:
    """Gives a hidden folder to fill. Its contents move into `folder` only if the block ends without an error."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            yield new
            names = sorted(path.name for path in new.iterdir())
            # An earlier BIDS export's subjects go with it: one of them may have withdrawn since.
            stale = [path.name for path in folder.glob("sub-*")] if "participants.tsv" in names else []
            taken = [name for name in dict.fromkeys(names + stale) if (folder / name).exists()]
            if taken and not overwrite:
                raise FextaskError(
                    f"{folder} already holds {', '.join(taken[:8])}. Choose another folder, or add --overwrite."
                )
            _move_all([(folder / name, old / name) for name in taken] + [(new / name, folder / name) for name in names])
    except OSError as error:
        raise FextaskError(
            f"Cannot write the export to {folder}: {error.strerror}. Close any of its files that "
            "are open, or choose another folder."
        ) from error


def write_whole(path: Path, content: bytes, overwrite: bool) -> None:
    try:
        if path.is_file() and _is_database(path):
            raise FextaskError(f"{path} is a database, and was left as it is. Choose another name.")
        if path.exists() and not overwrite:
            raise FextaskError(f"{path} already exists. Choose another name, or add --overwrite.")
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as staging:
            draft = Path(staging, path.name)
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise FextaskError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, or choose another place."
        ) from error


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    for done, (start, end) in enumerate(moves):
        try:
            start.rename(end)
        except BaseException:
            for back_to, moved in reversed(moves[:done]):
                moved.rename(back_to)
            raise
