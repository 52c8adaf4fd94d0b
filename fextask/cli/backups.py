"""`fextask backup` and `fextask restore`."""

from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, database_path, open_database
from fextask.errors import FextaskError

app = typer.Typer()


@app.command()
def backup(context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")], db: DbOption = None) -> None:
    """Copy the database, and your own protocols and languages, to a new file. It is safe while a session runs."""
    from fextask.store.backing_up import back_up

    with open_database(context, db, write=False) as database:
        back_up(database, file.expanduser())
    print(f"Wrote {file}. It holds names and notes, so keep it as safe as the database.")


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be replaced.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to before the latest restore.")] = False,
    anyway: Annotated[bool, typer.Option("--anyway", help="Even if it seems to be a study file.")] = False,
    db: DbOption = None,
) -> None:
    """Bring a backup back. What is there now is kept beside the database."""
    from fextask.casework.restoring import preview_restore, restore_backup, undo_restore

    database = database_path(context, db).absolute()
    if undo:
        if file or dry_run:
            raise FextaskError("--undo takes no FILE and no --dry-run. Give it alone.")
        print("The restore is undone.", *undo_restore(database).remarks, sep="\n")
    elif file is None:
        raise FextaskError("Name the backup to restore, or give --undo.")
    elif dry_run:
        preview = preview_restore(database, file.expanduser())
        print(*preview.facts, *preview.warnings, "Nothing was changed.", sep="\n")
    else:
        outcome = restore_backup(database, file.expanduser(), anyway)
        print(f"Restored {file.expanduser()}.", *outcome.remarks, sep="\n")
        if outcome.can_be_undone:
            print("To go back, run: fextask restore --undo")
