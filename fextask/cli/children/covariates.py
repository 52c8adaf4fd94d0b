"""`fextask covariate`."""

from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, database_path, open_database, show
from fextask.cli.importing import (
    TABLE_HELP,
    DecimalOption,
    DryRunOption,
    EncodingOption,
    GoneOption,
    KeepOption,
    MissingOption,
    UndoOption,
    import_table,
    spelling_from,
    undo_latest,
)
from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices, named_columns

app = typer.Typer(help="Sex, group, diagnosis and the like. Exports have them only if asked.", no_args_is_help=True)

_Child = Annotated[str, typer.Argument(metavar="ID")]
_Name = Annotated[str, typer.Argument(metavar="NAME", help="Such as sex.")]


# Unknown options are let through, because a negative value looks like one.
@app.command("set", context_settings={"ignore_unknown_options": True})
def set_(
    context: typer.Context,
    child: _Child,
    name: _Name,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="Text or a number.")],
    db: DbOption = None,
) -> None:
    """Enter a covariate, or correct it."""
    from fextask.children.covariates import set_covariate
    from fextask.children.details import find_child

    if name.startswith("--") or value.startswith("--"):
        raise FextaskError("There is no such option. Write: fextask covariate set ID NAME VALUE")
    with open_database(context, db, write=True, unblinded=True) as database:
        print(set_covariate(database, find_child(database, child), name, value))


@app.command()
def remove(context: typer.Context, child: _Child, name: _Name, db: DbOption = None) -> None:
    """Delete a covariate, and every earlier value of it."""
    from fextask.children.covariates import remove_covariate
    from fextask.children.details import find_child

    with open_database(context, db, write=True) as database:
        remove_covariate(database, find_child(database, child), name)
    print(f"Removed {name}.")


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", readable=False, help=TABLE_HELP)] = None,
    dry_run: DryRunOption = False,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=HEADING", help="Name a column: child, covariate or ignore. Repeatable."),
    ] = None,
    decimal: DecimalOption = None,
    missing: MissingOption = None,
    keep: KeepOption = None,
    gone: GoneOption = None,
    encoding: EncodingOption = None,
    undo: UndoOption = False,
    db: DbOption = None,
) -> None:
    """Import a table with the ID and a column for each covariate: all of it or none. It is safe to repeat."""
    from fextask.imports.values.covariates import COVARIATES
    from fextask.imports.writing import ImportKind

    if undo:
        undo_latest(context, db, ImportKind.COVARIATES, file, dry_run)
    else:
        spelling = spelling_from(missing, keep, gone, decimal=decimal)
        choices = Choices(spelling, named_columns(column), encoding)
        import_table(context, db, COVARIATES, file, choices, dry_run)


@app.command("list")
def list_(context: typer.Context, db: DbOption = None) -> None:
    """List every child's covariates."""
    from fextask.children.covariate_queries import select_covariates
    from fextask.reports.terminal import plain_table
    from fextask.store.people.children import select_children
    from fextask.store.played.selection import Selection

    table = plain_table("ID", "Covariate", "Value")
    if database_path(context, db).exists():
        with open_database(context, db, write=False, unblinded=True) as database:
            codes = {child.uuid: child.code for child in select_children(database)}
            found = select_covariates(database, Selection())
        for row in sorted((codes[each.child], each.name, each.value) for each in found):
            table.add_row(*row)
    show([table if table.rows else "No covariates. Enter one with: fextask covariate set ID NAME VALUE"])
