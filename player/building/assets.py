"""The art, languages, sounds and protocols, as the player reads them. Nothing comes from the user's data folder."""

import hashlib
import io
import json
import tomllib
from pathlib import Path
from typing import Any

import resvg_py
from PIL import Image

from fextask.assets import ASSETS, art_path
from fextask.document.names import PROTOCOLS
from fextask.files.languages import SHIPPED, language_in, script_in
from fextask.files.mp3 import as_mp3
from fextask.files.protocols import shipped_protocols
from fextask.play.language import Clip
from fextask.stages.browser.ticket import Carried
from fextask.tasks.protocols import load_protocol
from player.building.tools import CACHE, PLAYER

GRASS = "#e5ebc8"


def asset_files() -> dict[str, bytes]:
    """By their paths in the player."""
    art = {path.stem: path.read_text("utf-8") for path in sorted((ASSETS / "art").glob("*/*.svg"))}
    files = {"art.json": _json(art), "protocols.json": _json(_tryable())}
    files |= {f"icon-{side}.png": _icon(side) for side in (192, 512)}
    for code, own in own_words().items():
        files |= _language(code, own["labels"])
        for line, address in own["voice"].items():
            files[address] = _mp3(script_in(SHIPPED / code).recordings[line])
    return files


def own_words() -> dict[str, Any]:
    """The player's own, by language, with the lines that it speaks and the address of each that has a recording."""
    words = {}
    for path in sorted((PLAYER / "words").glob("*/text.toml")):
        script = script_in(SHIPPED / path.parent.name)
        speech = script.sections["tablet"]
        voice = {line: f"sound/{script.code}/player/{line}.mp3" for line in speech if line in script.recordings}
        words[script.code] = tomllib.loads(path.read_text("utf-8")) | {"speech": speech, "voice": voice}
    return words


def _language(code: str, more_labels: dict[str, str]) -> dict[str, bytes]:
    language = language_in(SHIPPED / code)
    files = {}

    def described(clips: dict[str, Clip], folder: str) -> dict[str, Any]:
        """With the length of the original, so that a scene lasts as long as it does on the laptop."""
        found = {}
        for name, clip in sorted(clips.items()):
            address = f"{folder}/{name}.mp3"
            files[address] = _mp3(clip.path)
            found[name] = {"path": address, "duration_ms": clip.duration_ms}
        return found

    content = {
        "code": code,
        "name": language.name,
        "machine_translated": language.machine_translated,
        "speech": language.speech,
        "labels": language.labels | more_labels,
        "clips": described(language.clips, f"sound/{code}"),
        "sounds": described(language.sounds, "sound"),
    }
    return files | {f"languages/{code}.json": _json(content)}


def _tryable() -> dict[str, Any]:
    """The shipped protocols for one player. One that has forms is tried in the form that a guest gets."""
    tryable = {}
    for name, path in sorted(shipped_protocols().items(), key=lambda each: each[0].startswith("example-")):
        protocol = load_protocol(str(path))
        if protocol.players > 1:
            continue
        if protocol.forms:
            protocol = protocol.in_form(protocol.form_for_age(None).name)
        tryable[name] = {"title": PROTOCOLS.get(name, protocol.title), "settings": Carried.of(protocol).settings}
    return tryable


def _mp3(path: Path) -> bytes:
    kept = CACHE / f"{hashlib.sha256(path.read_bytes()).hexdigest()}.mp3"
    if not kept.exists():
        CACHE.mkdir(exist_ok=True)
        kept.with_suffix(".part").write_bytes(as_mp3(path))
        kept.with_suffix(".part").replace(kept)
    return kept.read_bytes()


def _icon(side: int) -> bytes:
    svg = art_path("witch").read_text("utf-8")
    witch = Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg, width=side, skip_system_fonts=True))).convert("RGBA")
    witch.thumbnail((side * 4 // 5, side * 4 // 5))
    icon = Image.new("RGB", (side, side), GRASS)
    icon.paste(witch, ((side - witch.width) // 2, (side - witch.height) // 2), witch)
    png = io.BytesIO()
    icon.save(png, "PNG")
    return png.getvalue()


def _json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()
