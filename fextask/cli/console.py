"""`fextask console`."""

from typing import Annotated

import typer

from fextask.cli.common import DbOption, database_path, open_database, tell
from fextask.errors import StoreError

app = typer.Typer()


@app.command()
def console(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the console in your browser.")] = True,
    idle_minutes: Annotated[int, typer.Option(min=1, max=120, help="Lock after this long without use.")] = 10,
    db: DbOption = None,
) -> None:
    """Open the therapist's console, a web app that only this computer can reach."""
    from fextask.console.server import serve
    from fextask.store.backup.contents import is_damaged

    path = database_path(context, db).absolute()
    try:
        open_database(context, db, write=True).close()
    except StoreError:
        if not is_damaged(path):
            raise
        tell(f"The database {path} is damaged, so the console opens on the page for restoring a backup.")
    serve(path, port, 60 * idle_minutes, browser, lambda message: print(message, flush=True))
