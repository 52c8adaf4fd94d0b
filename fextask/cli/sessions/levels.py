"""`fextask level` and `fextask series`."""

from datetime import date
from typing import Annotated

import typer

from fextask.cli.common import DbOption, open_database

app = typer.Typer()
ChildArgument = Annotated[str, typer.Argument(metavar="ID")]
ProtocolOption = Annotated[str, typer.Option(help="A shipped name, or the path of a file.")]


@app.command()
def level(
    context: typer.Context,
    child: ChildArgument,
    level: Annotated[int | None, typer.Argument(help="Leave it out to see the present one.")] = None,
    protocol: ProtocolOption = "witch-coach",
    db: DbOption = None,
) -> None:
    """Show or set the level at which a child's next training starts."""
    from fextask.children.details import find_child
    from fextask.sessions.levels import levels_in, next_level, set_level
    from fextask.tasks.protocols import load_protocol

    loaded = load_protocol(protocol)
    with open_database(context, db, write=level is not None, unblinded=True) as database:
        found = find_child(database, child)
        if level is not None:
            set_level(database, found, loaded, level)
        now = next_level(database, found, loaded)
    levels = levels_in(loaded)
    print(f"The next {loaded.name} starts at level {now} of {len(levels)}: {levels[now - 1]}.")


@app.command()
def series(
    context: typer.Context,
    child: ChildArgument,
    new: Annotated[
        bool, typer.Option("--new", help="Start a new series, in the form that fits the child now.")
    ] = False,
    form: Annotated[str | None, typer.Option(metavar="NAME", help="Start a new series in this form.")] = None,
    protocol: ProtocolOption = "witch-probe",
    db: DbOption = None,
) -> None:
    """Show the form of a child's probe, or start a new series in another."""
    from fextask.children.details import find_child
    from fextask.sessions.probe_forms import next_form, start_series
    from fextask.tasks.protocols import load_protocol

    loaded = load_protocol(protocol)
    starting = new or form is not None
    with open_database(context, db, write=starting, unblinded=True) as database:
        found = find_child(database, child)
        if starting:
            print(start_series(database, found, loaded, form))
        else:
            choice = next_form(database, found, loaded, date.today())
            print(f'The next {loaded.name} is in the form "{choice.form.name}", {choice.reason}.')
