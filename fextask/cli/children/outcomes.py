"""`fextask outcome`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, database_path, open_database, parse_day, show
from fextask.cli.importing import (
    TABLE_HELP,
    DatesOption,
    DecimalOption,
    DryRunOption,
    EncodingOption,
    GoneOption,
    KeepOption,
    MissingOption,
    TimeZoneOption,
    UndoOption,
    import_table,
    spelling_from,
    undo_latest,
)
from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices, dated_scores, named_columns

app = typer.Typer(help="Outside outcomes: goal attainment, ratings, other tasks.", no_args_is_help=True)


_Child = Annotated[str, typer.Argument(metavar="ID")]
_Name = Annotated[str, typer.Argument(metavar="NAME", help="What was measured, such as goal_attainment.")]


# Unknown options are let through, because a negative value looks like one.
@app.command(context_settings={"ignore_unknown_options": True})
def add(
    context: typer.Context,
    child: _Child,
    name: _Name,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="A number, such as 12, -2 or 0.5.")],
    day: Annotated[str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Default: today.")] = None,
    db: DbOption = None,
) -> None:
    """Enter an outcome, or correct the one of that name and date."""
    from fextask.children.details import find_child
    from fextask.children.outcomes import add_outcome
    from fextask.files.tables.cells import typed_number

    if name.startswith("--"):
        raise FextaskError(f"There is no option {name}. Write: fextask outcome add ID NAME VALUE --date YYYY-MM-DD")
    number = typed_number(value)
    when = parse_day(day, "--date") or date.today()
    with open_database(context, db, write=True) as database:
        found = find_child(database, child)
        tally = add_outcome(database, found, name, number, when)
    if tally.added:
        done = "Added"
    elif tally.changed:
        done = "Changed"
    else:
        done = "Already there"
    print(f'{done}: {name} of "{found.code}" on {when} is {number:.15g}.')


@app.command()
def remove(
    context: typer.Context,
    child: _Child,
    name: _Name,
    day: Annotated[str, typer.Option("--date", metavar="YYYY-MM-DD")],
    db: DbOption = None,
) -> None:
    """Withdraw an outcome."""
    from fextask.children.details import find_child
    from fextask.children.outcomes import remove_outcome

    if (when := parse_day(day, "--date")) is None:
        raise FextaskError("--date is empty. Give the outcome's date, such as 2020-03-14.")
    with open_database(context, db, write=True) as database:
        found = find_child(database, child)
        remove_outcome(database, found, name, when)
    print(f'Removed {name} of "{found.code}" on {when}.')


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", readable=False, help=TABLE_HELP)] = None,
    dry_run: DryRunOption = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADING",
            help="Name a column: child, date, later-date, outcome, value, score (an outcome of its own) or ignore. "
            "Repeatable.",
        ),
    ] = None,
    date_of: Annotated[
        list[str] | None,
        typer.Option(metavar="SCORE=DATE", help="The heading of a score, and that of its date. Repeatable."),
    ] = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    missing: MissingOption = None,
    keep: KeepOption = None,
    gone: GoneOption = None,
    time_zone: TimeZoneOption = None,
    encoding: EncodingOption = None,
    undo: UndoOption = False,
    db: DbOption = None,
) -> None:
    """Import a table: all of it or none.

    Its columns are child, date, outcome and value; or child, date and one for each outcome. It is safe to repeat.
    """
    from fextask.imports.values.outcomes import OUTCOMES
    from fextask.imports.writing import ImportKind

    if undo:
        undo_latest(context, db, ImportKind.OUTCOMES, file, dry_run)
    else:
        spelling = spelling_from(missing, keep, gone, dates=dates, decimal=decimal, time_zone=time_zone)
        choices = Choices(spelling, named_columns(column), encoding, dated_scores=dated_scores(date_of))
        import_table(context, db, OUTCOMES, file, choices, dry_run)


@app.command("list")
def list_(
    context: typer.Context,
    child: Annotated[str | None, typer.Option(metavar="ID", help="Only this child's.")] = None,
    db: DbOption = None,
) -> None:
    """List the outcomes."""
    from fextask.children.details import find_child
    from fextask.children.outcome_queries import outcome_rows
    from fextask.reports.terminal import plain_table
    from fextask.store.played.selection import Selection

    rows = []
    if child is not None or database_path(context, db).exists():
        with open_database(context, db, write=False, unblinded=True) as database:
            selection = Selection([] if child is None else [find_child(database, child).uuid])
            rows = outcome_rows(database, selection)
    table = plain_table("ID", "Date", "Outcome", "Value", numbers=range(3, 4))
    for row in rows:
        who = f"{row['child']} (simulated)" if row["simulated"] else row["child"]
        table.add_row(who, row["date"], row["outcome"], f"{row['value']:.15g}")
    show([table if rows else "No outcomes. Enter one with: fextask outcome add ID NAME VALUE"])
