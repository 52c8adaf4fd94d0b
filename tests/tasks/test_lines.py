from random import Random

import pytest

from fextask.files.languages import load_language
from fextask.play.records import Settings
from fextask.play.runner import Permission
from fextask.play.session import Session, SoFar
from fextask.stages.browser.player import _KeepingNothing
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.stage import VirtualStage
from fextask.tasks.games import GAMES
from fextask.tasks.lines import lines_of
from fextask.tasks.protocols import load_protocol


@pytest.mark.parametrize(
    "name", ["witch-coach", "sides-assess", "span-assess", "soup-assess", "soup-brief", "example-helping"]
)
def test_a_game_speaks_only_the_lines_that_are_listed_for_it(name):
    protocol, english, heard = load_protocol(name), load_language("en"), set()
    if protocol.forms:
        protocol = protocol.in_form(protocol.form_for_age(None).name)
    stage = VirtualStage(seated(protocol, [Person.typical()], Random(1)))
    stage.play = lambda clip: heard.add(clip.path.stem) or True
    session = Session(GAMES[protocol.game], protocol, 1, {}, Settings(), SoFar())
    session.play(stage, english, _KeepingNothing(), Permission((1,), False, lambda: True))
    listed = set(lines_of(protocol, english.speech))
    assert len(heard) > 5 and heard <= listed
    assert len(listed) < len(english.speech) * 0.65
