"""Get the passphrase of a sealed file. It is never an argument, which other users and the shell's history would see."""

import getpass
import sys
from pathlib import Path
from typing import Annotated

import typer

from fextask.errors import PassphraseError
from fextask.files import sealing

SealOption = Annotated[
    bool,
    typer.Option("--seal", help="Seal it with a passphrase, which is asked for or taken from $FEXTASK_PASSPHRASE."),
]
IF_FORGOTTEN = "It is sealed. Without its passphrase nobody can open it, and a forgotten one cannot be recovered."


def new_passphrase() -> str:
    if passphrase := sealing.passphrase_from_environment():
        sealing.check_new_passphrase(passphrase)
        return passphrase
    if not sys.stdin.isatty():
        raise PassphraseError(
            "Sealing needs a passphrase, and there is no terminal at which to ask for one.",
            command=f"Put it in {sealing.PASSPHRASE_VARIABLE}.",
        )
    passphrase = getpass.getpass("Passphrase (a forgotten one cannot be recovered): ")
    sealing.check_new_passphrase(passphrase)
    sealing.check_typed_twice(passphrase, getpass.getpass("The same again: "))
    return passphrase


def passphrase_for(file: Path) -> str:
    """Empty if the file is not sealed, or if there is nobody to ask. Opening a sealed file then says what to do."""
    if not sealing.is_sealed(file):
        return ""
    if passphrase := sealing.passphrase_from_environment():
        return passphrase
    return getpass.getpass(f"Passphrase for {file}: ") if sys.stdin.isatty() else ""
