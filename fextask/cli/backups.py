"""`fextask backup` and `fextask restore`."""

from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, database_path, open_database

app = typer.Typer()
File = Annotated[Path, typer.Argument(metavar="FILE")]


@app.command()
def backup(context: typer.Context, file: File, db: DbOption = None) -> None:
    """Copy the database to a new file. It is safe while a session runs."""
    from fextask.store.restoring import back_up

    with open_database(context, db, write=False) as database:
        back_up(database, file.expanduser())
    print(f"Wrote {file}. It holds names and notes, so keep it as safe as the database.")


@app.command()
def restore(context: typer.Context, file: File, db: DbOption = None) -> None:
    """Bring a backup back. What is there now is kept beside the database."""
    from fextask.store import restoring

    remarks = restoring.restore(database_path(context, db), file.expanduser())
    print(f"Restored {file.expanduser()}.", *remarks, sep="\n")
