"""The console's caseload and a child's page, with 1,000 simulated children of 20 sessions each against 10.

python -m benchmarks.speed.console

Ten children take `witch-brief` 20 times, with three baselines marked; the larger database is copies of them. Requests
go to the app in this process, interleaved, and each figure is the median of 21.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from benchmarks.support.cohorts import multiply, verdict
from fextask.children.phase_marks import mark_phase
from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.sessions.simulated.cohort import simulate
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.store.people.children import select_children
from fextask.tasks.protocols import load_protocol


def pages(path: Path, copies: int) -> dict[str, Callable[[], float]]:
    with Database(path, write=True) as db:
        list(simulate(db, load_protocol("witch-brief"), 10, 20, seed=1))
        children = select_children(db)
        for child in children:
            mark_phase(db, child.uuid, date(2000, 1, 1), CarePhase.BASELINE)
            mark_phase(db, child.uuid, date.today() - timedelta(weeks=16, days=3), CarePhase.TREATMENT)
    multiply(path, copies)
    state = Console(path, path.with_suffix(".example"), idle_s=3600, port=1)
    state.keep_awake()
    client = create_app(state).test_client()

    def timed(address: str) -> Callable[[], float]:
        def request() -> float:
            began = time.perf_counter()
            assert client.get(address, base_url="http://127.0.0.1:1", follow_redirects=True).status_code == 200
            return 1000 * (time.perf_counter() - began)

        return request

    timed(f"/?key={state.secret}")()
    return {"caseload": timed("/"), "child's page": timed(f"/children/{children[0].uuid}/")}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small, large = pages(Path(folder, "10.db"), 1), pages(Path(folder, "1000.db"), 100)
        for name in small:
            first = small[name](), large[name]()
            few, many = map(statistics.median, zip(*((small[name](), large[name]()) for _ in range(21)), strict=True))
            print(f"{name}: {few:.1f} ms with 10 children and {many:.1f} ms with 1,000, or {many / few:.2f} times")
            print(
                f"  target, at most 2: {verdict(many / few <= 2)}. First request: "
                f"{first[0]:.0f} ms and {first[1]:.0f} ms"
            )
