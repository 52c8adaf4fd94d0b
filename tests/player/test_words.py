import re

import pytest

from player.building.assets import own_words
from player.building.tools import PLAYER

WORDS = own_words()


def placeholders(language):
    return {
        (section, key): set(re.findall(r"\{(\w+)\}", text))
        for section in ("speech", "labels", "adult")
        for key, text in WORDS[language][section].items()
    }


@pytest.mark.parametrize("language", ["de", "es"])
def test_a_translation_has_the_english_keys_and_placeholders(language):
    assert placeholders(language) == placeholders("en")


def test_each_english_line_has_a_clip():
    assert WORDS["en"]["voice"].keys() == WORDS["en"]["speech"].keys()


def test_every_key_that_the_code_names_has_words():
    source = "".join(path.read_text("utf-8") for path in (PLAYER / "src").rglob("*.ts"))
    named = set(re.findall(r'(?:words\.text\(|(?:giveUp|say|spokenLine|goodbye)\(\w+, )"(\w+)"', source))
    assert {"back", "too_old", "done_today"} <= named <= WORDS["en"]["adult"].keys() | WORDS["en"]["speech"].keys()
