"""What the player costs a tablet: its first download, a later start, and its memory over ten sessions.

python -m benchmarks.player.weight

The host compresses nothing. A bare Pyodide is the same version, started in a worker and asked to do nothing, from the
browser's own cache.
"""

import shutil
import statistics
import time
from urllib.parse import unquote

from playwright.sync_api import Page

from benchmarks.player.browser import Bench, assent, bench, renderers, sign_in, stored
from benchmarks.support.cohorts import verdict
from player.building.python import PYODIDE
from tests.support.playing import BOTH, protocol
from tests.support.tickets import offer, ticket_for

MOST_MB, MOST_START, MOST_GROWTH = 15, 2, 1.1
STARTS, SESSIONS = 7, 10
_BARE_PAGE = """<script>
new Worker("bare.js", {type: "module"}).onmessage = () => document.body.append("started");
</script><body>"""
_BARE_WORKER = 'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage("ready");'
_WELCOME = "Try a two-minute demo"
# With speech, sounds, animation and a new board in every trial, and short enough to play ten times.
_BLOCK = BOTH | {"trials": 8, "response": "any", "chant": True, "ready_ms": 0, "dice_ms": 200, "gap_ms": 100}
_SESSION = protocol(_BLOCK, _BLOCK | {"trials": 1, "response": "cauldron", "feedback": "move"}, shelf=True, sounds=True)


def start_s(page: Page, address: str, shows: str) -> float:
    page.goto("about:blank")
    began = time.perf_counter()
    page.goto(address)
    page.wait_for_function("text => document.body.textContent.includes(text)", arg=shows, polling=10)
    return time.perf_counter() - began


def first_download_mb(place: Bench, page: Page) -> float:
    """Every request counts, also one that is made twice."""
    page.goto(place.host.address)
    page.get_by_text(_WELCOME).wait_for()
    paths = [place.root / unquote(path).lstrip("/") for _, path in place.host.asked]
    files = [path / "index.html" if path.is_dir() else path for path in paths]
    return sum(file.stat().st_size for file in files if file.exists()) / 1e6


def later_starts_s(place: Bench, page: Page) -> tuple[float, float]:
    folder = shutil.copytree(PYODIDE, place.root / "bare")
    (folder / "index.html").write_text(_BARE_PAGE)
    (folder / "bare.js").write_text(_BARE_WORKER)
    bare = place.beside_the_player("bare")
    start_s(page, bare, "started")
    rounds = [(start_s(page, place.host.address, _WELCOME), start_s(page, bare, "started")) for _ in range(STARTS)]
    return statistics.median(ours for ours, _ in rounds), statistics.median(theirs for _, theirs in rounds)


def memory_after_each_session_mb(place: Bench, page: Page) -> list[float]:
    """Of the processes that run the page and its worker, with no reload in between."""
    visits = [offer(visit=str(number)) for number in range(SESSIONS + 1)]
    page.goto(ticket_for(_SESSION, offers=visits).link(place.host.address))
    sign_in(page)
    devtools = page.context.new_cdp_session(page)
    sizes = []
    for done in range(1, SESSIONS + 1):
        assent(page)
        while sum(each["played"]["status"] == "complete" for each in stored(page, "sessions")) < done:
            page.keyboard.press("1")
            page.wait_for_timeout(400)
        devtools.send("HeapProfiler.collectGarbage")
        sizes.append(sum(each.memory_full_info().pss for each in renderers()) / 1e6)
    return sizes


if __name__ == "__main__":
    with bench() as place:
        with place.page() as page:
            size = first_download_mb(place, page)
            print(f"First download: {size:.1f} MB (at most {MOST_MB}: {verdict(size <= MOST_MB)})")
            ours, bare = later_starts_s(place, page)
            ratio = ours / bare
            print(f"A later start: {ours:.2f} s against {bare:.2f} s for a bare Pyodide")
            print(f"  ratio {ratio:.2f} (at most {MOST_START}: {verdict(ratio <= MOST_START)})", flush=True)
        with place.page() as page:
            sizes = memory_after_each_session_mb(place, page)
        growth = sizes[-1] / sizes[1]
        print(f"MB after each session: {' '.join(f'{each:.0f}' for each in sizes)}")
        print(f"  tenth against second: {growth:.2f} (at most {MOST_GROWTH}: {verdict(growth <= MOST_GROWTH)})")
