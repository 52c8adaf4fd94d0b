"""What a therapist could try next in the games. Each step follows from one finding."""

from collections.abc import Iterator

from fextask.document.history import History
from fextask.stats.change import Comparison, Verdict
from fextask.tasks.witch.data.reporting import rules
from fextask.tasks.witch.data.reporting.profile import standing_out

MOST_STEPS = 3
NEARLY_ALL = 0.85  # the low end of the interval of a share of right answers
_TEACH = {
    "purple": "Practise counting steps with one finger and one or two pips. Training begins with lit stones to count.",
    "green": "Teach the arrow: have the child trace it with a finger, and turn the witch, before counting. "
    "Play a table game with just the purple and green dice.",
    "blue": "Teach the blue die: say “face, in front; hat, behind” together, and act it out. "
    "Play a table game with just the purple and blue dice.",
    "fex": "Teach Fex: walk backwards together, and say “Fex does it backwards” before each move. "
    "Play a table game with Fex alone.",
    "orange": "Teach the orange die: have the child name who moves, star or moon, before anything else. "
    "Play a table game with both figures and no green or blue die.",
}
_PRACTISE = {
    "memory": "Have the child say the dice aloud before they are covered, and again while waiting.",
    "inhibition": "Have the child stop and say the rule before each move that goes the other way.",
    "flexibility": "Have the child point to who moves before each turn, in a table game with both figures.",
    "counting": "Have the child count the stones aloud with a finger, starting on the next stone.",
    "lapses": "Take every break that is offered, and try a quieter room or an earlier hour.",
}


def next_steps(history: History) -> list[str]:
    return list(_steps(history))[:MOST_STEPS]


def _steps(history: History) -> Iterator[str]:
    """The most pressing first."""
    latest, known = history.sessions_of("witch")[-1], rules.statuses(history)
    if rules.gave_up_lately(history):
        yield "Ask the child what was hard or dull. Begin next time with a table game, or Training at a lower level."
    elif not latest.complete:
        yield "The latest session was not finished. The child can carry on with it, on the device where it began."
    missed = [rule for rule, status in known.items() if status in rules.MISSED]
    yield from (_TEACH[rule] for rule in missed[:1])
    weak = [process for process in standing_out(history) if (process, missed[:1]) != ("counting", ["purple"])]
    yield from (_PRACTISE[process] for process in weak)
    if not history.course_stopped:
        yield from _to_measure(history)
    if set(known.values()) == {"learned"}:
        yield "The child knows every rule. For a challenge, play the table game with all four dice."
    elif history.training and not missed and not history.course_stopped:
        yield "Go on with Training. It brings in each new rule when the child is ready."


def _to_measure(history: History) -> Iterator[str]:
    series = next(iter(history.series_of("witch")), None)
    if series is None:
        yield "Give the Clumsy Witch assessment, to see which rules the child knows."
    elif series.latest.form and (right := series.latest.scores.get("accuracy")) and right.low > NEARLY_ALL:
        yield (
            "The child gets nearly all of this probe right, so it cannot show a further gain. "
            "See whether Level and probe offers a harder form."
        )
    elif series.change.comparison is Comparison.NONE and not history.training:
        yield "Give the short probe on five days before training begins, so that change can be judged."
    elif series.change.comparison is Comparison.NONE or series.change.verdict is Verdict.UNCLEAR:
        yield "Give the short probe every week, in the same way. Each one makes a change easier to see."
    elif series.change.verdict is Verdict.FALL:
        yield "Ask about sleep, health and boredom with the game, and repeat the probe on a good day."
