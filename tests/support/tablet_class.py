"""The laptop's side of a test with a real browser: a short protocol, and a language that is quick to read out."""

import json

from fextask.children.details import save_settings
from fextask.files.home import user_folder
from fextask.play.records import Settings
from tests.support.young_child import TERSE, practice


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    return "[" + ", ".join(map(_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def _write(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key} = {_toml(value)}\n" for key, value in settings.items()), "utf-8")


def add_practice_protocol():
    settings = practice().model_dump(mode="json", by_alias=True, exclude_defaults=True)
    _write(user_folder() / "protocols" / "practice.toml", settings)


def give_short_captions(db, child):
    _write(user_folder() / "languages" / "terse" / "text.toml", {"speech": TERSE, "labels": {}})
    save_settings(db, child, Settings("terse"))
