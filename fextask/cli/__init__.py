"""The command line. Commands import what they need when they run, so that `--help` is quick and needs no display."""

import gc
import io
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from fextask import __version__
from fextask.cli import console
from fextask.cli.children import consent, covariates, details, outcomes
from fextask.cli.common import DbOption
from fextask.cli.data import backups, export, merge
from fextask.cli.passwords import Invocation, without_passwords
from fextask.cli.results import analysis, norms, report
from fextask.cli.sessions import board_games, courses, levels, protocols, rig, run, tickets
from fextask.cli.studies import progress, setup
from fextask.errors import RESULT_FILE_VARIABLE, FextaskError

app = typer.Typer(
    help="Train and assess children's executive functions through two board games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(console.app)
app.add_typer(run.app)
app.add_typer(levels.app)
app.add_typer(consent.app)
app.add_typer(report.app)
app.add_typer(analysis.app)
app.add_typer(export.app)
app.add_typer(backups.app)
app.add_typer(merge.app)
app.add_typer(rig.app)
app.add_typer(board_games.app, name="play")
app.add_typer(details.app, name="child")
app.add_typer(outcomes.app, name="outcome")
app.add_typer(covariates.app, name="covariate")
app.add_typer(norms.app, name="norms")
app.add_typer(protocols.app, name="protocol")
app.add_typer(courses.app, name="course")
app.add_typer(tickets.app, name="ticket")
setup.app.add_typer(progress.app)
app.add_typer(setup.app, name="study")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"fextask {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    db: DbOption = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    context.ensure_object(Invocation).db = db


def main() -> None:
    gc.set_threshold(50_000)  # at the default of 700, a tenth of start-up goes on searching new modules for garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name must not crash a console that lacks its letters
            stream.reconfigure(errors="replace")
    try:
        arguments, invocation = without_passwords(sys.argv[1:])
        app(arguments, prog_name="fextask", obj=invocation)
    except FextaskError as error:
        if result_file := os.environ.get(RESULT_FILE_VARIABLE):
            with suppress(OSError):  # the console may have closed, and taken its folder away
                Path(result_file).write_text(json.dumps({"refusal": error.problem}), encoding="utf-8")
        print(error, file=sys.stderr)
        sys.exit(1)
