"""`fextask consent`."""

from typing import Annotated

import typer

from fextask.cli.common import ClassOption, DbOption, named_children, open_database, parse_day, tell
from fextask.errors import FextaskError
from fextask.play.records import Scope

app = typer.Typer()


@app.command()
def consent(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID...")] = None,
    class_name: ClassOption = None,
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
    """Record or withdraw a child's consent, and show how it stands. It can be granted for several children at once."""
    from fextask.children.consent import parse_scopes, record_consent, standing
    from fextask.children.signed_forms import SignedForm, record_forms

    granted, withdrawn = parse_scopes(grant or ()), parse_scopes(withdraw or ())
    signed_on, version = parse_day(day, "--date"), form_version or None
    several = class_name is not None or len(ids or ()) > 1
    if several and withdrawn:
        raise FextaskError("Withdraw consent for one child at a time: fextask consent ID --withdraw SCOPES")
    with open_database(context, db, write=True) as database:
        children = named_children(database, ids or [], class_name)
        if several:
            recorded = record_forms(database, [SignedForm(child, granted, signed_on) for child in children], version)
            unchanged = [child.code for child in children if granted and child not in recorded]
        else:
            unchanged = [*record_consent(database, children[0], granted, withdrawn, signed_on, version)]
        now = {child.code: standing(database, child) for child in children}
    if unchanged:
        tell(f"Already granted, and left as it stands: {', '.join(unchanged)}.")
        tell("For a newly signed form, give its --date or --form-version.")
    for code, stands in now.items():
        whose = f"{code} " if several else ""
        for scope in Scope:
            if entry := stands.get(scope):
                state = "granted" if entry.granted else "withdrawn"
                print(f"{whose}{scope}: {state} on {entry.day} (form {entry.form_version})")
            else:
                print(f"{whose}{scope}: not given")
