"""The options that choose sessions and how to score them."""

from typing import TYPE_CHECKING, Annotated

import typer

from fextask.cli.common import parse_day

if TYPE_CHECKING:
    from fextask.store.database import Database
    from fextask.store.played.selection import Selection

ChildFilter = Annotated[
    list[str] | None, typer.Option("--child", metavar="ID", help="Only this child; may be repeated.")
]
ProtocolFilter = Annotated[list[str] | None, typer.Option("--protocol", metavar="NAME", help="Only this protocol.")]
Since = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Only sessions from this day on.")]
Until = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Only sessions up to and including this day.")]
CalibrationOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Saved weights, or a file. Default: the study's, or provisional-1.")
]
TrimmingOption = Annotated[
    str | None,
    typer.Option(metavar="RULE", help="See docs/reference/measures.md. Default: the study's, or anticipations."),
]
StudyFilter = Annotated[
    str | None, typer.Option("--study", metavar="NAME", help="Only this study, scored as its plan says.")
]


def selection(
    database: "Database",
    children: list[str] | None,
    protocols: list[str] | None,
    since: str | None,
    until: str | None,
    study: str | None,
) -> "Selection":
    from fextask.sessions.selecting import Filters, select

    first, last = parse_day(since, "--since"), parse_day(until, "--until")
    return select(database, Filters(children or (), protocols or (), first, last, study))
