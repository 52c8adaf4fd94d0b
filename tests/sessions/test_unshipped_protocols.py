"""A session holds its own copy of its protocol, so it outlives the protocol's file."""

import shutil

import pytest

from fextask.files.home import user_folder
from fextask.play.records import Press
from fextask.stages.virtual.stage import VirtualStage
from tests.support.console import opened
from tests.support.playing import Scripted, enrolled, play
from tests.support.studying import sql
from tests.support.unshipped import UNSHIPPED, once_shipped


@pytest.mark.parametrize(
    ("name", "title"),
    [("witch-train", "Training on the ladder"), ("witch-control", "Control for training on the ladder")],
)
def test_a_stopped_session_is_resumed_from_the_console_scored_and_reported(
    name, title, db, fextask, exported, monkeypatch, tmp_path
):
    anna = enrolled(db, "anna")
    _, session = play(db, once_shipped(name), Scripted({("gap", 5): [Press(1, key="ctrl+q")]}), [anna])
    assert f'no protocol or file "{name}"' in fextask("run", name, "--child", "anna", refused=True)

    commands = []
    monkeypatch.setattr("fextask.console.state.Console.start", lambda _, arguments, child: commands.append(arguments))
    monkeypatch.setattr(
        "fextask.stages.window.stage.open_stage", lambda language, _: VirtualStage(Scripted()).open(language)
    )
    browser = opened(db.path)
    assert title in browser.get(f"/children/{anna.uuid}").text
    browser.post(f"/children/{anna.uuid}/sessions/{session}", form="resume")
    [command] = commands
    fextask(*command)

    assert sql(db.path, "SELECT uuid, status FROM sessions") == [(session, "complete")]
    assert [float(row["value"]) for row in exported()["scores"] if row["measure"] == "accuracy"] == [1]
    fextask("report", "anna", "-o", tmp_path / "report.html")
    assert title in (tmp_path / "report.html").read_text("utf-8")


def test_its_file_among_the_users_own_protocols_has_the_name_and_the_hash_that_it_had(fextask):
    """The changelog tells a study that is under way to do this."""
    (user_folder() / "protocols").mkdir(parents=True)
    shutil.copy(UNSHIPPED["witch-train"], user_folder() / "protocols")
    assert "85efea77562abd6163ddf7e7238584dead3c51dcb5d28c54596641d0dfd8eaf1" in fextask(
        "protocol", "check", "witch-train"
    )
