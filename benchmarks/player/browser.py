"""A real Chromium on a virtual screen, with the player and its peers on a host of their own."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page, sync_playwright

from fextask.play.scene import HEIGHT, WIDTH
from fextask.play.screens import GO
from player.building.site import site_files, write_site
from tests.support.player import FOLDER, hosted
from tests.support.therapist import QUIET
from tests.support.tickets import CODE
from tests.support.xserver import Xvfb

PATIENCE_MS = 120_000
_READ_A_STORE = """async name => {
  const [found] = await indexedDB.databases();
  const done = request => new Promise(resolve => { request.onsuccess = () => resolve(request.result); });
  const db = await done(indexedDB.open(found.name));
  const all = await done(db.transaction(name).objectStore(name).getAll());
  db.close();
  return all;
}"""


@dataclass(frozen=True)
class Bench:
    root: Path  # of the host
    host: Any
    xvfb: Any

    def beside_the_player(self, name: str) -> str:
        return f"{self.host.address.removesuffix(FOLDER + '/')}{name}/"

    @contextmanager
    def page(self) -> Iterator[Page]:
        """In a new browser that fills the screen, pixel for pixel."""
        filling = ["--kiosk", f"--window-size={WIDTH + 1},{HEIGHT + 1}", "--window-position=0,0"]
        with tempfile.TemporaryDirectory() as profile, sync_playwright() as playwright:
            context = playwright.chromium.launch_persistent_context(
                profile,
                executable_path=shutil.which("chromium"),
                headless=False,
                no_viewport=True,
                args=[*QUIET, *filling],
                env=self.xvfb.env,
            )
            with closing(context):
                context.set_default_timeout(PATIENCE_MS)
                yield context.pages[0]


@contextmanager
def bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "host")
        write_site(site_files(), root / FOLDER)
        with hosted(root) as host, closing(Xvfb(Path(folder))) as xvfb:
            yield Bench(root, host, xvfb)


def from_npm(folder: Path, *packages: str) -> Path:
    """For peers, which the player does not depend on."""
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({"private": True}))
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", *packages], cwd=folder, check=True)
    return folder / "node_modules"


def renderers() -> list[psutil.Process]:
    """The processes in which this program's browsers run their pages and workers."""
    return [each for each in psutil.Process().children(recursive=True) if "--type=renderer" in " ".join(each.cmdline())]


def stored(page: Page, store: str) -> list[Any]:
    return list(page.evaluate(_READ_A_STORE, store))


def sign_in(page: Page) -> None:
    page.get_by_label("yellow fox").click()
    for picture in CODE:
        page.get_by_label(picture).click()


def assent(page: Page) -> None:
    """Tap the green button until the player has stored a yes. It does nothing while the question is being asked."""

    def given() -> int:
        return sum(entry.get("what") == "assent" for entry in stored(page, "entries"))

    before = given()
    while given() == before:
        page.mouse.click(GO.x, GO.y)
        page.wait_for_timeout(100)
