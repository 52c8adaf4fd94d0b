"""Give a short session from the console under Wine, answer it with real clicks and keys, and check its export."""

import csv
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from environment import say
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import Page, sync_playwright
from wine_desktop import PATIENCE_S, Desktop, desktop
from wine_setup import Wine, windows_path

from fextask.play.scene import Target
from fextask.play.screens import GO, HOME
from fextask.tasks.witch.play.screens.layout import FULL_RING, tile_targets

CODE, NAME, PIN = "Zoë-Ł7", "Zoë Łukasiewicz", "4711"  # Windows' western code page has ë, but no Ł
PROTOCOL = """
greet = false
patch = true
purpose = "assessment"
block = [{ trials = 4, teach = "none", dice_ms = 1000, delay_ms = 0, gap_ms = 1500 }]
"""
WHITE = (255, 255, 255)
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


class SessionError(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    cauldron: int
    ingredient: int
    input: str


ANSWERS = [Answer(2, 7, "mouse"), Answer(5, 1, "keyboard"), Answer(8, 4, "mouse"), Answer(0, 9, "keyboard")]


def play_session(wine: Wine) -> None:
    folder = wine.folder / "session"
    shutil.rmtree(folder, ignore_errors=True)
    home, shots = folder / "données de Zoë", folder / "screenshots"
    (home / "protocols").mkdir(parents=True)
    (home / "protocols" / "short.toml").write_text(PROTOCOL)
    say(f"Playing a session. Its screenshots go to {shots}.")
    shots.mkdir()
    wine.stop()  # Wine keeps to the display that its first program had
    with desktop(folder / "x", shots) as screen, _console(wine, home, screen) as link, _browser(link) as page:
        try:
            _add_child_and_start(page, shots)
            _give_assent(screen)
            _answer(screen)
            _see_results(page, shots)
            _download_export(page, folder / "export.zip")
        except (TimeoutError, BrowserError) as error:
            screen.photograph("failed-game")
            page.screenshot(path=shots / "failed-console.png", full_page=True)
            raise SessionError(f"{error}\nSee the screenshots in {shots}.") from error
    _check_export(folder / "export.zip")
    say(f"The export holds all {len(ANSWERS)} answers, each with its input.")


@contextmanager
def _console(wine: Wine, home: Path, screen: Desktop) -> Iterator[str]:
    """Gives the link that it printed."""
    places = {"FEXTASK_HOME": windows_path(home), "FEXTASK_DB": windows_path(home / "fextask.db")}
    with wine.start_python("-m", "fextask", "console", "--no-browser", DISPLAY=screen.display, **places) as process:
        assert process.stdout
        lines = (line.decode("cp1252", errors="replace").rstrip() for line in process.stdout)

        def pass_on() -> None:
            for line in lines:
                if not line.startswith("ALSA lib"):  # pages of it, where there is no sound card
                    say(line)

        try:
            link = _link_among(lines)
            Thread(target=pass_on, daemon=True).start()  # or a full pipe would hold the console up
            yield link
        finally:
            wine.stop()


def _link_among(lines: Iterator[str]) -> str:
    for line in lines:
        if found := re.search(r"http://127\.0\.0\.1:\d+/\S+", line):
            return found[0]
        say(line)
    raise SessionError("The console did not start; the reason is above.")


@contextmanager
def _browser(link: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 760})
        page.set_default_timeout(1000 * PATIENCE_S)
        page.goto(link)
        yield page


def _add_child_and_start(page: Page, shots: Path) -> None:
    page.get_by_label("PIN").fill(PIN)
    page.get_by_role("button", name="Open the console").click()
    page.get_by_role("link", name="Add a child").first.click()
    for label, text in (("ID", CODE), ("Name", NAME), ("Date of birth", "2020-03-14")):
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Add and go to consent").click()
    for scope in ("tasks", "research"):
        page.locator(f"input[name$={scope}]").check()
    page.screenshot(path=shots / "console-1-consent.png", full_page=True)
    page.get_by_role("button", name="Record consent").click()
    page.get_by_role("link", name="Overview").click()
    page.get_by_label("Protocol", exact=True).select_option("short")
    page.screenshot(path=shots / "console-2-child.png", full_page=True)
    page.get_by_role("button", name="Start the session").click()
    page.get_by_role("heading", name="A child is playing").wait_for()
    page.screenshot(path=shots / "console-3-playing.png", full_page=True)


def _give_assent(screen: Desktop) -> None:
    """The question has a house beside the green button. A green button alone asks for a click first."""

    def colour_of(button: Target) -> tuple[int, int, int]:
        return screen.colour(round(button.x) - 45, round(button.y)) or (0, 0, 0)

    def green_is_offered() -> bool:
        red, green, _ = colour_of(GO)
        return red < 100 < green

    def house_is_offered() -> bool:
        red, _, blue = colour_of(HOME)
        return blue < 130 and red > 200

    screen.wait_until(green_is_offered, "the green button")
    if not house_is_offered():
        screen.click(GO.x, GO.y, "game-0-click-first")
    screen.wait_until(lambda: green_is_offered() and house_is_offered(), "the question of assent")
    screen.click(GO.x, GO.y, "game-0-assent")


def _answer(screen: Desktop) -> None:
    """The patch in the corner is white while the dice show, and again while the ingredients do."""

    def wait_for_patch(what: str, white: bool) -> None:
        screen.wait_until(lambda: (screen.colour(30, 30) == WHITE) == white, what)

    for trial, answer in enumerate(ANSWERS, 1):
        tile = tile_targets(on_board=False, large=False)[answer.ingredient]

        wait_for_patch(f"the dice of trial {trial}", white=True)
        wait_for_patch(f"the cauldrons of trial {trial}", white=False)
        if answer.input == "mouse":
            screen.click(*FULL_RING.cauldron(answer.cauldron), f"game-{trial}-cauldrons")
        else:
            screen.key(str(answer.cauldron), f"game-{trial}-cauldrons")

        wait_for_patch(f"the ingredients of trial {trial}", white=True)
        if answer.input == "mouse":
            screen.click(tile.x, tile.y, f"game-{trial}-ingredients")
        else:
            screen.key(str(answer.ingredient), f"game-{trial}-ingredients")
        wait_for_patch(f"the end of trial {trial}", white=False)


def _see_results(page: Page, shots: Path) -> None:
    page.get_by_label("PIN").fill(PIN)
    page.get_by_role("button", name="Unlock").click()
    page.get_by_role("row", name=re.compile("^Accuracy")).first.wait_for()
    page.screenshot(path=shots / "console-4-results.png", full_page=True)


def _download_export(page: Page, path: Path) -> None:
    page.get_by_role("link", name="Data and ethics").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the export").click()
    download.value.save_as(path)


def _check_export(path: Path) -> None:
    sessions = [(row["child"], row["status"]) for row in _rows(path, "sessions.csv")]
    if sessions != [(CODE, "complete")]:
        raise SessionError(f"{path} should hold one complete session of {CODE}, and holds {sessions}.")
    given = [(str(each.cauldron), str(each.ingredient), each.input) for each in ANSWERS]
    trials = _rows(path, "witch_trials.csv")
    stored = [(row["chosen_cauldron"], row["chosen_ingredient"], row["input"]) for row in trials]
    if stored != given:
        raise SessionError(f"The answers were {given}, but {path} holds {stored}.")


def _rows(archive: Path, name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(zipfile.Path(archive, name).read_text(encoding="utf-8").splitlines()))
