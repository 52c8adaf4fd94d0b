"""What the commands that import a table share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fextask.cli.common import database_path, open_database, show, tell
from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices, Spelling, codes
from fextask.files.tables.conventions import DateOrder, DecimalMark

if TYPE_CHECKING:
    from fextask.imports.pipeline import Importer
    from fextask.imports.writing import ImportKind

DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show what would be taken, and store nothing.")]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as cp1250. Default: UTF-8, UTF-16 or Windows-1252.")
]
UndoOption = Annotated[bool, typer.Option("--undo", help="In place of FILE: take back the latest import.")]
MissingOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CODES",
        help='Numbers or words that mean "no value", such as --missing=-99,999. For one column: --missing rating=99.',
    ),
]
KeepOption = Annotated[
    list[str] | None, typer.Option(metavar="VALUES", help="What the import asked about, and is right as it stands.")
]
GoneOption = Annotated[
    list[str] | None, typer.Option(metavar="STATUSES", help="Leave out the children with these statuses.")
]
DatesOption = Annotated[DateOrder | None, typer.Option(help="How to read 01/02/2024, if the file leaves it open.")]
DecimalOption = Annotated[DecimalMark | None, typer.Option(help="How to read 1,234, if the file leaves it open.")]
TimeZoneOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="For times in UTC: such as Europe/Berlin, or local.")
]
TABLE_HELP = "CSV, .xlsx, .xls, .ods or .sav, up to 10 MB."


def spelling_from(
    missing: list[str] | None,
    keep: list[str] | None,
    gone: list[str] | None = None,
    *,
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    time_zone: str | None = None,
) -> Spelling:
    """How to read a table's cells, from the options of the same names. A command passes those that it has."""
    return Spelling(dates, decimal, missing=codes(missing), keep=codes(keep), gone=codes(gone), time_zone=time_zone)


def undo_latest(context: typer.Context, db: str | None, kind: "ImportKind", file: Path | None, dry_run: bool) -> None:
    from fextask.imports.undoing import undo_import

    if file or dry_run:
        raise FextaskError("--undo takes back the latest import. Give it without a file and without --dry-run.")
    with open_database(context, db, write=True) as database:
        print(undo_import(database, kind))


def import_table(
    context: typer.Context, db: str | None, importer: "Importer", file: Path | None, choices: Choices, dry_run: bool
) -> None:
    from fextask.files.tables.grid import TableFile
    from fextask.reports.terminal import plain_table
    from fextask.store.database import scratch_database

    if file is None:
        raise typer.BadParameter("Name the file to import, or give --undo.", param_hint="FILE")
    table = importer.open(TableFile.read(file.expanduser()), choices)
    leaves_no_file = dry_run and not database_path(context, db).exists()
    with scratch_database() if leaves_no_file else open_database(context, db, write=not dry_run) as database:
        try:
            plan = importer.check(database, table, choices)
        except FextaskError:
            if dry_run:
                print(*importer.account(table), sep="\n")
            raise
        account = "\n".join([*importer.account(table), *plan.remarks])
        if not dry_run:
            done = plan.write()
            tell(account)
            print(done)
            return
    rows = plain_table(*plan.headings)
    for row in plan.first_rows:
        rows.add_row(*row)
    print(account)
    show(["", rows, "", f"{plan.forecast} This was a dry run, and nothing was stored."])
