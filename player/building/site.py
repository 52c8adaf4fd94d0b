"""Put the player together as static files, which work from any folder of any HTTPS host."""

import gzip
import hashlib
import json
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from fextask import __version__
from fextask.stages.browser.ticket import CODE_PICTURES
from player.building.assets import asset_files, own_words
from player.building.python import pydantic_for_pyodide, python_files
from player.building.tools import PLAYER, ROOT, install_modules, run

TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".mp3": "audio/mpeg",
    ".png": "image/png",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".zip": "application/zip",
}
# Not every host compresses, so these are stored gzipped, and the service worker unpacks them. They are not named .gz,
# which some hosts would unpack on the way and others would not.
PACKED, PACKED_TYPES = ".packed", (".json", ".mjs", ".wasm")
LISTING = "files.txt"  # of all that the build wrote, so that the next one knows what it may replace


def bundled(entry: Path, **constants: object) -> bytes:
    """One script with all that it imports. `constants` fill in the names that it only declares."""
    with tempfile.TemporaryDirectory() as temporary:
        settings = {"entryPoints": [str(entry)], "outfile": f"{temporary}/out.js"}
        defined = {name: json.dumps(value) for name, value in constants.items()}
        Path(temporary, "settings.json").write_text(json.dumps(settings | {"define": defined}), "utf-8")
        run("node", "bundle.mjs", f"{temporary}/settings.json")
        return Path(temporary, "out.js").read_bytes()


def site_files() -> dict[str, bytes]:
    """By their paths on the host."""
    install_modules()
    source = PLAYER / "src"
    files = {path.name: path.read_bytes() for path in sorted((PLAYER / "static").iterdir())}
    files["main.js"] = bundled(source / "main.ts", WORDS=own_words(), CODE_PICTURES=CODE_PICTURES, VERSION=__version__)
    files["worker.js"] = bundled(source / "python" / "worker.ts")
    files |= asset_files() | python_files()

    hosted, listed = {"licences.txt": _licences()}, []
    for path, content in files.items():
        ending = PurePosixPath(path).suffix
        address = path + PACKED if ending in PACKED_TYPES else path
        hosted[address] = gzip.compress(content, compresslevel=6, mtime=0) if ending in PACKED_TYPES else content
        digest, size = hashlib.sha256(content).hexdigest(), len(hosted[address])
        listed.append({"path": path, "source": address, "type": TYPES[ending], "sha256": digest, "bytes": size})
    build = hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]
    return hosted | {"service-worker.js": bundled(source / "service-worker.ts", FILES=listed, BUILD=build)}


def write_site(files: Mapping[str, bytes], folder: Path) -> None:
    """In place of an earlier build, and of nothing else."""
    for name in _earlier_build(folder):
        (folder / name).unlink(missing_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / LISTING).write_text("\n".join(files) + "\n", "utf-8")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _earlier_build(folder: Path) -> set[str]:
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    ours = {LISTING, *(folder / LISTING).read_text("utf-8").splitlines()} if LISTING in present else set()
    if others := sorted(present - ours):
        sys.exit(f"{folder} holds other files, such as {others[0]}. Name a new or an empty folder.")
    return present


def _licences() -> bytes:
    """The player passes on other people's code, and must pass on their terms with it."""
    lock = json.loads((PLAYER / "package-lock.json").read_text("utf-8"))["packages"]
    parts = [f"fextask {__version__}\n\n{(ROOT / 'LICENSE').read_text('utf-8')}"]
    for place, package in lock.items():
        if place and not package.get("dev") and (PLAYER / place).exists():
            texts = [path.read_text("utf-8") for path in sorted((PLAYER / place).glob("LICENSE*"))]
            name = place.removeprefix("node_modules/")
            parts.append("\n\n".join([f"{name} {package['version']}, from npm: {package.get('license')}", *texts]))
    parts.append("Pyodide includes CPython, under the Python Software Foundation License.")
    for path in sorted(pydantic_for_pyodide().glob("*.dist-info/licenses/*")):
        parts.append(f"{path.parents[1].stem}\n\n{path.read_text('utf-8')}")
    return f"\n\n{'=' * 80}\n\n".join(parts).encode()
