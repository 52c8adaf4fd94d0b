"""How far a child's training has got."""

from fextask.document.history import History, ScoredSession
from fextask.tasks.witch.play.course.staircase import block_at
from fextask.tasks.witch.play.protocol.levels import levels_of
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.protocol.outline import level_in_words


def latest_course(history: History) -> list[ScoredSession]:
    """The sessions with a level, on the ladder that was played last. A protocol can change and keep its ladder."""
    levelled = [each for each in history.training if "training_level" in each.scores]
    return [each for each in levelled if _ladder(history, each) == _ladder(history, levelled[-1])]


def _ladder(history: History, session: ScoredSession) -> object:
    coach = history.protocols.get(session.protocol_hash, {}).get("coach")
    return (session.protocol, coach) if coach else session.protocol_hash


def level(session: ScoredSession) -> int:
    return round(session.scores["training_level"].value)


def level_described(history: History, session: ScoredSession) -> str:
    protocol, number = WitchProtocol.model_validate(history.protocols[session.protocol_hash]), level(session)
    if protocol.coach:
        levels = levels_of(protocol.coach, protocol.blocks[0])
    else:
        block, adaptive = next((block, block.adaptive) for block in protocol.blocks if block.adaptive)
        levels = tuple(block_at(block, each + 1) for each in range(adaptive.levels))
    return f"level {number} of {len(levels)} ({level_in_words(levels[min(number, len(levels)) - 1])})"
