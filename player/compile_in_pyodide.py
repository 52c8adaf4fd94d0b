"""Run by compile.mjs, inside Pyodide. Only what the player imports is packed, so importing it here is a check too."""

import importlib
import importlib.util
import marshal
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

SOURCES, OUT = Path("/sources"), Path("/out")
UNCHECKED_HASH = (1).to_bytes(4, "little")  # the flag of a .pyc that is trusted without its source
# Packages that import their own parts only when they are used, so that importing the player does not find them all.
WHOLE = ("pydantic", "pydantic_core", "annotated_types", "typing_inspection")


def compiled(source: bytes, name: str) -> bytes:
    header = importlib.util.MAGIC_NUMBER + UNCHECKED_HASH + importlib.util.source_hash(source)
    return header + marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def add(archive: ZipFile, name: str, content: bytes, as_bytecode: bool) -> None:
    """Without a date, so that the same sources give the same file, and tablets download nothing in vain."""
    if as_bytecode:
        name, content = f"{name}c", compiled(content, name)
    archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def is_needed(path: Path, imported: set[str]) -> bool:
    package, *within = path.relative_to(SOURCES).parts
    is_whole = package in WHOLE and within[:1] != ["v1"] and path.suffix in (".py", ".so")
    return is_whole or str(path) in imported


def main() -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SOURCES))
    importlib.import_module("fextask.stages.browser.player")
    imported = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}

    with ZipFile(OUT / "python.zip", "w") as archive:
        for path in sorted(SOURCES.rglob("*")):
            if path.is_file() and is_needed(path, imported):
                add(archive, path.relative_to(SOURCES).as_posix(), path.read_bytes(), path.suffix == ".py")

    library = next(entry for entry in sys.path if entry.endswith(".zip"))
    with ZipFile(library) as plain, ZipFile(OUT / "python_stdlib.zip", "w") as archive:
        for name in plain.namelist():
            add(archive, name, plain.read(name), name.endswith(".py") and f"{library}/{name}" in imported)


main()
