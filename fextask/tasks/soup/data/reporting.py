"""What a child's report says of Witches' Soup."""

from collections.abc import Iterator, Sequence

from fextask.document.history import History, ScoredSession, by_protocol
from fextask.document.parts import Chapter, Paragraph, Part
from fextask.document.phrases import Phrases
from fextask.document.score_table import first_and_latest
from fextask.tasks.soup.data.measures import MEASURES
from fextask.tasks.task import Reporting
from fextask.wording import counted

_BY_NAME = {measure.name: measure for measure in MEASURES}
REPORTED = (
    "bluff_rate",
    "forced_bluff_rate",
    "own_cauldron_bluff_rate",
    "bluff_success",
    "hit_rate",
    "false_alarm_rate",
    "dprime",
    "dprime_not_at_stake",
    "dprime_ideal",
    "tell_weight",
    "reputation_weight",
    "stake_weight",
    "checks_passed",
)


def _for_clinician(history: History) -> list[Chapter]:
    return [Chapter("Witches' Soup", list(_figures(history.sessions_of("soup"))))]


def _figures(played: Sequence[ScoredSession]) -> Iterator[Part]:
    if not played:
        yield Paragraph("The child has not played Witches' Soup.")
        return
    yield Paragraph(
        "Bluffing is a rule of this game. None of these figures is a score of honesty or of theory of mind. "
        "Each is given with its 95% interval, and rests on few decisions (n). A weight is in log-odds, and says how "
        "much more the child doubts a throw with that cue. If its interval includes 0, their use of it is not known."
    )
    for sessions in by_protocol(played):
        yield Paragraph(f"{sessions[0].protocol_version}: {counted(len(sessions), 'session')}", "subheading")
        yield from first_and_latest(sessions, [_BY_NAME[name] for name in REPORTED])


def _introduction(history: History, say: Phrases) -> list[str]:
    played = len(history.sessions_of("soup"))
    return [say("soup.played", times=say("words.times", n=played))] if played else []


REPORTING = Reporting(clinician=_for_clinician, introduction=_introduction)
