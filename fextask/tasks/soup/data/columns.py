"""The exported columns of Witches' Soup."""

from fextask.tasks.columns import CHILD, SEAT, SESSION, Column, ExportedTable
from fextask.tasks.soup.data.frames import soup_frames
from fextask.tasks.task import Tables

_GAME = Column("game", "integer", "The game, from 1, counted through the session.")
_TURN = Column("turn", "integer", "The turn, from 1 in each game.")
_ROLLED = Column("rolled", "text", "The die: red, yellow, green or blue.")
_BLUFF = Column("bluff", "text", "none, voluntary, or forced (the thrower held none of the rolled colour).")
_HAND_SIZE = Column("hand_size", "integer", "How many mushrooms the thrower held before the turn.")
_TURNS = (
    SESSION,
    _GAME,
    _TURN,
    SEAT,
    Column("action", "text", "throw or swap."),
    _ROLLED,
    Column("mushroom", "text", "The colour thrown, or offered in a swap."),
    _BLUFF,
    Column("caller", "integer", "The seat whose call counted."),
    Column("dropped", "yes/no", "The mushroom went into the cauldron."),
    _HAND_SIZE,
    Column("tell", "yes/no", "A computer witch showed her tell."),
    Column("partner", "integer", "The other seat in a swap."),
    Column("gift", "text", "The colour given as a penalty, or back in a swap."),
)
_PLAYERS = (
    SESSION,
    _GAME,
    SEAT,
    CHILD,
    Column("colour", "text", "The seat's secret colour."),
    Column("potion", "yes/no", "The magic potion went into this seat's cauldron."),
    Column("salt", "yes/no", "The salt went into this seat's cauldron."),
    Column("score", "integer", "Points. Empty, like potion, salt and won, in an unfinished game."),
    Column("won", "yes/no", "Most points, alone or tied."),
    Column("block", "integer", "The sitting, from 1, in the order played."),
    Column("character", "text", "A computer witch's character. Empty for a person."),
    Column("ended", "text", "finished, turn_limit, time_limit, throws_made (the arranged ones) or unfinished."),
    Column("look", "integer", "A computer witch's face, 1 to 5."),
    Column("tell", "text", "Her tell: hesitation, glance or none."),
)
_DECISIONS = (
    CHILD,
    SESSION,
    Column("decision", "integer", "The question, from 1, counted through the session."),
    SEAT,
    _GAME,
    _TURN,
    Column(
        "kind",
        "text",
        "throw, judge, open (a race to call), sure, belief, prediction, give, trust, guess, salt, start, partner, "
        "offer, rest or check_*.",
    ),
    Column(
        "choice",
        "text",
        "A colour, a seat, call, believe, silent (open only), roll, swap or go. For trust, 1 (thumb down) to 3. "
        "For sure, 1 (guessing) to 3.",
    ),
    Column("rt_ms", "number", "From the onset of the question's still screen."),
    Column("input", "text", "mouse, touch, keyboard or adult."),
    Column("after_break", "yes/no", "The question followed a spoken prompt, pause or resume, so its RT is not scored."),
    Column("spoiled", "yes/no", "Marked as spoiled by the adult, and not scored."),
    Column("about_seat", "integer", "Whose throw was judged, or else whom the question was about."),
    _ROLLED,
    Column("own_cauldron", "yes/no", "The die showed this player's own colour."),
    _HAND_SIZE,
    Column("free", "yes/no", "On a throw: the player held the rolled colour and another."),
    _BLUFF,
    Column("called", "yes/no", "Someone called this throw."),
    Column("tell", "yes/no", "The witch showed her tell. Empty if the thrower has none."),
    Column("tell_validity", "number", "The share of her bluffs with a tell, and of her honest throws without."),
    Column("thrower_bluff_rate", "number", "How often the protocol has that witch bluff by choice."),
    Column("table_doubt", "number", "On a throw: the witches' mean rate of calling."),
    Column("attempt", "integer", "On a check of understanding: the try, from 1."),
    Column("correct", "yes/no", "A guess, check or prediction was right. For sure, the judgement was."),
    Column("about_character", "text", "The character of the witch in about_seat."),
    Column("condition", "text", "The name of the protocol's block."),
    Column("for_partner", "yes/no", "The child was cooking for the partner, whose cauldron then counts as their own."),
    Column("balanced", "yes/no", "The witches' throws were arranged, by balanced_judgements."),
    Column(
        "seen_throws", "integer", "On a judgement: the thrower's earlier mushrooms that were shown, watched or called."
    ),
    Column("seen_bluffs", "integer", "How many of those were bluffs."),
)


TABLES = Tables(
    exported=[
        ExportedTable("soup_turns", "st", _TURNS),
        ExportedTable("soup_players", "sp", _PLAYERS),
        ExportedTable("soup_decisions", "sd", _DECISIONS),
    ],
    answers="soup_decisions",
    rt_column="rt_ms",
    listed={
        "game": "Game",
        "turn": "Turn",
        "kind": "Question",
        "rolled": "Die",
        "choice": "Choice",
        "bluff": "Bluff",
        "rt_ms": "Time (ms)",
    },
    read=soup_frames,
)
