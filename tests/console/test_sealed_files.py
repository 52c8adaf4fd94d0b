"""Sealing, opening and handing over in the console."""

import html
import io
import shutil

import pytest

from fextask.console.state import Console
from tests.support.console import Browser, hidden_fields, opened
from tests.support.playing import enrolled, play, protocol
from tests.support.sealing import PASSPHRASE, unsealed
from tests.support.studying import locked_study, on_disk, sql
from tests.support.therapist import at_the_console, chromium

TWICE = {"new_passphrase": PASSPHRASE, "again": PASSPHRASE}


@pytest.fixture
def anna(db):
    return enrolled(db, "C01", "Annabel Quist")


@pytest.fixture
def colleague(tmp_path, empty_database):
    return opened(shutil.copy(empty_database, tmp_path / "colleague.db"))


def upload(download):
    return io.BytesIO(download.data), "sent.age"


def codes(browser):
    return [code for (code,) in sql(browser.state.database, "SELECT code FROM children")]


@pytest.mark.parametrize(
    ("page", "form"), [("/data", "backup"), pytest.param("/study/laptops", "pack", marks=pytest.mark.slow)]
)
def test_a_file_is_sealed_unless_she_declines(page, form, browser, db, anna, quick_seal):
    locked_study(db, [anna])
    assert "A forgotten passphrase cannot be recovered" in browser.get(page).text
    assert "at least 8 characters" in browser.post(page, form=form).text
    assert "but not both" in browser.post(page, form=form, unsealed="on", **TWICE).text
    mistyped = browser.post(page, form=form, new_passphrase=PASSPHRASE, again="otter lantern").text
    assert "differ" in mistyped
    assert "otter" not in mistyped
    assert browser.post(page, form=form, unsealed="on").data.startswith(b"SQLite")
    sealed = browser.post(page, form=form, **TWICE)
    assert sealed.headers["Content-Disposition"].endswith(".db.gz.age")
    assert anna.uuid.encode() in unsealed(sealed.data)
    assert b"otter" not in on_disk(db.path)


def test_restoring_and_merging_ask_for_the_passphrase(browser, colleague, anna, quick_seal):
    backup = browser.post("/data", form="backup", **TWICE)
    assert "sent.age is sealed" in colleague.post("/restore/check", backup=upload(backup)).text
    wrong = colleague.post("/study/laptops", form="merge", file=upload(backup), passphrase="other words")
    assert "does not open sent.age" in wrong.text
    assert "not a handover" in colleague.post("/data/handover", file=upload(backup), passphrase=PASSPHRASE).text
    assert codes(colleague) == []

    checked = colleague.post("/restore/check", backup=upload(backup), passphrase=PASSPHRASE).text
    assert "otter" not in checked
    assert "Restored." in colleague.post("/restore/confirm", token=hidden_fields(checked)["token"]).text
    assert codes(colleague) == ["C01"]
    assert (
        "nothing new" in colleague.post("/study/laptops", form="merge", file=upload(backup), passphrase=PASSPHRASE).text
    )


def test_a_child_is_handed_over_then_archived_then_removed(browser, colleague, anna, quick_seal):
    page = f"/children/{anna.uuid}/handover"
    assert "has not been handed over" in browser.post(page, form="remove", confirm="C01").text
    assert "at least 8 characters" in browser.post(page, form="handover", unsealed="on").text
    handover = browser.post(page, form="handover", **TWICE)
    arrived = html.unescape(colleague.post("/data/handover", file=upload(handover), passphrase=PASSPHRASE).text)
    assert '"C01" was handed over to you' in arrived
    assert "Annabel Quist" in arrived

    assert "An erasure spreads" in browser.get(f"/children/{anna.uuid}/erase").text
    assert "Annabel" not in browser.post(page, form="archive").text
    assert "Nothing was removed" in browser.post(page, form="remove", confirm="C02").text
    assert "Your copy is removed" in browser.post(page, form="remove", confirm="C01").text
    assert codes(browser) == []


@pytest.mark.slow
def test_two_therapists_in_chromium_with_the_real_cipher(db, anna, tmp_path, empty_database):
    theirs = shutil.copy(empty_database, tmp_path / "colleague.db")
    browser, colleague = (Browser(Console(path, tmp_path / "example.db", idle_s=600)) for path in (db.path, theirs))
    play(db, protocol({"trials": 3, "response": "cauldron"}), who=[anna])
    locked_study(db, [enrolled(db, "C02")])

    def download(she, button):
        she.type("Passphrase", PASSPHRASE)
        she.type("The same again", PASSPHRASE)
        with she.page.expect_download() as saving:
            she.page.get_by_role("button", name=button).click()
        saving.value.save_as(saved := tmp_path / saving.value.suggested_filename)
        return saved

    with chromium() as program:
        with at_the_console(program, browser.app) as she:
            she.page.goto(f"/children/{anna.uuid}/erase")
            she.go("link", "Hand this child over")
            handover = download(she, "Download the handover")
            she.go("link", "Export or erase")
            she.reads("An erasure spreads")
            she.go("link", "Data and ethics")
            backup = download(she, "Download a backup")
            she.go("link", "Study")
            she.go("link", "Other laptops")
            assert "otter" not in repr(browser.state.unsaved)
        with at_the_console(program, colleague.app) as she:
            she.go("link", "Data and ethics")
            she.go("link", "Take in a child")
            for passphrase, answer in (("otter", "does not open"), (PASSPHRASE, "was handed over to you")):
                she.page.get_by_label("Handover file").set_input_files(handover)
                she.type("Passphrase", passphrase)
                she.go("button", "Take the child in")
                she.reads(answer)
            she.page.goto("/restore")
            she.page.get_by_label("Backup file").set_input_files(backup)
            she.type("Passphrase, if the file is sealed", PASSPHRASE)
            she.go("button", "Check the backup")
            she.go("button", "Restore")
            she.reads("Restored. Here now: 2 children")
