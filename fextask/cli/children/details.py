"""`fextask child`."""

import csv
import io
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import ClassOption, DbOption, database_path, open_database, parse_day, show, tell
from fextask.cli.importing import (
    TABLE_HELP,
    DatesOption,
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
from fextask.cli.passphrases import IF_FORGOTTEN, new_passphrase
from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices, named_columns

app = typer.Typer(help="The caseload.", no_args_is_help=True)


class ListFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"


@app.command()
def add(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID", help="Any text, such as 007. Exports carry it, so not a name.")],
    name: Annotated[str | None, typer.Option(help="Never exported.")] = None,
    born: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Exports carry only the age in months.")
    ] = None,
    class_name: Annotated[
        str | None, typer.Option("--class", metavar="NAME", help="Such as 2b. Never exported.")
    ] = None,
    db: DbOption = None,
) -> None:
    """Register a child."""
    from fextask.children.details import add_child, doubt_about_id

    birthday = parse_day(born, "--born")
    with open_database(context, db, write=True) as database:
        added = add_child(database, child, name, birthday, class_name=class_name)
        print(f'Added child "{added.code}".')
        if doubt := doubt_about_id(database, added):
            tell(doubt)


@app.command()
def edit(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    name: Annotated[str | None, typer.Option()] = None,
    born: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")] = None,
    class_name: Annotated[str | None, typer.Option("--class", metavar="NAME")] = None,
    db: DbOption = None,
) -> None:
    """Change a child's name, birth date or class. An empty value, as in --class=, clears it."""
    from fextask.children.details import change_details, find_child

    if name is None and born is None and class_name is None:
        raise FextaskError("Say what to change, with --name, --born or --class.")
    birthday = parse_day(born, "--born")
    with open_database(context, db, write=True) as database:
        found = find_child(database, child)
        wanted = replace(
            found,
            name=found.name if name is None else name,
            born=found.born if born is None else birthday,
            class_name=found.class_name if class_name is None else class_name,
        )
        now = change_details(database, found, wanted)
    print(f"name: {now.name or 'none'}", f"born: {now.born or 'none'}", f"class: {now.class_name or 'none'}", sep="\n")


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help=TABLE_HELP)] = None,
    dry_run: DryRunOption = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADING",
            help="Name a column: child (the ID), name, first, last, last2, born, class, year, role, status or ignore. "
            "Repeatable.",
        ),
    ] = None,
    make_ids: Annotated[bool, typer.Option("--make-ids", help="Give random IDs to a list that has none.")] = False,
    class_name: Annotated[str, typer.Option("--class", metavar="NAME", help="The class of everyone on the list.")] = "",
    dates: DatesOption = None,
    missing: MissingOption = None,
    keep: KeepOption = None,
    gone: GoneOption = None,
    time_zone: TimeZoneOption = None,
    encoding: EncodingOption = None,
    undo: UndoOption = False,
    db: DbOption = None,
) -> None:
    """Register a whole class list: all of it or none. It is safe to repeat."""
    from fextask.imports.children.roster import ROSTER
    from fextask.imports.writing import ImportKind

    if undo:
        undo_latest(context, db, ImportKind.ROSTER, file, dry_run)
    else:
        spelling = spelling_from(missing, keep, gone, dates=dates, time_zone=time_zone)
        choices = Choices(spelling, named_columns(column), encoding, make_ids, class_name=class_name)
        import_table(context, db, ROSTER, file, choices, dry_run)


@app.command("list")
def list_(
    context: typer.Context,
    style: Annotated[ListFormat, typer.Option("--format")] = ListFormat.TABLE,
    class_name: ClassOption = None,
    db: DbOption = None,
) -> None:
    """List the children."""
    from fextask.children.classes import find_class
    from fextask.files.formulas import as_text
    from fextask.reports.terminal import plain_table
    from fextask.store.people.children import select_children

    children = []
    if (path := database_path(context, db)).exists():
        with open_database(context, db, write=False) as database:
            children = select_children(database) if class_name is None else find_class(database, class_name)
    if style is ListFormat.CSV:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(("child", "name", "born", "simulated", "class"))
        for each in children:
            code, name = as_text(each.code), as_text(each.name)
            writer.writerow((code, name, each.born, int(each.simulated), as_text(each.class_name)))
        return
    table = plain_table("ID", "Name", "Born", "Class")
    for each in children:
        table.add_row(each.code, "(simulated)" if each.simulated else each.name, str(each.born or ""), each.class_name)
    show([table if children else f"No children in {path}. Register one with: fextask child add ID"])


@app.command()
def rename(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    new: Annotated[str, typer.Argument(metavar="NEW_ID")],
    db: DbOption = None,
) -> None:
    """Give a child another ID."""
    from fextask.children.details import find_child, rename_child

    with open_database(context, db, write=True) as database:
        print(f'The child\'s ID is now "{rename_child(database, find_child(database, child), new)}".')


@app.command()
def link(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID", help="The ID that is kept.")],
    other: Annotated[str, typer.Argument(metavar="OTHER_ID")],
    yes: Annotated[bool, typer.Option("--yes", help="Confirm. This cannot be undone.")] = False,
    db: DbOption = None,
) -> None:
    """Make one child of two records, as when a child was registered on two laptops."""
    from fextask.children.details import find_child, link_children

    with open_database(context, db, write=True) as database:
        first, second = find_child(database, child), find_child(database, other)
        if not yes:
            raise FextaskError(f'This makes one child of "{first.code}" and "{second.code}", for good. Add --yes.')
        link_children(database, first, second)
    print(f'They are now one child, "{first.shared_code or first.code}".')


@app.command()
def export(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    folder: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier export.")] = False,
    db: DbOption = None,
) -> None:
    """Write one child's whole record for their family, with name, birth date and notes."""
    from fextask.children.details import find_child
    from fextask.exports.family_export import export_record

    with open_database(context, db, write=True, unblinded=True, only_logs=True) as database:
        export_record(database, find_child(database, child), folder.expanduser(), overwrite)
    print(f"Wrote the record to {folder}.")


@app.command()
def handover(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    file: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The sealed file to write.")],
    db: DbOption = None,
) -> None:
    """Write one child's records for a colleague, who takes them in with `merge`.

    The file is sealed with a passphrase, which is asked for or taken from $FEXTASK_PASSPHRASE.
    """
    from fextask.children.details import find_child
    from fextask.store.merge.handover import write_handover
    from fextask.store.merge.handover_words import given_in_words

    with open_database(context, db, write=True, unblinded=True) as database:
        holdings = write_handover(database, find_child(database, child), file.expanduser(), new_passphrase())
    print(f"Wrote {file}. {IF_FORGOTTEN}", *given_in_words(holdings), sep="\n")
    print("Send the passphrase by another way than the file. Your colleague runs: fextask merge FILE")
    print("Do not erase your copy to tidy up, since an erasure spreads in merges. Archive it in the console.")
    if not holdings.studies:
        print("Or, once the child has arrived, run: fextask child remove ID")


@app.command()
def remove(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    yes: Annotated[bool, typer.Option("--yes", help="Confirm that your colleague has taken the child in.")] = False,
    db: DbOption = None,
) -> None:
    """Delete your copy of a child who has been handed over. Unlike an erasure, this reaches no other laptop."""
    from fextask.children.details import find_child
    from fextask.store.merge.handover import remove_own_copy

    with open_database(context, db, write=True) as database:
        found = find_child(database, child)
        if not yes:
            raise FextaskError(
                f'This deletes your copy of "{found.code}". If your colleague has taken them in, add --yes.'
            )
        remove_own_copy(database, found)
    print("Your copy is removed. Reports, exports and backups that were saved elsewhere are yours to delete.")


@app.command()
def erase(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    yes: Annotated[bool, typer.Option("--yes", help="Confirm. This cannot be undone.")] = False,
    db: DbOption = None,
) -> None:
    """Delete all that is stored on a child, from the database, its journal and its automatic backups."""
    from fextask.children.details import clean_id, find_child
    from fextask.store.merge.handover_words import ERASING_SPREADS
    from fextask.store.people import erasure
    from fextask.store.people.children import select_children
    from fextask.store.people.handovers import has_been_handed_over

    with open_database(context, db, write=True) as database:
        if erasure.scrub_is_owed(database) and not select_children(database, clean_id(child)):
            erasure.scrub(database)
            print("The earlier erasure is now finished.")
            return
        found = find_child(database, child)
        if has_been_handed_over(database, found.uuid):
            tell(
                ERASING_SPREADS if yes else f"{ERASING_SPREADS} To delete only your copy, run: fextask child remove ID"
            )
        if not yes:
            raise FextaskError(f'This deletes all that is stored on "{found.code}", for good. Add --yes to go ahead.')
        erasure.erase(database, found.uuid)
    print("Erased. Reports, exports and copies that were saved elsewhere are yours to delete.")
