"""The exported columns of Clumsy Witch."""

import pandas as pd

from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.columns import CHILD, SEAT, SESSION, Column, ExportedTable
from fextask.tasks.task import Frames, Tables
from fextask.tasks.witch.data.queries import choice_frame, witch_frame
from fextask.tasks.witch.data.scores.trials import SCORED_COLUMNS

_COLUMNS = (
    CHILD,
    SESSION,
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
    SEAT,
    Column("block_name", "text", "The block's name in the protocol."),
    Column("rung", "integer", "The block's rung on an assessment ladder."),
    Column("level", "integer", "The level in adaptive training, from 1."),
    Column("task", "text", "move; the baseline tap or search; or training's check or place, which are not scored."),
    Column("response", "text", "two-step, cauldron, ingredient or any; thumb in check; square in place."),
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
    Column("slip_ms", "number", "Real minus planned duration of the cue, dice or delay, whichever is furthest out."),
    Column("input", "text", "How the first answer was given: mouse, touch, keyboard or adult."),
    Column("counting_aid", "yes/no", "The stones round the figure were lit, and showed their distance in dots."),
    Column("distractor", "yes/no", "There were fireflies to tap during the delay."),
    Column("distractor_taps", "integer", "How many were tapped, up to the delay's last 250 ms."),
    Column("focus", "text", "In coaching, the weak process that this trial was chosen to exercise."),
    Column("condition", "text", "The condition's name in the protocol. Empty in practice."),
    Column("planned_cue_ms", "integer", "How long the protocol shows the orange die alone."),
    Column("cue_ms", "number", "How long it was really shown."),
    Column("planned_ready_ms", "integer", "How long the board is shown first. Given where trials' times may differ."),
    Column("planned_gap_ms", "integer", "The least time after this trial. Given where trials' times may differ."),
    Column("activity", "text", "In training: find, check, place or race."),
    Column("flag_cauldron", "integer", "In check, the witch's own answer. In place, the goal."),
    Column("agreed", "yes/no", "In check, the child said that the witch was right."),
    Column("offered_squares", "text", "In place, the squares to choose from. The right one is start_square."),
    Column("chosen_square", "integer", "In place, the square on which the child put the figure."),
)
_CHOICES = (
    CHILD,
    SESSION,
    SEAT,
    Column("number", "integer", "The choice, from 1, counted through the session."),
    Column("after_trial", "integer", "How many trials came before it."),
    Column("kind", "text", "companion, activity, or a thing to build."),
    Column("options", "text", "What was on offer, with spaces between."),
    Column("choice", "text", "What the child picked."),
)


WITCH_TRIALS = ExportedTable("witch_trials", "wt", _COLUMNS)
WITCH_CHOICES = ExportedTable("witch_choices", "wc", _CHOICES)


def _read(db: Database, selection: Selection, sessions: pd.DataFrame, every_column: bool) -> Frames:
    if not every_column:
        return {"witch_trials": witch_frame(db, selection, SCORED_COLUMNS)}
    return {
        "witch_trials": witch_frame(db, selection, WITCH_TRIALS.names),
        "witch_choices": choice_frame(db, selection),
    }


TABLES = Tables(
    exported=[WITCH_TRIALS, WITCH_CHOICES],
    answers="witch_trials",
    rt_column="move_rt_ms",
    listed={
        "trial": "Trial",
        "task": "Task",
        "practice": "Practice",
        "figure": "Figure",
        "pips": "Pips",
        "arrow": "Arrow",
        "look": "Blue die",
        "outcome": "Outcome",
        "correct": "Right",
        "move_rt_ms": "Move (ms)",
        "search_rt_ms": "Search (ms)",
    },
    read=_read,
)
