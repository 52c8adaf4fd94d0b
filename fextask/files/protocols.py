"""Find a protocol's file by name or path, write a new one, and retire one."""

import re
from pathlib import Path

from fextask.assets import shipped_folder
from fextask.errors import ProtocolError, near_match
from fextask.files.home import user_folder
from fextask.files.text import read_text


def shipped_protocols() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("protocols").glob("*.toml"))}


def named_protocols() -> dict[str, Path]:
    """The shipped ones, and those in the user's data folder, where the console saves them."""
    own = {path.stem: path for path in sorted((user_folder() / "protocols").glob("*.toml"))}
    shipped = shipped_protocols()
    return shipped | {name: path for name, path in own.items() if name not in shipped}


def plain_name(typed: str, example: str) -> str:
    """One that is safe as a file's name on every system."""
    name = typed.strip().lower()
    if not re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9-]{0,39}", name):
        raise ProtocolError(f"Use up to 40 plain letters, digits and hyphens, such as {example}.")
    return name


def free_name(typed: str) -> str:
    """Check a name for a new protocol."""
    name = plain_name(typed, "fex-hats")
    if name in named_protocols():
        raise ProtocolError(f'There is already a protocol "{name}". Choose another name.')
    if name in retired_protocols():
        raise ProtocolError(f'There is a retired protocol "{name}". Bring it back, or choose another name.')
    return name


def find_protocol(name_or_path: str) -> Path:
    named = named_protocols()
    if name_or_path in named:
        return named[name_or_path]
    path = Path(name_or_path).expanduser()
    if path.exists():
        return path
    for ending in (".toml", ".txt", ".toml.txt"):  # Notepad adds .txt, and Explorer hides it
        found = Path(f"{path}{ending}")
        if found.is_file():
            raise ProtocolError(f'There is no protocol "{name_or_path}". Did you mean "{found}"?')
    raise ProtocolError(f'There is no protocol or file "{name_or_path}". {near_match(name_or_path, named)}')


def copy_protocol(original: str, destination: Path) -> None:
    """Start a new protocol file from another, comments included. The copy takes its name from its file."""
    text = without_name(read_text(find_protocol(original)))
    if destination.stem in shipped_protocols():
        raise ProtocolError(f'"{destination.stem}" is a shipped protocol. Choose another name, to keep results apart.')
    write_new(destination, text)


def without_name(text: str) -> str:
    """A file's text, less any `name` before its first section."""
    return re.sub(r"\A((?:(?!\[).*\n)*?)name *=.*\n", r"\1", text)


def write_new(destination: Path, text: str) -> None:
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with destination.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as error:
        raise ProtocolError(f"{destination} already exists. Choose another name.") from error
    except OSError as error:
        raise ProtocolError(f"Cannot write {destination}: {error.strerror}. Choose another folder.") from error


def own_file(name: str) -> Path | None:
    """The file of one of the user's own protocols. None for a shipped or unknown one."""
    return None if name in shipped_protocols() else named_protocols().get(name)


def retired_protocols() -> dict[str, Path]:
    return {path.stem: path for path in sorted((user_folder() / "protocols" / "retired").glob("*.toml"))}


def retire(name: str) -> None:
    """Move a protocol out of the lists. Its sessions are untouched, since each holds its own copy of the protocol."""
    path = own_file(name)
    if path is None:
        raise ProtocolError(f'"{name}" is not one of your own protocols, or is retired already.')
    _move(path, path.parent / "retired" / path.name)


def bring_back(name: str) -> None:
    path = retired_protocols().get(name)
    if path is None:
        raise ProtocolError(f'There is no retired protocol "{name}".')
    _move(path, path.parent.parent / path.name)


def _move(path: Path, destination: Path) -> None:
    if destination.exists():
        raise ProtocolError(f"{destination} already exists, so nothing was moved. Rename one of the two files.")
    destination.parent.mkdir(exist_ok=True)
    path.rename(destination)
