"""Find a protocol by name or path, and check it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from fextask.assets import shipped_folder, user_folder
from fextask.assets.toml_file import read_text, read_toml
from fextask.errors import FextaskError, ProtocolError, near_match
from fextask.protocol.faults import explain
from fextask.protocol.soup.model import SoupProtocol
from fextask.protocol.witch.model import WitchProtocol

Protocol = WitchProtocol | SoupProtocol
_MODELS: dict[str, type[Protocol]] = {"witch": WitchProtocol, "soup": SoupProtocol}


def shipped_protocols() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("protocols").glob("*.toml"))}


def named_protocols() -> dict[str, Path]:
    """The shipped ones, and those in the user's data folder, where the console saves them."""
    own = {path.stem: path for path in sorted((user_folder() / "protocols").glob("*.toml"))}
    return {**shipped_protocols(), **own, **shipped_protocols()}


def usable_protocols() -> dict[str, Protocol]:
    """One faulty file does not hide the others. `protocol check` explains it."""
    usable = {}
    for name in named_protocols():
        with suppress(FextaskError):
            usable[name] = load_protocol(name)
    return usable


def free_name(typed: str) -> str:
    """A name that is safe as a file's on every system."""
    name = typed.strip().lower()
    if not re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9-]{0,39}", name):
        raise ProtocolError("Use up to 40 plain letters, digits and hyphens, such as fex-hats.")
    if name in named_protocols():
        raise ProtocolError(f'There is already a protocol "{name}". Choose another name.')
    return name


def save_protocol(name: str, settings: Mapping[str, Any]) -> None:
    parse_protocol({"name": name, **settings}, name)
    write_new(user_folder() / "protocols" / f"{free_name(name)}.toml", tomli_w.dumps(settings))


def find_protocol(name_or_path: str) -> Path:
    shipped = named_protocols()
    if name_or_path in shipped:
        return shipped[name_or_path]
    path = Path(name_or_path).expanduser()
    if path.exists():
        return path
    for ending in (".toml", ".txt", ".toml.txt"):  # Notepad adds .txt, and Explorer hides it
        if (found := Path(f"{path}{ending}")).is_file():
            raise ProtocolError(f'There is no protocol "{name_or_path}". Did you mean "{found}"?')
    raise ProtocolError(f'There is no protocol or file "{name_or_path}". {near_match(name_or_path, shipped)}')


def load_protocol(name_or_path: str) -> Protocol:
    path = find_protocol(name_or_path)
    return parse_protocol({"name": path.stem[:80], **read_toml(path)}, name_or_path)


def parse_protocol(written: Mapping[str, Any], source: str) -> Protocol:
    """Check a protocol's settings, after giving each block what [defaults] holds."""
    settings = dict(written)
    defaults = settings.pop("defaults", {})
    blocks = settings.get("block")
    if not isinstance(defaults, dict):
        raise ProtocolError(f"{source}: write [defaults] once, in single brackets.")
    if isinstance(blocks, dict):
        raise ProtocolError(f"{source}: write [[block]] in double brackets, once for each block.")
    if isinstance(blocks, list):
        settings["block"] = [defaults | block if isinstance(block, dict) else block for block in blocks]
    game = str(settings.get("game", "witch"))
    if game not in _MODELS:
        raise ProtocolError(f'{source}: game cannot be "{game}". {near_match(game, _MODELS)}')
    try:
        return _MODELS[game].model_validate(settings)
    except ValidationError as error:
        raise ProtocolError(explain(error, _MODELS[game], source, written)) from error


def copy_protocol(original: str, destination: Path) -> None:
    """Start a new protocol file from another, comments included. The copy takes its name from its file."""
    text = re.sub(r"\A((?:(?!\[).*\n)*?)name *=.*\n", r"\1", read_text(find_protocol(original)))
    if destination.stem in shipped_protocols():
        raise ProtocolError(f'"{destination.stem}" is a shipped protocol. Choose another name, to keep results apart.')
    write_new(destination, text)


def write_new(destination: Path, text: str) -> None:
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with destination.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as error:
        raise ProtocolError(f"{destination} already exists. Choose another name.") from error
    except OSError as error:
        raise ProtocolError(f"Cannot write {destination}: {error.strerror}. Choose another folder.") from error
