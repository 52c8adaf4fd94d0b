"""Sealed backups and study files, on the command line."""

import getpass
import os
import sys
import tempfile
import tracemalloc
import unicodedata

import pyrage
import pytest

import fextask as package
from fextask.errors import FextaskError, PassphraseError
from fextask.files import sealing
from fextask.store.backup import writing
from tests.support.laptops import children
from tests.support.playing import enrolled
from tests.support.sealing import PASSPHRASE, unsealed
from tests.support.studying import give, locked_study, records


@pytest.fixture
def backup(db, fextask, tmp_path, quick_seal, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    anna = enrolled(db, "anna", "Annabel Quist")
    locked_study(db, [anna])
    give(db, anna, "pre")
    fextask("backup", "--seal", sealed := tmp_path / "stick" / "backup.age")
    return sealed


def test_the_real_cipher_takes_any_spelling_of_the_passphrase_and_tells_a_wrong_one_from_damage(tmp_path):
    plain, sealed, opened = tmp_path / "plain", tmp_path / "sealed", tmp_path / "opened"
    plain.write_bytes(content := os.urandom(150_000))
    sealing.seal(plain, sealed, unicodedata.normalize("NFD", PASSPHRASE))
    whole = sealed.read_bytes()
    assert whole.startswith(b"age-encryption.org/v1\n-> scrypt ")

    with pytest.raises(PassphraseError, match="does not open"):
        sealing.unseal(sealed, opened, PASSPHRASE.title())
    sealed.write_bytes(whole[:-1])
    with pytest.raises(FextaskError, match="cut short"):
        sealing.unseal(sealed, opened, PASSPHRASE)
    assert not opened.exists()

    sealed.write_bytes(whole)
    sealing.unseal(sealed, opened, PASSPHRASE.replace(" ", "\u3000").replace("o", "\uff4f") + "\r")
    assert opened.read_bytes() == content


def test_a_sealed_backup_is_restored_and_merged_whole(backup, db, fextask, tmp_path):
    assert b"Annabel" not in backup.read_bytes()
    assert unsealed(backup.read_bytes()).startswith(b"SQLite format 3")
    assert "1 child and 1 session" in fextask("restore", backup, "--dry-run", "--db", tmp_path / "restored.db")
    fextask("restore", backup, "--db", tmp_path / "restored.db")
    fextask("merge", backup, "--db", tmp_path / "merged.db")
    assert records(tmp_path / "restored.db") == records(tmp_path / "merged.db") == records(db.path)
    assert list(backup.parent.iterdir()) == [backup]
    assert not [*(tmp_path / "temporary").iterdir(), *tmp_path.glob(".draft-*")]


def test_nothing_unsealed_is_ever_on_the_destinations_disk(backup, fextask, monkeypatch):
    seen = []

    def seal(*arguments):
        sealing.seal(*arguments)
        seen.extend(path.read_bytes()[:3] for path in backup.parent.rglob("*") if path.is_file())

    monkeypatch.setattr(writing, "seal", seal)
    fextask("backup", "--seal", backup.with_name("second.age"))
    assert seen == [b"age", b"age"]


def test_whatever_reads_a_backup_reads_a_sealed_one_and_nothing_writes_to_it(backup, fextask, exported, tmp_path):
    before = backup.read_bytes()
    assert children(fextask, "--db", backup) == ["anna"]
    assert len(exported("--db", backup)["sessions"]) == 1
    assert list(package.load(backup)["sessions"]["child"]) == ["anna"]
    fextask("child", "export", "anna", "-o", tmp_path / "family", "--db", backup)
    fextask("study", "pack", "-o", tmp_path / "study.db", "--db", backup)
    assert "is sealed" in fextask("child", "add", "ben", "--db", backup, refused=True)
    assert "is sealed" in fextask("restore", tmp_path / "test.db", "--db", backup, refused=True)
    with pytest.raises(PassphraseError):
        package.load(backup, passphrase="not that one")
    assert backup.read_bytes() == before
    assert not list((tmp_path / "temporary").iterdir())


def test_a_study_file_is_sealed_only_when_asked(backup, fextask, tmp_path):
    fextask("study", "pack", "-o", tmp_path / "plain.db")
    fextask("study", "pack", "-o", tmp_path / "sealed.age", "--seal")
    assert (tmp_path / "plain.db").read_bytes().startswith(b"SQLite")
    assert (tmp_path / "sealed.age").read_bytes().startswith(b"age-")
    assert "1 new child and 1 session" in fextask("merge", tmp_path / "sealed.age", "--db", tmp_path / "lead.db")
    assert "is a study file" in fextask("restore", tmp_path / "sealed.age", refused=True)


@pytest.mark.parametrize("command", ["merge", "restore"])
def test_a_file_that_does_not_open_changes_nothing(command, backup, db, fextask, tmp_path, monkeypatch):
    fextask("child", "add", "ben")
    before, whole = records(db.path), backup.read_bytes()
    flipped = whole[:-40] + bytes([whole[-40] ^ 1]) + whole[-39:]
    for content in (whole[:-1], whole[: len(whole) // 2], flipped, whole + b"\n"):
        (broken := tmp_path / "broken.age").write_bytes(content)
        assert "damaged, altered or cut short" in fextask(command, broken, refused=True)
    monkeypatch.setenv("FEXTASK_PASSPHRASE", "some other words")
    refusal = fextask(command, backup, refused=True)
    assert "does not open" in refusal
    assert "some other words" not in refusal
    monkeypatch.delenv("FEXTASK_PASSPHRASE")
    assert "FEXTASK_PASSPHRASE" in fextask(command, backup, refused=True)
    assert records(db.path) == before
    assert not [*tmp_path.glob("test.db.backups/*"), *tmp_path.glob(".draft-*")]


def test_a_backup_that_was_sealed_with_the_age_tool_opens(backup, fextask, tmp_path, monkeypatch):
    as_typed = unicodedata.normalize("NFD", PASSPHRASE)
    (by_hand := tmp_path / "by hand").write_bytes(pyrage.passphrase.encrypt(unsealed(backup.read_bytes()), as_typed))
    monkeypatch.setenv("FEXTASK_PASSPHRASE", as_typed)
    assert "1 new child" in fextask("merge", by_hand, "--db", tmp_path / "other.db")


def test_a_new_passphrase_is_asked_for_twice_at_a_terminal(backup, fextask, tmp_path, monkeypatch):
    monkeypatch.delenv("FEXTASK_PASSPHRASE")
    file = tmp_path / "asked.age"
    assert "no terminal" in fextask("backup", "--seal", file, refused=True)
    answers = iter(["short", PASSPHRASE, "a slip of the finger", PASSPHRASE, PASSPHRASE, PASSPHRASE])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(getpass, "getpass", lambda prompt: next(answers))
    assert "at least 8" in fextask("backup", "--seal", file, refused=True)
    assert "differ" in fextask("backup", "--seal", file, refused=True)
    assert not file.exists()
    assert "cannot be recovered" in fextask("backup", "--seal", file)
    assert "nothing new" in fextask("merge", file)


def test_a_large_file_is_never_whole_in_memory_and_one_past_the_limit_is_refused(tmp_path, quick_seal, monkeypatch):
    plain, sealed = tmp_path / "plain", tmp_path / "sealed"
    plain.write_bytes(b"one more trial, " * 2_000_000)
    tracemalloc.start()
    sealing.seal(plain, sealed, PASSPHRASE)
    sealing.unseal(sealed, tmp_path / "opened", PASSPHRASE)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "opened").stat().st_size / 4

    monkeypatch.setattr(sealing, "LARGEST_SEALED_BYTES", 1000)
    with pytest.raises(FextaskError, match="can seal"):
        sealing.seal(plain, tmp_path / "second", PASSPHRASE)
    with pytest.raises(FextaskError, match="can unseal"):
        sealing.unseal(sealed, tmp_path / "third", PASSPHRASE)
