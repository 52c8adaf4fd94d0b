"""How long a protocol is likely to take."""

from fextask.assets.language import load_language
from fextask.protocol.base import AnyProtocol
from fextask.protocol.chance import stream
from fextask.simulation.cohort import run_simulated
from fextask.simulation.people import Person, seated
from fextask.store.database import scratch_database
from fextask.store.selection import Selection
from fextask.store.session_table import session_frame

TRIES = 3


def likely_minutes(protocol: AnyProtocol) -> float:
    """For simulated children of middling speed who seldom slip, teaching and speech included."""
    language = load_language("en")
    people = [Person.typical()] * protocol.players
    with scratch_database() as db:
        for seed in range(TRIES):
            run_simulated(
                db, protocol, [None] * len(people), seated(protocol, people, stream(seed, "length")), seed, language
            )
        return float(session_frame(db, Selection())["active_minutes"].median())
