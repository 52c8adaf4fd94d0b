"""Whether `perseveration_rate` recovers a rate that was planted in simulated children, who also make other slips.

python -m benchmarks.measures.perseveration [--children 100]
"""

import argparse
from dataclasses import replace

import pandas as pd
from scipy import special

from benchmarks.measures.error_profile import NEVER, mixed
from fextask import scoring
from fextask.files.languages import load_language
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.chance import stream
from fextask.results.session_table import session_frame
from fextask.sessions.simulated.cohort import run_simulated
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.queries import witch_frame
from fextask.tasks.witch.data.scores.trials import SCORED_COLUMNS
from fextask.tasks.witch.play.simulated.plain import WitchChild, WitchTraits

RATES = (0.0, 0.05, 0.3)


def measured(protocol: AnyProtocol, rate: float, children: int) -> pd.Series:
    """For plain children, whose other three rates are drawn as usual."""
    language = load_language("en")
    with scratch_database() as db:
        for number in range(children):
            rng = stream(number, f"perseveration {rate}")
            drawn = WitchTraits.draw(rng)
            traits = replace(drawn, logits={**drawn.logits, "perseverate": max(special.logit(rate), NEVER)})
            run_simulated(db, protocol, [None], WitchChild(traits, rng), rng.randrange(10**9), language)
        tables = session_frame(db, Selection()), witch_frame(db, Selection(), SCORED_COLUMNS)
    return scoring.score_sessions(*tables, errors=False).query("measure == 'perseveration_rate'")["value"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=100, help="for each rate")
    count = parser.parse_args().children
    protocols = {"192 mixed trials": mixed(response="cauldron"), "witch-assess": load_protocol("witch-assess")}
    for name, played in protocols.items():
        print(name)
        for planted in RATES:
            found = measured(played, planted, count)
            error = found.std() / found.count() ** 0.5
            print(
                f"  planted {planted:.0%}: mean {found.mean():.1%} (standard error {error:.1%}), "
                f"SD {found.std():.1%}; no value for {found.isna().sum()} of {count}"
            )
