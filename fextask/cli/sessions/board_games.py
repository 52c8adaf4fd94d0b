"""`fextask play`: the board games, for several people at one screen."""

from enum import StrEnum
from typing import Annotated

import typer

from fextask.cli.common import DbOption, SeedOption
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
from fextask.play.records import Accommodations, Input, Settings
from fextask.stages.window.screen import Screen

app = typer.Typer(help="The board games for 2 to 4, around one screen.", no_args_is_help=True)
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


@app.command("witch")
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
    screen: ScreenNumber = 0,
    resume: Resume = False,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    reduced_motion: ReducedMotion = False,
    db: DbOption = None,
) -> None:
    """Play Clumsy Witch."""
    from fextask.sessions.request import SessionRequest
    from fextask.tasks.games import board_game

    who = with_guests(child, players or 2)
    protocol = board_game(
        "witch",
        players=players or len(who),
        way=way.value,
        figures=["witch", "fex"] if figures is Figures.BOTH else [figures.value],
        dice=_names(dice),
        beat_that=beat_that,
        teach=teach,
    )
    settings = Settings(language, input_, accommodations=Accommodations(reduced_motion=reduced_motion))
    request = SessionRequest(protocol, who, settings, seed=seed, resume=resume)
    offer_resume(give_session(context, db, request, Screen(windowed, screen)))


@app.command("soup")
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
    screen: ScreenNumber = 0,
    resume: Resume = False,
    language: LanguageOption = "en",
    input_: InputOption = Input.MOUSE,
    reduced_motion: ReducedMotion = False,
    db: DbOption = None,
) -> None:
    """Play Witches' Soup. Unless --witches says otherwise, computer witches fill the table to four."""
    from fextask.sessions.request import SessionRequest
    from fextask.tasks.games import board_game

    who = with_guests(child, players or (0 if child else 2))
    protocol = board_game(
        "soup",
        players=players or len(who),
        witches=None if witches is None else [name for name in _names(witches) if name != "none"],
        games=games,
        swap_rule=swap_rule,
        teach=teach,
    )
    settings = Settings(language, input_, accommodations=Accommodations(reduced_motion=reduced_motion))
    request = SessionRequest(protocol, who, settings, seed=seed, resume=resume)
    offer_resume(give_session(context, db, request, Screen(windowed, screen)))


def _names(typed: str) -> list[str]:
    return typed.lower().replace(",", " ").split()
