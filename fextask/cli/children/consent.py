"""`fextask consent`."""

from typing import Annotated

import typer

from fextask.cli.common import DbOption, open_database, parse_day, tell
from fextask.play.records import Scope

app = typer.Typer()


@app.command()
def consent(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    grant: Annotated[
        list[str] | None, typer.Option(metavar="SCOPES", help="Any of tasks,bluffing,research,tablet.")
    ] = None,
    withdraw: Annotated[list[str] | None, typer.Option(metavar="SCOPES", help="Takes effect at once.")] = None,
    form_version: Annotated[
        str | None, typer.Option(help="On the signed form. Default: the last one printed, or 1.")
    ] = None,
    day: Annotated[
        str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="On the form. Default: today.")
    ] = None,
    db: DbOption = None,
) -> None:
    """Record or withdraw a child's consent, and show how it stands."""
    from fextask.children.consent import parse_scopes, record_consent, standing
    from fextask.children.details import find_child

    granted, withdrawn = parse_scopes(grant or ()), parse_scopes(withdraw or ())
    signed_on = parse_day(day, "--date")
    with open_database(context, db, write=True) as database:
        found = find_child(database, child)
        unchanged = record_consent(database, found, granted, withdrawn, signed_on, form_version or None)
        now = standing(database, found)
    if unchanged:
        tell(f"Already granted, and left as it stands: {', '.join(unchanged)}.")
        tell("For a newly signed form, give its --date or --form-version.")
    for scope in Scope:
        if entry := now.get(scope):
            state = "granted" if entry.granted else "withdrawn"
            print(f"{scope}: {state} on {entry.day} (form {entry.form_version})")
        else:
            print(f"{scope}: not given")
