"""Witches' Soup as flat tables. Turns and final scores come from replaying each game's stored actions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from fextask.store.database import Database, Row
from fextask.store.played.selection import Selection, stored_protocols, withheld_seats
from fextask.tasks.soup.data.queries import decision_frame, stored_games
from fextask.tasks.soup.data.records_seen import PlayedGame, records_seen
from fextask.tasks.soup.play.protocol.model import SoupProtocol
from fextask.tasks.soup.play.rules.turns import Action, Awaiting, Bluff, Colour, Deal, Game, replay, scores, winners
from fextask.tasks.task import Frames


class _TurnRow(NamedTuple):
    session: str
    game: int
    turn: int
    seat: int
    action: str
    rolled: Colour | None
    mushroom: Colour | None
    bluff: Bluff | None
    caller: int | None
    dropped: int
    hand_size: int
    tell: int
    partner: int | None
    gift: Colour | None


class _PlayerRow(NamedTuple):
    session: str
    game: int
    seat: int
    colour: Colour
    block: int
    character: str | None
    ended: str
    look: int | None
    tell: str | None
    # These are known only once the game is over.
    potion: int | None = None
    salt: int | None = None
    score: int | None = None
    won: int | None = None


def soup_frames(db: Database, selection: Selection, sessions: pd.DataFrame, every_column: bool) -> Frames:
    """The tables are narrow, so every column is always read."""
    turns: list[_TurnRow] = []
    players: list[_PlayerRow] = []
    by_session: dict[str, list[PlayedGame]] = defaultdict(list)
    stored = stored_games(db, selection)
    protocols = stored_protocols(db, {row["protocol_hash"] for row in stored})
    parsed = {digest: SoupProtocol.model_validate(settings) for digest, settings in protocols.items()}
    for row in stored:
        game, sitting = replayed(row), parsed[row["protocol_hash"]].ordered(row["seed"])[row["block"] - 1]
        by_session[row["session"]].append(PlayedGame(row["game"], row["block"], sitting, game))
        turns += _turn_rows(row, game)
        players += _player_rows(row, game)
    withheld = withheld_seats(db, selection, {each.session for each in players}) if players else set()
    turns = [each for each in turns if (each.session, each.seat) not in withheld]
    players = [each for each in players if (each.session, each.seat) not in withheld]

    child_in = sessions.set_index(["session", "seat"])["child"].to_dict()
    player_frame = pd.DataFrame(players, columns=list(_PlayerRow._fields))
    player_frame["child"] = [child_in.get((each.session, each.seat)) for each in players]

    decisions = decision_frame(db, selection)
    called = {(each.session, each.game, each.turn): int(each.caller is not None) for each in turns}
    keys = decisions[["session", "game", "turn"]].itertuples(index=False, name=None)
    decisions["called"] = pd.Series([called.get(key) for key in keys], dtype=float).where(decisions["rolled"].notna())
    characters = {(each.session, each.game, each.seat): each.character for each in players}
    about = decisions[["session", "game", "about_seat"]].itertuples(index=False, name=None)
    decisions["about_character"] = pd.Series([characters.get(key) for key in about], dtype=object)
    return {
        "soup_turns": pd.DataFrame(turns, columns=list(_TurnRow._fields)),
        "soup_players": player_frame,
        "soup_decisions": _with_context(decisions, by_session),
    }


def _with_context(decisions: pd.DataFrame, by_session: Mapping[str, list[PlayedGame]]) -> pd.DataFrame:
    """Adds what follows from the protocol and from the session's earlier turns."""
    sittings = {(session, each.number): each.sitting for session, games in by_session.items() for each in games}
    seen = {
        (session, each.game, each.turn): each for session, games in by_session.items() for each in records_seen(games)
    }
    keys = list(decisions[["session", "game", "turn"]].itertuples(index=False, name=None))
    own = [sittings.get(key[:2]) for key in keys]
    judged = [
        seen.get(key) if kind in ("judge", "open") else None for key, kind in zip(keys, decisions["kind"], strict=True)
    ]
    return decisions.assign(
        condition=pd.Series([(each and each.name) or None for each in own], dtype=object),
        for_partner=pd.Series([each and each.cook_for == "partner" for each in own], dtype=float),
        balanced=pd.Series([each and each.balanced_judgements > 0 for each in own], dtype=float),
        seen_throws=pd.Series([each and each.seen_throws for each in judged], dtype=float),
        seen_bluffs=pd.Series([each and each.seen_bluffs for each in judged], dtype=float),
    )


def replayed(row: Row) -> Game:
    stored = row["deal"]
    parts = {"owners": tuple(map(Colour, stored["owners"])), "hands": tuple(map(tuple, stored["hands"]))}
    return replay(Deal(**stored | parts), map(Action.from_plain, row["actions"]))


def _turn_rows(row: Row, game: Game) -> Iterator[_TurnRow]:
    under_way = game.awaiting in (Awaiting.THROW, Awaiting.CALL)
    finished = game.turns[:-1] if under_way else game.turns
    for number, turn in enumerate(finished, 1):
        yield _TurnRow(
            session=row["session"],
            game=row["game"],
            turn=number,
            seat=turn.seat,
            action="swap" if turn.partner else "throw",
            rolled=turn.rolled,
            mushroom=turn.mushroom,
            bluff=turn.bluff,
            caller=turn.caller,
            dropped=int(turn.dropped),
            hand_size=turn.hand_size,
            tell=int(number in row["tells"]),
            partner=turn.partner,
            gift=turn.gift,
        )


def _player_rows(row: Row, game: Game) -> Iterator[_PlayerRow]:
    for seat, colour, points in zip(game.seats, game.deal.owners, scores(game), strict=True):
        witch = row["witches"].get(str(seat), {})
        player = _PlayerRow(
            session=row["session"],
            game=row["game"],
            seat=seat,
            colour=colour,
            block=row["block"],
            character=witch.get("character"),
            look=witch.get("look"),
            tell=witch.get("tell"),
            ended=_how_it_ended(game),
        )
        if game.awaiting is Awaiting.NOTHING:
            player = player._replace(
                potion=int(seat == game.finisher),
                salt=int(colour is game.salt),
                score=points,
                won=int(seat in winners(game)),
            )
        yield player


def _how_it_ended(game: Game) -> str:
    if game.awaiting is not Awaiting.NOTHING:
        return "unfinished"
    if game.finisher:
        return "finished"
    return {"halt": "time_limit", "serve": "throws_made"}.get(game.actions[-1].kind, "turn_limit")
