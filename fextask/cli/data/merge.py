"""`fextask merge` and `fextask sync`."""

from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, open_database, open_pool, progress_bars
from fextask.cli.passphrases import passphrase_for

app = typer.Typer()


@app.command()
def merge(
    context: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", readable=False, help="Study files, handovers, backups or databases."),
    ],
    db: DbOption = None,
) -> None:
    """Take in other laptops' records. It is safe to repeat, in any order, and the files are only read.

    A sealed file's passphrase is asked for, or taken from $FEXTASK_PASSPHRASE.
    """
    from fextask.store.merge.messages import merge_records
    from fextask.studies.conflicts import conflicts

    files = [file.expanduser() for file in files]
    passphrases = {file: passphrase_for(file) for file in files}
    with open_database(context, db, write=True) as database, progress_bars() as bars:
        bars.add_task("Merging", total=None)
        said = merge_records(database, files, passphrases) + conflicts(database)
    print(*said, sep="\n")


@app.command()
def sync(
    context: typer.Context,
    url: Annotated[str, typer.Argument(metavar="URL", help="postgresql://USER@HOST/DATABASE")],
    db: DbOption = None,
) -> None:
    """Pool with PostgreSQL, both ways. Names, birth dates, notes and children without research consent stay here."""
    from fextask.store.merge.messages import sync_records
    from fextask.studies.conflicts import conflicts

    with open_database(context, db, write=True) as database, open_pool(context, url, write=True) as pool:
        with progress_bars() as bars:
            bars.add_task("Syncing", total=None)
            said = sync_records(database, pool) + conflicts(database)
        print(*said, sep="\n")
