"""`fextask rig`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from fextask.cli.common import DbOption, database_path, open_database, show
from fextask.cli.sessions.in_window import ScreenNumber, Windowed
from fextask.errors import DisplayError, FextaskError, StoreError
from fextask.play.records import Check, Verdict
from fextask.stages.window.screen import Screen

app = typer.Typer()


@app.command()
def rig(
    context: typer.Context,
    wait: Annotated[int, typer.Option(min=0, max=600, help="Seconds to wait for each answer.")] = 10,
    windowed: Windowed = False,
    screen: ScreenNumber = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the checks as one line of JSON.")] = False,
    db: DbOption = None,
) -> None:
    """Check this machine's screen, input, sound and database folder. Exits non-zero if a check fails."""
    from fextask.files.languages import load_language
    from fextask.reports.terminal import plain_table
    from fextask.stages.window.checks import QUESTION, overall
    from fextask.stages.window.rig import long_checks
    from fextask.stages.window.stage import open_stage
    from fextask.store import place

    language = load_language("en")
    try:
        with open_stage(language, Screen(windowed, screen)) as stage:
            checks = long_checks(stage, language, 1000 * wait, stage.post_space)
    except DisplayError as error:
        checks = [Check("screen", Verdict.FAIL, str(error))]
    try:
        open_database(context, db, write=True).close()
        checks.append(place.folder_check(database_path(context, db)))
    except StoreError as error:
        checks.append(Check(place.NAME, Verdict.FAIL, str(error)))
    table = plain_table("Check", "Status", "Finding", "Remedy")
    for check in checks:
        table.add_row(check.name, check.status, check.finding, check.remedy)
    if as_json:
        print(json.dumps([asdict(check) for check in (*checks, overall(checks))]))
    else:
        limit = "These checks see only software. A photodiode measures the screen's lag: see docs/reference/timing.md."
        show([table, limit, f"{QUESTION} {overall(checks).finding}"])
    if failed := [check for check in checks if check.status is Verdict.FAIL]:
        raise FextaskError("\n".join(f"Failed: {check.name}. {check.finding}" for check in failed))
