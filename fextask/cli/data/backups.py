"""`fextask backup` and `fextask restore`."""

from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, database_path, open_database
from fextask.cli.passphrases import IF_FORGOTTEN, SealOption, new_passphrase, passphrase_for
from fextask.errors import FextaskError

app = typer.Typer()


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    seal: SealOption = False,
    db: DbOption = None,
) -> None:
    """Copy the database and your own protocols, norms and languages to a file. It is safe while a session runs."""
    from fextask.store.backup.writing import back_up

    with open_database(context, db, write=False) as database:
        back_up(database, file.expanduser(), new_passphrase() if seal else None)
    unsealed = "It holds names and notes, so keep it as safe as the database. It is not sealed: for that, add --seal."
    print(f"Wrote {file} and checked it. {IF_FORGOTTEN if seal else unsealed}")


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be replaced.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to before the latest restore.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="With --undo: even if it takes away later work.")] = False,
    anyway: Annotated[bool, typer.Option("--anyway", help="Even if it seems to be a study file.")] = False,
    db: DbOption = None,
) -> None:
    """Bring a backup back. What is there now is kept beside the database."""
    from fextask.store.backup.restoring import preview_restore, preview_undo, restore_backup, undo_restore

    database = database_path(context, db).absolute()
    if undo == (file is not None):
        raise FextaskError("Name the backup to restore, or give --undo, but not both.")
    passphrase = passphrase_for(file.expanduser()) if file else ""
    if dry_run:
        preview = preview_restore(database, file.expanduser(), passphrase) if file else preview_undo(database)
        print(*preview.facts, *preview.warnings, "Nothing was changed.", sep="\n")
    elif file:
        outcome = restore_backup(database, file.expanduser(), anyway, passphrase)
        print(f"Restored {file.expanduser()}.", *outcome.remarks, *outcome.held_back, sep="\n")
        if outcome.can_be_undone:
            print("To go back, run: fextask restore --undo")
    else:
        outcome = undo_restore(database, confirmed=yes)
        print("The restore is undone.", *outcome.remarks, *outcome.held_back, sep="\n")
