"""`fextask report`."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer

from fextask.cli.common import DbOption, open_database
from fextask.errors import FextaskError

app = typer.Typer()


@app.command()
def report(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", readable=False, help="A name ending in .pdf or .html.")
    ],
    audience: Annotated[
        Literal["clinician", "parents"], typer.Option("--for", help="Parents get one page in plain words.")
    ] = "clinician",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    db: DbOption = None,
) -> None:
    """Write a child's progress report as PDF or HTML."""
    from fextask.casework.children import find_child
    from fextask.casework.results import USUAL, load_results, retests
    from fextask.exchange.staging import write_whole
    from fextask.reports.progress import as_html, as_pdf, child_progress
    from fextask.store.tables import Selection

    path, ending = output.expanduser(), output.suffix.lower()
    if ending not in (".pdf", ".html"):
        raise FextaskError(f'Cannot tell the format of "{output}". End its name in .pdf or .html.')
    with open_database(context, db, write=False, unblinded=True) as database:
        found = find_child(database, child)
        results = load_results(database, Selection([found.uuid]))
        progress = child_progress(found, results, retests(database, USUAL), date.today())
    write_whole(
        path, as_pdf(progress, audience) if ending == ".pdf" else as_html(progress, audience).encode(), overwrite
    )
    print(f"Wrote {path}")
