"""Playing needs only the standard library and pydantic, and logs the same rows there as it stores on a laptop."""

import json
import subprocess
import sys
from random import Random

import pytest

from fextask.files.languages import load_language
from fextask.files.protocols import shipped_protocols
from fextask.stages.virtual.people import Person, seated
from fextask.store.played.recorder import stored_rows
from fextask.tasks.games import GAMES
from fextask.tasks.protocols import load_protocol
from tests.support import ROOT
from tests.support.playing import play

SEED = 5


@pytest.fixture
def english(tmp_path):
    """As JSON, since the other process cannot read sound files."""
    language = load_language("en")
    lengths = {
        kind: {name: clip.duration_ms for name, clip in clips.items()}
        for kind, clips in (("clips", language.clips), ("sounds", language.sounds))
    }
    path = tmp_path / "english.json"
    path.write_text(json.dumps(vars(language) | lengths), "utf-8")
    return path


@pytest.mark.parametrize("name", [*(f"{game}-assess" for game in GAMES), "witch-coach", "soup-dyad"])
def test_a_whole_session_is_played_without_the_store_or_any_scientific_library(name, english, db):
    command = [sys.executable, "-m", "tests.support.play_alone", shipped_protocols()[name], str(SEED), english]
    alone = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert alone.returncode == 0, alone.stderr
    logged = json.loads(alone.stdout)
    assert logged["status"] == "complete"

    protocol = load_protocol(name)
    _, session = play(db, protocol, seated(protocol, [Person.typical()] * protocol.players, Random(SEED)), seed=SEED)
    stored = stored_rows(db, session)
    assert stored and logged["tables"].keys() == stored.keys()
    for table, rows in logged["tables"].items():
        pairs = zip(rows, stored[table], strict=True)
        assert rows == [{column: stored_row[column] for column in row} for row, stored_row in pairs]
