"""Options and helpers that the commands share."""

import getpass
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fextask.cli.passphrases import passphrase_for
from fextask.errors import FextaskError, PasswordError
from fextask.files.home import user_folder
from fextask.files.sealing import is_sealed
from fextask.store.address import is_address, parse_address, refuse_address

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress

    from fextask.store.database import Database
    from fextask.store.merge.pool import Pool
    from fextask.store.people.children import Child

DbOption = Annotated[
    str | None,
    typer.Option(
        "--db", metavar="PATH", help="The database. Default: $FEXTASK_DB, or else a file in your data folder."
    ),
]
StudyOption = Annotated[str | None, typer.Option(metavar="NAME", help="Needed only if there are several studies.")]
ClassOption = Annotated[str | None, typer.Option("--class", metavar="NAME", help="Every child of this class.")]
NormsOption = Annotated[
    str | None, typer.Option("--norms", metavar="NAME", help="Add percentiles: from `fextask norms fit`, or a file.")
]
ProtocolArgument = Annotated[str, typer.Argument(metavar="PROTOCOL", help="A shipped name, or the path of a file.")]
SeedOption = Annotated[int | None, typer.Option(min=0, max=2**53, help="Repeat a plan. Default: a new seed.")]


def _default_database() -> str:
    return str(user_folder() / "fextask.db")


def _named_database(context: typer.Context, db: str | None) -> str:
    return str(db or context.obj.db or os.environ.get("FEXTASK_DB") or _default_database())


def database_path(context: typer.Context, db: str | None) -> Path:
    """Every command that uses a database starts here. It also deletes the scratch folders of any that was killed."""
    from fextask.files.scratch import sweep

    named = _named_database(context, db)
    refuse_address(named)
    path = Path(named).expanduser()
    for folder in sweep(path.parent, user_folder()):
        tell(f"Warning: {folder} is left from work that was cut off, and may hold children's data. Delete it.")
    return path


def open_database(
    context: typer.Context, db: str | None, write: bool, unblinded: bool = False, only_logs: bool = False
) -> "Database":
    """`unblinded` is for a command that shows arms, training or scores, and so is refused in assessor's mode.

    A sealed file is read through a temporary copy. It is refused for writing, unless the command `only_logs` its work.
    """
    from fextask.store.database import Database
    from fextask.store.place import folder_check
    from fextask.store.read_only_copy import unsealed_copy
    from fextask.studies.blinding import require_unblinded

    path = database_path(context, db)
    if (only_logs or not write) and is_sealed(path):
        path = context.with_resource(unsealed_copy(path, passphrase_for(path), read_only=not write))
    with ExitStack() as until_checked:
        database = until_checked.enter_context(Database(path, write))
        if unblinded:
            require_unblinded(database)
        until_checked.pop_all()
    if write and (check := folder_check(path)).remedy:
        tell(f"Warning: {check.finding} {check.remedy}")
    return database


@contextmanager
def open_for_reading(context: typer.Context, db: str | None) -> Iterator["Database"]:
    """A file, or a PostgreSQL pool."""
    named = _named_database(context, db)
    if is_address(named):
        from fextask.store.merge.sync import pooled_copy

        _refuse_in_assessor_mode(context)
        with open_pool(context, named, write=False) as pool, pooled_copy(pool, tell) as copy:
            yield copy
    else:
        with open_database(context, db, write=False, unblinded=True) as database:
            yield database


def _refuse_in_assessor_mode(context: typer.Context) -> None:
    """A pool has no such mode, so it is looked up in this laptop's own database."""
    own = os.environ.get("FEXTASK_DB")
    if not own or is_address(own):
        own = _default_database()
    if Path(own).expanduser().is_file():
        open_database(context, own, write=False, unblinded=True).close()


def open_pool(context: typer.Context, url: str, write: bool) -> "Pool":
    from fextask.store.merge.pool import Pool

    address = context.obj.addresses.get(url) or parse_address(url)
    try:
        return Pool(address, write)
    except PasswordError:
        if "password" in address.secrets or not sys.stdin.isatty():
            raise
        return Pool(address.with_password(getpass.getpass(f"Password for {address}: ")), write)


def named_children(database: "Database", ids: list[str], class_name: str | None) -> "list[Child]":
    """For a command that takes either IDs or --class. Each child is given once."""
    from fextask.children.classes import find_class
    from fextask.children.details import find_child

    if bool(ids) == (class_name is not None):
        raise FextaskError("Give either a child's ID or --class NAME.")
    if class_name is not None:
        return find_class(database, class_name)
    return list(dict.fromkeys(find_child(database, typed) for typed in ids))


def parse_day(text: str | None, option: str) -> date | None:
    from fextask.files.tables.cells import typed_day

    try:
        return typed_day(text) if text else None
    except FextaskError as error:
        raise FextaskError(f"{option} {error}") from error


def tell(message: str) -> None:
    """Remarks go to standard error, so that results can be piped."""
    print(message, file=sys.stderr, flush=True)


def progress_bars() -> "Progress":
    """On a terminal only, and gone when the work is done."""
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), *Progress.get_default_columns()[1:])
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def show(parts: Iterable["RenderableType"]) -> None:
    from rich.console import Console

    # Without markup, brackets and colons in a name or a path stay as typed.
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120)
    for part in parts:
        console.print(part)
