"""Refusals that a user can act on. Each message names the cause and the remedy."""

import difflib
from collections.abc import Iterable

# When the console runs a command, it sets this variable to a file's path. A command that refuses writes
# {"refusal": "..."} there. One that crashes writes nothing, which is how the console tells the two apart.
RESULT_FILE_VARIABLE = "FEXTASK_RESULT_FILE"


class FextaskError(Exception):
    """Something that fextask cannot do, explained for the person who asked.

    The console shows only `problem`. Elsewhere the message ends with `command`, the remedy for someone at a terminal.
    """

    def __init__(self, problem: object = "", *more: object, command: str = "") -> None:
        super().__init__(f"{problem} {command}".strip(), *more)
        self.problem, self.command = str(problem), command


class EntryError(FextaskError):
    """One thing that was typed or chosen is at fault. The console shows the problem beside its `field`."""

    def __init__(self, problem: str, field: str = "", command: str = "") -> None:
        super().__init__(problem, command=command)
        self.field = field


class PassphraseError(EntryError):
    """The passphrase of a sealed file is missing, wrong or unfit. No message may quote it."""

    def __init__(self, problem: str, command: str = "") -> None:
        super().__init__(problem, "passphrase", command)


class ProtocolError(FextaskError):
    """A protocol cannot be found, read or run."""


class StoreError(FextaskError):
    """The database cannot be opened, read or written."""


class DamagedStoreError(StoreError):
    """The database is ours, but its file is broken."""


class PasswordError(StoreError):
    """A PostgreSQL server wants a password, or another one."""


class DataError(FextaskError, ValueError):
    """A table or a value given to a statistic is not what it needs."""


class DisplayError(FextaskError):
    """No window can be opened."""


def near_match(word: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """A sentence that suggests the nearest known word, or else lists them all."""
    by_fold = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.strip().casefold(), by_fold, n=1, cutoff=0.65)
    if close:
        return f'Did you mean "{by_fold[close[0]]}"?'
    return otherwise if otherwise is not None else f"Choose from: {', '.join(by_fold.values())}."
