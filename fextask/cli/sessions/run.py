"""`fextask demo` and `fextask run`."""

from typing import Annotated

import typer

from fextask.cli.common import DbOption, SeedOption, StudyOption, open_database
from fextask.cli.sessions.in_window import (
    InputOption,
    LanguageOption,
    ReducedMotion,
    Resume,
    ScreenNumber,
    Windowed,
    give_session,
    offer_resume,
    with_guests,
)
from fextask.errors import FextaskError
from fextask.play.records import LARGEST_DEADLINE_FACTOR, LONGEST_REPEAT_FILTER_MS, Accommodations, Input, Settings
from fextask.stages.window.markers import MarkerPorts
from fextask.stages.window.screen import Screen

app = typer.Typer()


@app.command()
def demo(
    context: typer.Context,
    seed: SeedOption = None,
    windowed: Annotated[bool, typer.Option("--windowed/--full-screen")] = True,
    screen: ScreenNumber = 0,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    reduced_motion: ReducedMotion = False,
    db: DbOption = None,
) -> None:
    """Play two minutes of Clumsy Witch as a guest, then see the results."""
    from fextask.sessions.request import SessionRequest
    from fextask.tasks.protocols import load_protocol

    settings = Settings(language, input_, accommodations=Accommodations(reduced_motion=reduced_motion))
    request = SessionRequest(load_protocol("witch-demo"), [None], settings, seed=seed)
    give_session(context, db, request, Screen(windowed, screen))


@app.command()
def run(
    context: typer.Context,
    protocol: Annotated[
        str | None, typer.Argument(metavar="[PROTOCOL]", help="A shipped name, or the path of a file.")
    ] = None,
    child: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="The child who plays; twice for a protocol for two.")
    ] = None,
    guest: Annotated[bool, typer.Option("--guest", help="Play without a child's record.")] = False,
    visit: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A visit of the child's course or study, or next. Plays all of it."),
    ] = None,
    study: StudyOption = None,
    seed: SeedOption = None,
    windowed: Windowed = False,
    screen: ScreenNumber = 0,
    resume: Resume = False,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    operator: Annotated[str, typer.Option(help="Who gives the session. It is exported.")] = "",
    reduced_motion: ReducedMotion = False,
    large_targets: Annotated[bool, typer.Option("--large-targets", help="Larger cauldrons and tiles.")] = False,
    repeat_filter_ms: Annotated[
        int, typer.Option(help=f"Ignore a tap this soon after an answer: up to {LONGEST_REPEAT_FILTER_MS}.")
    ] = 0,
    confirm: Annotated[bool, typer.Option("--confirm", help="Select an answer, then confirm it.")] = False,
    deadline_factor: Annotated[
        float, typer.Option(help=f"Multiply every deadline, by 1 to {LARGEST_DEADLINE_FACTOR}.")
    ] = 1.0,
    adult_entry: Annotated[
        bool, typer.Option("--adult-entry", help="The adult enters answers: no RT, no deadline.")
    ] = False,
    patch: Annotated[
        bool, typer.Option("--patch", help="Show the photodiode patch, whatever the protocol says.")
    ] = False,
    lsl: Annotated[bool, typer.Option("--lsl", help="Send event markers over LSL, which uses the network.")] = False,
    serial: Annotated[str | None, typer.Option(metavar="PORT", help="Send event markers to this serial port.")] = None,
    baud: Annotated[int, typer.Option(min=50, help="The serial port's speed.")] = 115_200,
    db: DbOption = None,
) -> None:
    """Run one session, or the sessions of a visit."""
    from fextask.children.details import MAX_NAME, clean_text
    from fextask.sessions.request import SessionRequest
    from fextask.sessions.resuming import stored_protocol
    from fextask.tasks.protocols import load_protocol

    children = child or []
    if not (protocol or visit):
        raise FextaskError("Name a protocol, such as witch-assess, or a visit with --visit next.")
    if (visit and (guest or len(children) != 1)) or (study and not visit):
        raise FextaskError("A visit needs one --child ID, and --visit with its name or next.")
    try:
        loaded = load_protocol(protocol) if protocol else None
    except FextaskError as error:
        if not (protocol and resume):
            raise
        with open_database(context, db, write=False) as database:
            loaded = stored_protocol(database, protocol, children)
        if loaded is None:
            raise FextaskError(f"{error}\nNor is an unfinished session stored under that protocol's name.") from error
    players = loaded.players if loaded else 1
    if not (children or guest) or (guest and len(children) >= players):
        raise FextaskError("Say who plays: either --child ID or --guest.")
    aids = Accommodations(large_targets, repeat_filter_ms, confirm, deadline_factor, adult_entry, reduced_motion)
    request = SessionRequest(
        protocol=loaded,
        who=with_guests(children, players if guest else 0),
        settings=Settings(language, input_, clean_text(operator, "operator", MAX_NAME), aids, patch),
        seed=seed,
        resume=resume,
        visit=visit,
        study=study,
    )
    offer_resume(give_session(context, db, request, Screen(windowed, screen, MarkerPorts(lsl, serial, baud))))
