"""Seal a file with a passphrase, and open it again.

A sealed file is in the age format, so `age --decrypt FILE | gunzip` opens it too. It is compressed first because pyrage
seals only what is in memory, and a compressed database is a fraction of the size.
"""

import gzip
import io
import os
import shutil
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path

import pyrage

from fextask.errors import FextaskError, PassphraseError

PASSPHRASE_VARIABLE = "FEXTASK_PASSPHRASE"
SEALED_ENDING = ".db.gz.age"
SHORTEST_PASSPHRASE = 8
LARGEST_SEALED_BYTES = 500 * 10**6  # sealing and opening need about three times the sealed size in memory
_AGE = b"age-encryption.org/"
_GZIP = b"\x1f\x8b"
# pyrage has one class of error, so only its words tell these from damage.
_WRONG_PASSPHRASE = "Decryption failed"
_TOO_MUCH_WORK = "Excessive work"


def is_sealed(path: Path) -> bool:
    """By its first bytes, whatever it is called. A file that cannot be read is left for its reader to explain."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_AGE)) == _AGE
    return False


def passphrase_from_environment() -> str:
    return os.environ.get(PASSPHRASE_VARIABLE, "")


def standard_form(passphrase: str) -> str:
    """Keyboards differ: "é" may be one character or two, and a Japanese one may type wide letters."""
    if any(unicodedata.category(letter) == "Cs" for letter in passphrase):
        raise PassphraseError("The passphrase has characters that could not be read. Set the terminal to UTF-8.")
    return unicodedata.normalize("NFKC", passphrase).strip()


def check_new_passphrase(passphrase: str) -> None:
    if len(standard_form(passphrase)) < SHORTEST_PASSPHRASE:
        raise PassphraseError(
            f"Choose a passphrase of at least {SHORTEST_PASSPHRASE} characters. Four unrelated words make a good one."
        )


def check_typed_twice(passphrase: str, again: str) -> None:
    if standard_form(passphrase) != standard_form(again):
        raise PassphraseError("The two passphrases differ, so nothing was saved. Type both again.")


def seal(plain: Path, sealed: Path, passphrase: str) -> None:
    check_new_passphrase(passphrase)
    content = pyrage.passphrase.encrypt(_compressed(plain), standard_form(passphrase))
    sealed.touch(mode=0o600)
    sealed.write_bytes(content)
    if sealed.read_bytes() != content:
        raise FextaskError("The file was damaged as it was written, and has been deleted. Choose another disk.")


def _compressed(plain: Path) -> bytes:
    packed = io.BytesIO()
    with plain.open("rb") as source, gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3, mtime=0) as packing:
        while piece := source.read(2**20):
            packing.write(piece)
            if packed.tell() > 0.99 * LARGEST_SEALED_BYTES:  # age adds a little
                raise FextaskError(
                    f"Even compressed, this is over the {LARGEST_SEALED_BYTES // 10**6} MB that fextask can seal. "
                    "Save it unsealed, on an encrypted disk."
                )
    return packed.getvalue()


def unseal(sealed: Path, plain: Path, passphrase: str) -> None:
    """Nothing is written unless the whole file proves unaltered. `plain` belongs in a scratch folder."""
    content = _decrypted(sealed, passphrase)
    plain.touch(mode=0o600)
    if not content.startswith(_GZIP):  # a plain backup that somebody sealed with the age tool
        plain.write_bytes(content)
        return
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as unpacking, plain.open("wb") as target:
            shutil.copyfileobj(unpacking, target)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _damaged(sealed) from error


def _decrypted(sealed: Path, passphrase: str) -> bytes:
    if sealed.stat().st_size > LARGEST_SEALED_BYTES:
        raise FextaskError(
            f"{sealed} is over the {LARGEST_SEALED_BYTES // 10**6} MB that fextask can unseal. "
            "Open it with the age tool."
        )
    if not standard_form(passphrase):
        raise PassphraseError(
            f"{sealed} is sealed, and needs its passphrase.", command=f"Put that in {PASSPHRASE_VARIABLE}."
        )
    content = sealed.read_bytes()
    for spelling in dict.fromkeys([standard_form(passphrase), passphrase]):  # the age tool seals with it as typed
        try:
            opened: bytes = pyrage.passphrase.decrypt(content, spelling)
        except (pyrage.DecryptError, OSError) as error:
            if _TOO_MUCH_WORK in str(error):
                raise FextaskError(
                    f"{sealed} would take this computer too long to open. Close other programs and try again. "
                    "If that does not help, the file may be damaged: copy it again."
                ) from error
            if _WRONG_PASSPHRASE not in str(error):
                raise _damaged(sealed) from error
        else:
            return opened
    raise PassphraseError(
        f"That passphrase does not open {sealed}. Check its capitals and spaces. "
        "If it is right, the file is damaged, and you need a new copy."
    )


def _damaged(sealed: Path) -> FextaskError:
    return FextaskError(f"{sealed} is damaged, altered or cut short. Copy it again, or choose an earlier one.")
