"""Which of a child's slips stand out."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median

from fextask.document.history import History, Score, ScoredSession
from fextask.tasks.witch.scores.measures import GROUPS

RARE_SLIP = 0.05  # a slip must be surely commoner than this to stand out


@dataclass(frozen=True)
class ErrorProfile:
    session: ScoredSession
    slips: Mapping[str, Score]  # commonest first
    standing_out: tuple[str, ...]


def error_profile(history: History) -> ErrorProfile | None:
    """From the latest assessment, whose trials are balanced; failing that, from the latest session of any kind."""
    names = [measure.name for measure in GROUPS["Error profile"]]
    profiled = [each for each in history.sessions if sum(name in each.scores for name in names) > 1]
    if not profiled:
        return None
    assessments = [each for each in profiled if each.purpose == "assessment"]
    session = (assessments or profiled)[-1]
    ranked = sorted((name for name in names if name in session.scores), key=lambda name: -session.scores[name].value)
    slips = {name: session.scores[name] for name in ranked}

    def stands_out(name: str) -> bool:
        return slips[name].low > max(RARE_SLIP, median(slips[other].value for other in slips if other != name))

    return ErrorProfile(session, slips, tuple(filter(stands_out, slips)))
