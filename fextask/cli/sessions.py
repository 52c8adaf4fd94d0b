"""The commands that open a window: `demo`, `run` and `play`."""

from enum import StrEnum
from typing import Annotated

import typer

from fextask.cli.common import DbOption, SeedOption, StudyOption
from fextask.cli.giving import give
from fextask.display.markers import MarkerPorts
from fextask.errors import FextaskError, near_match
from fextask.records import Accommodations, Input, Settings

app = typer.Typer()
play = typer.Typer(help="The board games for 2 to 4, around one screen.", no_args_is_help=True)

Windowed = Annotated[bool, typer.Option("--windowed", help="Use a window, not the full screen.")]
Resume = Annotated[
    bool, typer.Option("--resume", help="Carry on with the latest unfinished session, as it was set up.")
]
LanguageOption = Annotated[str, typer.Option("--language", metavar="CODE", help="en, es, de, or one that you added.")]
InputOption = Annotated[Input, typer.Option("--input", help="Say touch on a touch screen. keyboard shows the keys.")]
ReducedMotion = Annotated[bool, typer.Option("--reduced-motion", help="Nothing slides, hops or grows.")]
ChildrenOption = Annotated[
    list[str] | None,
    typer.Option("--child", metavar="ID", help="A registered child; repeat it for each. Others are guests."),
]


class Way(StrEnum):
    TURNS = "turns"
    QUICK = "quick"


class Figures(StrEnum):
    WITCH = "witch"
    FEX = "fex"
    BOTH = "both"


@app.command()
def demo(
    context: typer.Context,
    seed: SeedOption = None,
    windowed: Annotated[bool, typer.Option("--windowed/--full-screen")] = True,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    reduced_motion: ReducedMotion = False,
    db: DbOption = None,
) -> None:
    """Play two minutes of Clumsy Witch as a guest, then see the results."""
    from fextask.protocol.load import load_protocol

    settings = Settings(language, input_, accommodations=Accommodations(reduced_motion=reduced_motion))
    give(context, db, load_protocol("witch-demo"), [None], settings, seed, windowed)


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
        str | None, typer.Option(metavar="NAME", help="A study's visit, or next. It chooses the protocol.")
    ] = None,
    study: StudyOption = None,
    seed: SeedOption = None,
    windowed: Windowed = False,
    resume: Resume = False,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    operator: Annotated[str, typer.Option(help="Who gives the session. It is exported.")] = "",
    reduced_motion: ReducedMotion = False,
    large_targets: Annotated[bool, typer.Option("--large-targets", help="Larger cauldrons and tiles.")] = False,
    repeat_filter_ms: Annotated[int, typer.Option(min=0, max=5000, help="Ignore a tap this soon after an answer.")] = 0,
    confirm: Annotated[bool, typer.Option("--confirm", help="Select an answer, then confirm it.")] = False,
    deadline_factor: Annotated[float, typer.Option(min=1, max=20, help="Multiply every deadline.")] = 1.0,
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
    """Run one session."""
    from fextask.casework.children import MAX_NAME, clean_text
    from fextask.protocol.load import load_protocol

    if not (protocol or visit):
        raise FextaskError("Name a protocol, such as witch-assess, or a study's visit with --visit next.")
    if (visit and (guest or len(child or ()) != 1)) or (study and not visit):
        raise FextaskError("A study's visit needs one --child ID, and --visit with its name or next.")
    loaded = load_protocol(protocol) if protocol else None
    players = loaded.players if loaded else 1
    if not (child or guest) or (guest and len(child or ()) >= players):
        raise FextaskError("Say who plays: either --child ID or --guest.")
    if not deadline_factor >= 1:  # NaN passes a range check
        raise FextaskError("--deadline-factor must be a number from 1 to 20.")
    aids = Accommodations(large_targets, repeat_filter_ms, confirm, deadline_factor, adult_entry, reduced_motion)
    settings = Settings(language, input_, clean_text(operator, "operator", MAX_NAME), aids, patch)
    who = _seated(child, players if guest else 0)
    give(context, db, loaded, who, settings, seed, windowed, resume, MarkerPorts(lsl, serial, baud), visit, study)


@play.command("witch")
def play_witch(
    context: typer.Context,
    players: Annotated[
        int | None, typer.Option(min=2, max=4, help="Default: 2, or the number of children named.")
    ] = None,
    child: ChildrenOption = None,
    way: Annotated[Way, typer.Option(help="Take turns, or all race at once.")] = Way.TURNS,
    figures: Annotated[Figures, typer.Option(help="both brings the orange die with it.")] = Figures.WITCH,
    dice: Annotated[str, typer.Option(help="Any of green and blue, with commas. Purple is always in.")] = "purple",
    beat_that: Annotated[bool, typer.Option("--beat-that", help="Place the figures after covering the dice.")] = False,
    teach: Annotated[bool, typer.Option(help="Show the rules first.")] = True,
    seed: SeedOption = None,
    windowed: Windowed = False,
    resume: Resume = False,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    reduced_motion: ReducedMotion = False,
    db: DbOption = None,
) -> None:
    """Play Clumsy Witch."""
    from fextask.games.witch.rules import Figure
    from fextask.protocol.witch.model import Dice
    from fextask.protocol.witch.table import table_protocol

    names = dice.lower().replace(",", " ").split()
    for name in names:
        if name not in Dice.model_fields:
            raise FextaskError(f'--dice: unknown die "{name}". {near_match(name, Dice.model_fields)}')
    if "orange" in names and figures is not Figures.BOTH:
        raise FextaskError("The orange die says which of two figures moves. Add --figures both, or leave it out.")
    seated = _seated(child, players or 2)
    on_board = list(Figure) if figures is Figures.BOTH else [Figure(figures)]
    protocol = table_protocol(players or len(seated), way.value, on_board, names, beat_that, teach)
    settings = Settings(language, input_, accommodations=Accommodations(reduced_motion=reduced_motion))
    give(context, db, protocol, seated, settings, seed, windowed, resume)


@play.command("soup")
def play_soup(
    context: typer.Context,
    players: Annotated[
        int | None, typer.Option(min=1, max=4, help="People. Default: 2, or the children named.")
    ] = None,
    child: ChildrenOption = None,
    witches: Annotated[
        str | None,
        typer.Option(help="Computer witches, with commas: honest, sly, trusting, suspicious, reasoning; or none."),
    ] = None,
    swap_rule: Annotated[bool, typer.Option("--swap-rule", help="A player may swap instead of rolling.")] = False,
    games: Annotated[int, typer.Option(min=1, max=20)] = 1,
    teach: Annotated[bool, typer.Option(help="Show the rules first.")] = True,
    seed: SeedOption = None,
    windowed: Windowed = False,
    resume: Resume = False,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    reduced_motion: ReducedMotion = False,
    db: DbOption = None,
) -> None:
    """Play Witches' Soup. Unless --witches says otherwise, computer witches fill the table to four."""
    from fextask.protocol.soup.play import play_protocol

    seated = _seated(child, players or (0 if child else 2))
    names = None if witches is None else [name for name in witches.lower().replace(",", " ").split() if name != "none"]
    protocol = play_protocol(players or len(seated), names, games, swap_rule, teach)
    settings = Settings(language, input_, accommodations=Accommodations(reduced_motion=reduced_motion))
    give(context, db, protocol, seated, settings, seed, windowed, resume)


def _seated(children: list[str] | None, at_least: int) -> list[str | None]:
    """The named children, then guests."""
    return [*(children or ()), *[None] * (at_least - len(children or ()))]
