"""Write files whole or not at all, readable by their owner alone, and replace nothing unasked."""

import errno
import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from fextask.errors import FextaskError
from fextask.files.scratch import scratch_folder
from fextask.files.sealing import is_sealed


def files_in(folder: Path) -> list[Path]:
    """At any depth, and relative to the folder."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


@contextmanager
def swapped_in(draft: Path, folder: Path, replaced: Collection[Path]) -> Iterator[None]:
    """Takes the files `replaced` out of `folder`, and moves those of `draft` in. An error in the block undoes both."""
    new = files_in(draft)
    for name in new:
        _make_private(draft / name)
    with scratch_folder(folder) as old, ExitStack() as undo:
        undo.callback(_remove_empty_folders, folder, new)
        moves = [(folder / name, old / str(number)) for number, name in enumerate(replaced)]
        moves += [(draft / name, folder / name) for name in new]
        for start, end in moves:
            end.parent.mkdir(parents=True, exist_ok=True)
            start.rename(end)
            undo.callback(end.rename, start)
        yield
        undo.pop_all()
    _remove_empty_folders(folder, replaced)


def _make_private(path: Path) -> None:
    with suppress(OSError):  # a memory stick's file system may have no permissions
        path.chmod(0o600)


def _remove_empty_folders(folder: Path, names: Collection[Path]) -> None:
    for parent in sorted({parent for name in names for parent in name.parents[:-1]}, reverse=True):
        with suppress(OSError):  # it still holds something
            (folder / parent).rmdir()


def write_whole(path: Path, content: bytes, overwrite: bool) -> None:
    try:
        if path.is_file() and (_is_database(path) or is_sealed(path)):
            raise FextaskError(f"{path} is a database, and was left as it is. Choose another name.")
        if path.exists() and not overwrite:
            raise FextaskError(f"{path} already exists. Choose another name, or add --overwrite.")
        with scratch_folder(path.parent) as draft:
            (draft / path.name).write_bytes(content)
            _make_private(draft / path.name)
            (draft / path.name).replace(path)
    except OSError as error:
        raise FextaskError(f"Cannot write {path}: {cause_and_remedy(error)}") from error


def cause_and_remedy(error: OSError) -> str:
    """Why a write failed, and what the user can do about it."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{os.strerror(error.errno)}. Free some space, or choose another disk."
    return (
        f"{error.strerror or error}. Close any file there that is open, check the free space, or choose another place."
    )


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
