"""`fextask report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from fextask.cli.common import ClassOption, DbOption, NormsOption, named_children, open_database

app = typer.Typer()


@app.command()
def report(
    context: typer.Context,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", readable=False, help="Ending in .pdf, .html or .zip.")
    ],
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID...")] = None,
    class_name: ClassOption = None,
    audience: Annotated[
        Literal["clinician", "parents", "teacher"],
        typer.Option("--for", help="Parents get one page in plain words, and the teacher half a page."),
    ] = "clinician",
    language: Annotated[
        str | None, typer.Option("--language", metavar="CODE", help="For parents or the teacher: en, es or de.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    norms: NormsOption = None,
    db: DbOption = None,
) -> None:
    """Write a child's progress report as PDF or HTML. Several children's make one PDF to print, or a zip."""
    from fextask.reports.class_reports import write_class_reports
    from fextask.reports.progress import write_report
    from fextask.results.norms.files import find_norms

    path = output.expanduser()
    samples = [] if norms is None else [find_norms(norms)]
    with open_database(context, db, write=False, unblinded=True) as database:
        children = named_children(database, ids or [], class_name)
        if class_name is not None or len(children) > 1 or path.suffix.lower() == ".zip":
            remarks = write_class_reports(database, children, audience, path, overwrite, language, samples)
        else:
            remarks = write_report(database, children[0], audience, path, overwrite, language or "en", samples)
    print(f"Wrote {path}", *remarks, sep="\n")
