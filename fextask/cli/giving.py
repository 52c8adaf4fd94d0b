"""Give a session in the window, and tell the adult what they need to know before and after."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

import typer

from fextask.cli.common import open_database, show, tell
from fextask.display.markers import NO_PORTS, MarkerPorts
from fextask.records import Rig, Settings, Status, Verdict

if TYPE_CHECKING:
    from fextask.assets.language import Language
    from fextask.protocol.load import Protocol
    from fextask.session.ports import Stage


def give(
    context: typer.Context,
    db: str | None,
    protocol: "Protocol | None",
    who: list[str | None],
    settings: Settings,
    seed: int | None,
    windowed: bool,
    resume: bool = False,
    ports: MarkerPorts = NO_PORTS,
    visit: str | None = None,
    study: str | None = None,
) -> None:
    """With a visit, the study chooses the protocol unless one is given."""
    from fextask.casework.children import find_child
    from fextask.casework.sessions import book, book_resume, conduct
    from fextask.casework.study.placing import place_by_visit, settings_for
    from fextask.display.stage import open_stage
    from fextask.store.laptop import in_assessor_mode
    from fextask.store.studies import study_names

    @contextmanager
    def opened(language: "Language") -> Iterator["Stage"]:
        with open_stage(language, windowed, ports) as stage:
            _brief(stage.rig, language)
            yield stage

    with open_database(context, db, write=True) as database:
        players = [None if code is None else find_child(database, code) for code in who]
        placement = place_by_visit(database, players[0], visit, study, date.today()) if visit and players[0] else None
        if protocol is None:
            assert placement is not None
            protocol = placement.protocol()
        saved = [(child.code, found) for child in players if child and (found := settings_for(database, child))]
        if saved and context.command.name == "run" and not resume:
            code, usual = saved[0]
            tell(f'Using the language, input and accommodations saved for "{code}", apart from any that you gave.')
            settings = _typed_over(context, settings, usual)
        booking = (
            book_resume(database, protocol.name, players, placement)
            if resume
            else book(database, protocol, players, settings, seed, visit=placement)
        )
        if resume and (booking.protocol != protocol or seed not in (None, booking.session.seed)):
            tell("This session carries on with the protocol and the seed that it began with.")
        for seat in booking.session.seats:
            if seat.study:
                what = f'the visit "{seat.visit}" of' if seat.visit else "a deviation, as no visit is due for it, in"
                tell(f'This session counts as {what} the study "{study_names(database)[seat.study]}".')
        ending = conduct(database, booking, opened)

        from fextask.casework.results import load_results
        from fextask.reports.summary import after_session
        from fextask.store.tables import Selection

        if not in_assessor_mode(database):
            show(after_session(load_results(database, Selection(sessions=[booking.session.uuid]))))
        tell(f"Saved in {database.path}.")
        if ending.status is Status.STOPPED and context.command.name != "demo":
            tell("The session was stopped. To carry on, run the same command with --resume.")


def _brief(rig: Rig, language: "Language") -> None:
    from fextask.session.controls import HELP

    tell(HELP)
    for check in rig.checks:
        if check.status is Verdict.WARN:
            tell(f"Rig, {check.name}: {check.finding} {check.remedy}")
    if not language.voiced:
        tell(f"Lines without a recording in {language.name} appear at the top of the screen. Please read them out.")
    if language.machine_translated:
        tell(f"The {language.name} text is a machine translation. Check it before using it with children.")
    if language.untranslated:
        tell(f"{language.name} lacks these lines, shown in English: {', '.join(language.untranslated)}.")


def _typed_over(context: typer.Context, given: Settings, saved: Settings) -> Settings:
    """The saved settings, with only those options that were really typed put in their place."""

    def typed(option: str) -> bool:
        source = context.get_parameter_source(option)
        return source is not None and source.name == "COMMANDLINE"

    aids = {name: value for name, value in vars(given.accommodations).items() if typed(name)}
    return replace(
        given,
        language=given.language if typed("language") else saved.language,
        input=given.input if typed("input_") else saved.input,
        accommodations=replace(saved.accommodations, **aids),
    )
