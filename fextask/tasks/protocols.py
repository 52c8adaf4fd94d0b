"""Load and save the protocol files of any task."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import tomli_w

from fextask.errors import FextaskError, ProtocolError
from fextask.files.home import user_folder
from fextask.files.protocols import find_protocol, free_name, named_protocols, own_file, write_new
from fextask.files.toml import read_toml
from fextask.play.protocol.base import AnyProtocol
from fextask.tasks.games import DEFAULT_GAME, GAMES, parse_protocol


def usable_protocols() -> dict[str, AnyProtocol]:
    """One faulty file does not hide the others. `protocol check` explains it."""
    usable = {}
    for name in named_protocols():
        with suppress(FextaskError):
            usable[name] = load_protocol(name)
    return usable


def save_protocol(name: str, settings: Mapping[str, Any]) -> None:
    parse_protocol({"name": name, **settings}, name)
    write_new(user_folder() / "protocols" / f"{free_name(name)}.toml", tomli_w.dumps(settings))


def change_protocol(name: str, settings: Mapping[str, Any]) -> None:
    path = own_file(name)
    if path is None:
        raise ProtocolError(f'"{name}" is not one of your own protocols, so it cannot be changed.')
    parse_protocol({"name": name, **settings}, name)
    path.write_text(tomli_w.dumps(settings), encoding="utf-8")


def load_protocol(name_or_path: str, tell: Callable[[str], object] = lambda said: None) -> AnyProtocol:
    """`tell` is given the account of each table that the protocol names."""
    path = find_protocol(name_or_path)
    written = {"name": path.stem[:80], **read_toml(path)}
    game = str(written.get("game", DEFAULT_GAME))
    if game in GAMES and _has_any_key(written, GAMES[game].file_keys):
        from fextask.tasks.catalogue import TASKS  # slow to load, and few protocols name a file

        with_files = TASKS[game].with_files
        assert with_files is not None
        written = with_files(written, path.parent, tell)
    return parse_protocol(written, name_or_path)


def _has_any_key(written: Mapping[str, Any], keys: Sequence[str]) -> bool:
    """In [defaults] or in a block. The file has not been checked yet, so it may have any shape."""
    blocks = written.get("block")
    sections = [written.get("defaults"), *(blocks if isinstance(blocks, list) else ())]
    return any(key in section for section in sections if isinstance(section, dict) for key in keys)
