"""What a backup carries, and seeing, refusing and undoing a restore."""

import io
import re
import shutil

import pytest

from fextask.cli.sessions import run
from fextask.console import server
from fextask.files.home import user_folder
from fextask.play.records import Ending, Status
from fextask.sessions.request import book_request
from fextask.store.backup.writing import back_up
from fextask.store.database import Database
from fextask.studies.study_file import pack_study
from tests.support.laptops import children, stopping
from tests.support.playing import enrolled, play, protocol
from tests.support.studying import locked_study, records, sql

OWN = {"protocols/mine.toml": b"# mine", "languages/fr/text.toml": b"# fr", "languages/fr/voice/é.wav": b"\0\xff"}


def put(files):
    for name, content in files.items():
        (user_folder() / name).parent.mkdir(parents=True, exist_ok=True)
        (user_folder() / name).write_bytes(content)


def own_files():
    found = (path for path in user_folder().rglob("*") if path.is_file())
    return {path.relative_to(user_folder()).as_posix(): path.read_bytes() for path in found}


def hidden(page, name):
    return re.search(rf'name="{name}" value="([^"]+)"', page)[1]


@pytest.fixture
def backup(db, tmp_path):
    """It holds anna, and ben is registered afterwards."""
    enrolled(db, "anna")
    put(OWN)
    back_up(db, tmp_path / "backup.db")
    enrolled(db, "ben")
    return tmp_path / "backup.db"


@pytest.fixture
def console(browser, backup):
    browser.check = lambda path=backup: browser.post("/restore/check", backup=(io.BytesIO(path.read_bytes()), "b.db"))
    return browser


def test_a_backup_brings_the_users_files_to_a_new_computer_and_can_be_merged(fextask, backup, tmp_path):
    shutil.rmtree(user_folder())
    fextask("merge", backup, "--db", tmp_path / "merged.db")
    assert own_files() == {}
    fextask("restore", backup, "--db", tmp_path / "new.db")
    assert own_files() == OWN
    assert records(tmp_path / "new.db") == records(tmp_path / "merged.db")


def test_a_backups_files_go_nowhere_but_among_protocols_and_languages(fextask, backup):
    sql(backup, "INSERT INTO own_files VALUES ('protocols/../../stray', x'00')")
    assert "no protocol, course, language or norms" in fextask("restore", backup, refused=True)
    assert children(fextask) == ["anna", "ben"]


def test_a_restore_is_shown_first_and_undone_once_with_its_files_and_studies(db, fextask, backup, tmp_path):
    with Database(backup, write=True) as other:
        locked_study(other, [])
    shutil.rmtree(user_folder())
    put(mine := {"protocols/mine.toml": b"# edited", "protocols/newer.toml": b"# newer"})
    before = records(db.path)
    said = fextask("restore", backup, "--dry-run")
    assert "would go: ben." in said and re.search(r"replace with the backup's: protocols.mine\.toml\.", said)
    assert (records(db.path), own_files()) == (before, mine)
    assert "Taken away: 1 child." in fextask("restore", backup)
    assert (children(fextask), own_files()) == (["anna"], mine | OWN)
    fextask("restore", "--undo")
    assert (records(db.path), own_files()) == (before, mine)
    assert "no restore to undo" in fextask("restore", "--undo", refused=True)


def test_undoing_revives_no_withdrawn_consent_or_erased_child(fextask, backup):
    fextask("restore", backup)
    fextask("consent", "anna", "--withdraw", "research")
    fextask("restore", "--undo")
    assert "research: withdrawn" in fextask("consent", "anna")
    fextask("restore", backup)
    fextask("child", "erase", "anna", "--yes")
    assert "no restore to undo" in fextask("restore", "--undo", refused=True)


@pytest.mark.parametrize(
    ("marked", "enrolling", "said"),
    [(True, False, "is a study file"), (False, True, "is a study file"), (False, False, "may be a study file")],
)
def test_a_study_file_is_not_taken_for_a_backup(db, fextask, tmp_path, marked, enrolling, said):
    anna = enrolled(db, "anna")
    pack_study(db, locked_study(db, [anna] if enrolling else []), study := tmp_path / "study.db", names=False)
    back_up(db, backup := tmp_path / "backup.db")
    for path in () if marked else (study, backup):  # as earlier versions wrote them
        sql(path, "DELETE FROM laptop")
    enrolled(db, "ben")
    assert said in fextask("restore", study, refused=True)
    assert children(fextask) == ["anna", "ben"]
    fextask("restore", backup)
    fextask("restore", study, "--anyway")
    assert children(fextask) == (["anna"] if enrolling else [])


def test_the_console_restores_only_what_it_showed_and_only_once(console, fextask, db):
    older_tab, page = console.check().text, console.check().text
    assert "would go: ben." in page
    assert "nothing more was done" in console.post("/restore/confirm", token=hidden(older_tab, "token")).text
    enrolled(db, "cleo")
    page = console.post("/restore/confirm", token=hidden(page, "token")).text
    assert "would go: ben and cleo." in page and children(fextask) == ["anna", "ben", "cleo"]
    done, again = (console.post("/restore/confirm", token=hidden(page, "token")).text for _ in range(2))
    assert "Restored." in done and "nothing more was done" in again and children(fextask) == ["anna"]
    enrolled(db, "dan")
    assert "Undoing would take away: 1 child." in console.get("/restore").text
    assert "another restore since" in console.post("/restore/undo", kept="an earlier one").text
    undone, again = (console.post("/restore/undo", kept=hidden(done, "kept")).text for _ in range(2))
    assert "is undone" in undone and "no restore to undo" in again and children(fextask) == ["anna", "ben", "cleo"]


@pytest.mark.parametrize("harm", [lambda whole: whole[:9000], lambda whole: bytes(4096) + whole[4096:]])
def test_with_a_damaged_database_the_console_starts_and_restores(console, fextask, db, monkeypatch, harm):
    db.close()
    db.path.write_bytes(broken := harm(db.path.read_bytes()))
    put({"protocols/mine.toml": b"# edited"})
    served = []
    monkeypatch.setattr(server, "serve", lambda path, *_: served.append(path))
    fextask("console")
    assert served == [db.path] and "Check the backup" in console.get("/").text
    assert "Undo" not in console.post("/restore/confirm", token=hidden(console.check().text, "token")).text
    assert children(fextask) == ["anna"]
    kept = db.path.with_name("test.db.backups").rglob("*.*")
    assert {broken, b"# edited"} <= {path.read_bytes() for path in kept}


def test_the_console_lets_go_of_a_damaged_database_that_still_opens(console, fextask, db):
    """Windows would refuse to move it aside."""
    [(page,)] = db.unwrapped("SELECT rootpage FROM sqlite_master WHERE name = 'witch_trials'")
    [(size,)] = db.unwrapped("PRAGMA page_size")
    db.close()
    with db.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    damaged_file = db.path.stat().st_ino
    assert "Restored." in console.post("/restore/confirm", token=hidden(console.check().text, "token")).text
    assert children(fextask) == ["anna"]
    assert [path.stat().st_ino for path in db.path.with_name("test.db.backups").glob("*.db")] == [damaged_file]


def test_a_stopped_session_resumes_when_its_protocols_file_is_gone(db, fextask, browser, monkeypatch):
    anna = enrolled(db, "anna")
    _, session = play(db, protocol({"trials": 5}, name="mine"), stopping(2), who=[anna])
    booked = []

    def give(context, path, request, screen):
        booked.append(book_request(db, request)[0].session.uuid)
        return Ending(Status.COMPLETE)

    monkeypatch.setattr(run, "give_session", give)
    for typed in ("mine", "gone/mine.toml"):
        fextask("run", typed, "--child", "anna", "--resume")
    assert booked == [session, session]
    assert "no protocol or file" in fextask("run", "mine", "--child", "anna", refused=True)
    assert "Nor is an unfinished" in fextask("run", "other", "--child", "anna", "--resume", refused=True)
    assert 'value="resume"' in browser.get(f"/children/{anna.uuid}/sessions/{session}").text
