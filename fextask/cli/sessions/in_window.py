"""Give a session in the window, and tell the adult what they need to know before and after."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import date
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer

from fextask.cli.common import database_path, open_database, show, tell
from fextask.play.records import Ending, Input, Rig, Status, Verdict
from fextask.stages.window.screen import Screen

if TYPE_CHECKING:
    from fextask.play.language import Language
    from fextask.play.ports import Stage
    from fextask.sessions.request import SessionRequest
    from fextask.store.database import Database


def give_session(context: typer.Context, db: str | None, request: "SessionRequest", screen: Screen) -> Ending:
    """For a visit, all of its sessions, until one is stopped. Returns how the last one ended."""
    from fextask.sessions.conducting import conduct
    from fextask.sessions.request import book_request
    from fextask.sessions.visiting import sessions_of
    from fextask.store.laptop import in_assessor_mode
    from fextask.store.running import about_to_run

    # The lock comes before the database is opened, so that a long import or merge already gives way to this session.
    with about_to_run(database_path(context, db)), open_database(context, db, write=True) as database:
        requests = sessions_of(database, replace(request, overrides=_typed_options(context)), date.today())
        if len(requests) > 1:
            import_module("fextask.sessions.past_results")  # now, and not while the child waits between two games
        played = []
        with closing(_SharedWindow(screen)) as window:
            for each in requests:
                booking, remarks = book_request(database, each)
                for remark in remarks:
                    tell(remark)
                ending = conduct(database, booking, window.opened)
                played.append(booking.session.uuid)
                if ending.status is not Status.COMPLETE:
                    break
        if not in_assessor_mode(database):
            for session in played:
                _show_scores(database, session)
        tell(f"Saved in {database.path}.")
    return ending


class _SharedWindow:
    """It stays open from one session of a visit to the next, so that the child never sees the desktop."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._stack = ExitStack()
        self._stage: Stage | None = None

    @contextmanager
    def opened(self, language: "Language") -> Iterator["Stage"]:
        from fextask.stages.window.stage import open_stage

        if self._stage is None:
            self._stage = self._stack.enter_context(open_stage(language, self._screen))
            _brief_the_adult(self._stage.rig, language)
        else:
            self._stage.wait(-math.inf)  # drops what was pressed meanwhile, and the stall of booking
        yield self._stage

    def close(self) -> None:
        self._stack.close()


def _show_scores(database: "Database", session: str) -> None:
    """The analysis is loaded only now, after the session, so that the window does not wait for it."""
    from fextask.reports.summary import after_session
    from fextask.results.loading import load_results
    from fextask.store.played.selection import Selection

    show(after_session(load_results(database, Selection(sessions=[session]))))


def _typed_options(context: typer.Context) -> list[str]:
    """The options that the user typed. These override a child's saved settings, and default values do not."""
    sources = {name.removesuffix("_"): context.get_parameter_source(name) for name in context.params}
    return [name for name, source in sources.items() if source and source.name == "COMMANDLINE"]


def offer_resume(ending: Ending) -> None:
    if ending.status is Status.STOPPED:
        tell("The session was stopped. To carry on, run the same command with --resume.")


def with_guests(children: list[str] | None, at_least: int) -> list[str | None]:
    """The named children, then a None for each guest who is needed to make up the number."""
    named: list[str | None] = list(children or ())
    return named + [None] * (at_least - len(named))


def _brief_the_adult(rig: Rig, language: "Language") -> None:
    from fextask.play.controls import HELP

    tell(HELP)
    for check in rig.checks:
        if check.status is Verdict.WARN:
            tell(f"Rig, {check.name}: {check.finding} {check.remedy}")
    if not language.voices(language.speech):
        tell(f"Lines without a recording in {language.name} appear at the top of the screen. Please read them out.")
    if language.machine_translated:
        tell(f"The {language.name} text is a machine translation. Check it before using it with children.")
    if language.untranslated:
        tell(f"{language.name} lacks these lines, shown in English: {', '.join(language.untranslated)}.")


Windowed = Annotated[bool, typer.Option("--windowed", help="Use a window, not the full screen.")]
ScreenNumber = Annotated[int, typer.Option("--screen", min=0, metavar="N", help="0 is the main screen, 1 the second.")]
Resume = Annotated[
    bool, typer.Option("--resume", help="Carry on with the latest unfinished session, as it was set up.")
]
LanguageOption = Annotated[str, typer.Option("--language", metavar="CODE", help="en, es, de, or one that you added.")]
InputOption = Annotated[Input, typer.Option("--input", help="Say touch on a touch screen. keyboard shows the keys.")]
ReducedMotion = Annotated[bool, typer.Option("--reduced-motion", help="Nothing slides, hops or grows.")]
