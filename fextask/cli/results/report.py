"""`fextask report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from fextask.cli.common import DbOption, NormsOption, open_database

app = typer.Typer()


@app.command()
def report(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", readable=False, help="A name ending in .pdf or .html.")
    ],
    audience: Annotated[
        Literal["clinician", "parents", "teacher"],
        typer.Option("--for", help="Parents get one page in plain words, and the teacher half a page."),
    ] = "clinician",
    language: Annotated[
        str, typer.Option("--language", metavar="CODE", help="For parents or the teacher: en, es or de.")
    ] = "en",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    norms: NormsOption = None,
    db: DbOption = None,
) -> None:
    """Write a child's progress report as PDF or HTML."""
    from fextask.children.details import find_child
    from fextask.reports.progress import write_report
    from fextask.results.norms.files import find_norms

    path = output.expanduser()
    samples = [] if norms is None else [find_norms(norms)]
    with open_database(context, db, write=False, unblinded=True) as database:
        remarks = write_report(database, find_child(database, child), audience, path, overwrite, language, samples)
    print(f"Wrote {path}", *remarks, sep="\n")
