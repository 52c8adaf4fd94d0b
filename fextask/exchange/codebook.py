"""Every exported column, defined once. Columns may be added, but never renamed or removed."""

from dataclasses import dataclass
from typing import Literal

from fextask.casework.study.deviations import KINDS
from fextask.scoring.measures import MEASURES

Kind = Literal["text", "integer", "number", "yes/no"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str


_CHILD = Column("child", "text", "The typed ID. Empty for a guest or computer.")
_SESSION = Column("session", "text", "The session's UUID.")
_SEAT = Column("seat", "integer", "The player's seat, from 1.")

SESSIONS = (
    _CHILD,
    _SESSION,
    Column("protocol", "text", "The protocol's name."),
    Column("protocol_hash", "text", "SHA-256 of the protocol's resolved settings."),
    Column("started", "text", "Local time of the start, ISO 8601 with offset."),
    Column(
        "age_months",
        "integer",
        "Completed months of age at the start. Up to a month low if it came from a study's age at enrolment.",
    ),
    Column("status", "text", "complete, stopped or interrupted (running, crashed or killed)."),
    Column(
        "stop_reason",
        "text",
        "Who stopped it (adult, child, rest, no_assent, consent_withdrawn), "
        "or why it ended early (practice_not_passed, stop_rule).",
    ),
    Column("active_minutes", "number", "Time in the session, without the adult's pauses."),
    Column("seed", "integer", "The seed of the plan."),
    Column("version", "text", "The version of fextask that started it."),
    Column("simulated", "yes/no", "Played by a simulated child."),
    Column("device", "text", "The computer's name; several are joined by +."),
    Column("input", "text", "How answers were given: mouse, touch, keyboard or adult; several are joined by +."),
    Column("language", "text", "The language's code."),
    Column("operator", "text", "Who gave the session, as typed."),
    Column("study", "text", "The study, if the session belongs to one."),
    Column("site", "text", "The study site."),
    Column("group", "text", "The study arm."),
    Column("visit", "text", "The study visit. Empty for a session that the plan did not call for."),
    Column("excluded_reason", "text", "Why the session is excluded, if it is: as typed, or by a study's rule."),
    _SEAT,
    Column("game", "text", "witch or soup."),
    Column("purpose", "text", "assessment, training, research, play or demo."),
    Column("accommodations", "text", "The accommodations in force, separated by spaces."),
    Column("sound", "yes/no", "Recorded speech played throughout. If not, the script was shown for the adult to read."),
    Column(
        "frame_ms",
        "number",
        "The screen's refresh interval. Empty without vertical sync: durations followed the clock.",
    ),
    Column("runs", "integer", "1, plus the number of times that the session was resumed."),
    Column("phase", "text", "The phase marked for that day: familiarisation, baseline, treatment or follow-up."),
    Column("trained", "yes/no", "This or an earlier session of the child's had the purpose training."),
    Column("setup_changed", "yes/no", "Device, input or accommodations differ from the child's last of this protocol."),
    Column("faults", "text", "What failed during the session: sound_lost, serial_lost or lsl_lost."),
    Column("rig_warnings", "text", "The checks of the machine that warned before the session, separated by spaces."),
)

WITCH_TRIALS = (
    _CHILD,
    _SESSION,
    Column("block", "integer", "The block, from 1, in the order played."),
    Column("trial", "integer", "The trial, from 1, counted through the session."),
    Column("practice", "yes/no", "A practice trial, which is not scored."),
    Column("figure", "text", "Who moves: witch or fex."),
    Column("start_square", "integer", "The mover's square, 0 to 9 clockwise from the top."),
    Column("start_facing", "text", "The mover's facing: cw or ccw."),
    Column("pips", "integer", "The purple die. Empty on baseline trials."),
    Column("arrow", "text", "The green die: cw or ccw. Empty without it."),
    Column("look", "text", "The blue die: face or hat. Empty without it."),
    Column(
        "transition", "text", "switch or repeat of the figure. Empty outside mixed blocks and on a block's first trial."
    ),
    Column("target_cauldron", "integer", "The right cauldron, 0 to 9. Cauldron c lies clockwise of square c."),
    Column("search", "text", "What the mover looks for: missing or twin."),
    Column(
        "target_ingredient",
        "integer",
        "0 to 9: apple, carrot, cheese, frog, fish, spider, bone, feather, snail, flower.",
    ),
    Column("chosen_cauldron", "integer", "The cauldron tapped."),
    Column("chosen_ingredient", "integer", "The ingredient tapped."),
    Column(
        "cauldron_correct", "yes/no", "The cauldron was right. Empty if none was asked for, or the trial was spoiled."
    ),
    Column("correct", "yes/no", "Every step asked for was right. A time-out is wrong. Empty for any and for spoiled."),
    Column("outcome", "text", "answered, timeout or spoiled."),
    Column("move_rt_ms", "number", "From the onset of the response screen to the first press on a target."),
    Column("search_rt_ms", "number", "From the onset of the opened cauldron to the press on an ingredient."),
    Column("dice_ms", "number", "How long the dice were really shown. Empty if they stayed visible."),
    _SEAT,
    Column("block_name", "text", "The block's name in the protocol."),
    Column("rung", "integer", "The block's rung on an assessment ladder."),
    Column("level", "integer", "The level in adaptive training, from 1."),
    Column("task", "text", "move, or the baseline tap or search."),
    Column("response", "text", "two-step, cauldron, ingredient or any."),
    Column("guided", "yes/no", "A practice trial on which a hand pointed to the answer."),
    Column("mixed", "yes/no", "Either figure could be called in this block."),
    Column("after_break", "yes/no", "The trial followed an instruction, break, pause or resume."),
    Column("sign", "text", "The orange die: star or moon. Empty without it."),
    Column("other_square", "integer", "The square of the figure that does not move."),
    Column("other_facing", "text", "The facing of the figure that does not move."),
    Column("covered", "yes/no", "The dice were covered before the response."),
    Column("figures_appear", "text", "before, with or after the dice."),
    Column("planned_dice_ms", "integer", "How long the protocol shows the dice before covering them."),
    Column("planned_delay_ms", "integer", "How long the protocol waits between cover and response."),
    Column("found", "text", "What the chosen ingredient was in the opened cauldron: missing, twin or neither."),
    Column("slip_ms", "number", "Real minus planned duration of the dice or the delay, whichever is further out."),
    Column("input", "text", "How the first answer was given: mouse, touch, keyboard or adult."),
)

SCORES = (
    _CHILD,
    _SESSION,
    Column("measure", "text", "The measure's name."),
    Column("value", "number", "Its value. Empty when it cannot be given, and flag then says why."),
    Column("ci_low", "number", "The lower end of the 95% interval."),
    Column("ci_high", "number", "The upper end of the 95% interval."),
    Column("n", "integer", "How many trials or decisions it rests on."),
    Column("flag", "text", "Why the value is empty or needs care; several are separated by spaces."),
    Column("calibration", "text", "The difficulty weights behind an ability score."),
    _SEAT,
    Column("trimming", "text", "The trimming rule behind a Clumsy Witch RT measure."),
)

OUTCOMES = (
    _CHILD,
    Column("date", "text", "The day of the outcome, ISO 8601."),
    Column("outcome", "text", "Its name, as typed."),
    Column("value", "number", "Its value."),
    Column("simulated", "yes/no", "It belongs to a simulated child."),
)

_GAME = Column("game", "integer", "The game, from 1, counted through the session.")
_TURN = Column("turn", "integer", "The turn, from 1 in each game.")
_ROLLED = Column("rolled", "text", "The die: red, yellow, green or blue.")
_BLUFF = Column("bluff", "text", "none, voluntary, or forced (the thrower held none of the rolled colour).")
_HAND_SIZE = Column("hand_size", "integer", "How many mushrooms the thrower held before the turn.")

SOUP_TURNS = (
    _SESSION,
    _GAME,
    _TURN,
    _SEAT,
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

SOUP_PLAYERS = (
    _SESSION,
    _GAME,
    _SEAT,
    _CHILD,
    Column("colour", "text", "The seat's secret colour."),
    Column("potion", "yes/no", "The magic potion went into this seat's cauldron."),
    Column("salt", "yes/no", "The salt went into this seat's cauldron."),
    Column("score", "integer", "Points. Empty, like potion, salt and won, in an unfinished game."),
    Column("won", "yes/no", "Most points, alone or tied."),
    Column("block", "integer", "The sitting, from 1, in the order played."),
    Column("character", "text", "A computer witch's character. Empty for a person."),
    Column("ended", "text", "finished, turn_limit, time_limit or unfinished."),
)

SOUP_DECISIONS = (
    _CHILD,
    _SESSION,
    Column("decision", "integer", "The question, from 1, counted through the session."),
    _SEAT,
    _GAME,
    _TURN,
    Column(
        "kind",
        "text",
        "throw, judge, open (a race to call), give, guess, salt, start, partner, offer, rest or check_*.",
    ),
    Column("choice", "text", "A colour, a seat, call, believe, silent (open only), roll, swap or go."),
    Column("rt_ms", "number", "From the onset of the question's still screen."),
    Column("input", "text", "mouse, touch, keyboard or adult."),
    Column("after_break", "yes/no", "The question followed a spoken prompt, pause or resume, so its RT is not scored."),
    Column("spoiled", "yes/no", "Marked as spoiled by the adult, and not scored."),
    Column("about_seat", "integer", "Whose throw was judged, or whose colour was guessed."),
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
    Column("correct", "yes/no", "A guess or a check was right."),
)

_STUDY = Column("study", "text", "The study.")
_SIMULATED_STUDY = Column("simulated", "yes/no", "The study's children are simulated.")

VISITS = (
    _CHILD,
    _STUDY,
    Column("site", "text", "The study site."),
    Column("group", "text", "The study arm. Empty until allocation."),
    Column("first_group", "text", "The arm first given, which differs only if the child was reallocated."),
    Column("visit", "text", "The visit's name."),
    Column("visit_number", "integer", "Its place in the schedule, from 1."),
    Column(
        "status", "text", "On the day of export: done, due, upcoming, incomplete (begun, now closed), missed or left."
    ),
    Column("opens", "text", "The first day of its window, ISO 8601."),
    Column("closes", "text", "The last day of its window."),
    Column("date", "text", "The day of its first complete session, or else of its first."),
    Column("repeated", "yes/no", "One of its protocols was completed twice."),
    Column("excluded", "yes/no", "It was done, but the study's rules leave one of its protocols with no session."),
    Column("assessor", "yes/no", "The plan has it given in assessor's mode."),
    Column("protocols", "text", "What the child's arm plays; several are joined by +."),
    Column("age_months", "integer", "Completed months of age on the child's day 0."),
    Column("allocated_by", "text", "import, or the seed of the draw."),
    Column("left_reason", "text", "Why the child left the study, if they did."),
    _SIMULATED_STUDY,
)

DEVIATIONS = (
    _STUDY,
    Column("child", "text", "The typed ID. Empty for a deviation of the whole study."),
    _SESSION,
    Column("visit", "text", "The session's visit."),
    Column("date", "text", "The day, ISO 8601."),
    Column("kind", "text", f"One of: {', '.join(KINDS)}."),
    Column("detail", "text", "What differed."),
    _SIMULATED_STUDY,
)

FLOW = (
    _STUDY,
    Column("group", "text", "The arm. Empty for the whole study."),
    Column(
        "stage",
        "text",
        "enrolled, not_allocated, allocated, erased, research_consent_withdrawn, in_analysis; and of those: "
        "left, reallocated (into the arm), began_intervention, completed_intervention (every visit of the arm's own), "
        "visit_done, visit_excluded (of those done), visit_incomplete, visit_lost (missed or left).",
    ),
    Column("detail", "text", "The reason for leaving, or the visit."),
    Column("children", "integer", "How many children."),
    _SIMULATED_STUDY,
)

TABLES = {
    "sessions": SESSIONS,
    "witch_trials": WITCH_TRIALS,
    "soup_turns": SOUP_TURNS,
    "soup_players": SOUP_PLAYERS,
    "soup_decisions": SOUP_DECISIONS,
    "scores": SCORES,
    "outcomes": OUTCOMES,
    "visits": VISITS,
    "deviations": DEVIATIONS,
    "flow": FLOW,
}
CODEBOOK_HEADER = ("table", "name", "type", "meaning")


def codebook_rows() -> list[tuple[str, str, str, str]]:
    """Every column, and then every value that `measure` can take."""
    columns = [(table, each.name, str(each.kind), each.meaning) for table in TABLES for each in TABLES[table]]
    return columns + [("scores.measure", each.name, "number", each.definition) for each in MEASURES.values()]
