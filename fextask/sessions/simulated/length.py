"""How long a protocol is likely to take."""

from fextask.files.languages import load_language
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.chance import stream
from fextask.results.session_table import session_frame
from fextask.sessions.simulated.cohort import run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection

TRIES = 3
_KNOWN: dict[str, float] = {}  # by hash, since a page may ask again and again


def likely_minutes(protocol: AnyProtocol) -> float:
    """For simulated children of middling speed who seldom slip, teaching and speech included."""
    digest = protocol.digest()
    if digest not in _KNOWN:
        _KNOWN[digest] = _simulated_minutes(protocol)
    return _KNOWN[digest]


def _simulated_minutes(protocol: AnyProtocol) -> float:
    language = load_language("en")
    people = [Person.typical()] * protocol.players
    with scratch_database() as db:
        for seed in range(TRIES):
            run_simulated(
                db, protocol, [None] * len(people), seated(protocol, people, stream(seed, "length")), seed, language
            )
        return float(session_frame(db, Selection())["active_minutes"].median())
