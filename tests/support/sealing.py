"""Sealed files in tests. Deriving a key from a passphrase takes a second on purpose, so most tests leave that out."""

import gzip
from collections import defaultdict

import pyrage
import pytest

PASSPHRASE = "otter lantern café marble"


@pytest.fixture
def quick_seal(monkeypatch):
    """Files are still age files, but sealed to a key that stands for the passphrase. That is in the environment."""
    keys = defaultdict(pyrage.x25519.Identity.generate)

    def decrypt(sealed, passphrase):
        try:
            return pyrage.decrypt(sealed, [keys[passphrase]])
        except pyrage.DecryptError as error:
            raise pyrage.DecryptError(str(error).replace("No matching keys found", "Decryption failed")) from None

    monkeypatch.setattr(
        pyrage.passphrase, "encrypt", lambda plain, text: pyrage.encrypt(plain, [keys[text].to_public()])
    )
    monkeypatch.setattr(pyrage.passphrase, "decrypt", decrypt)
    monkeypatch.setenv("FEXTASK_PASSPHRASE", PASSPHRASE)


def unsealed(content):
    """As `age --decrypt | gunzip` would."""
    return gzip.decompress(pyrage.passphrase.decrypt(content, PASSPHRASE))
