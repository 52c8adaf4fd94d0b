"""Remake the manual's pictures of the console and the reports, from the console's simulated example.

    python scripts/make_pictures.py

It needs Chromium and pdftoppm (on Debian, chromium and poppler-utils), and keeps its records in a temporary folder.
Look at the pictures afterwards: the keys in docs/guide/reports.md and parents-evening.md follow their numbers.

The pictures of the games are left alone, because docs/games.md works through the very dice that they show.
"""

import io
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from playwright.sync_api import Page, sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WIDTH_PX = 1240
REPORT_DPI = 110
POINTS_PER_INCH = 72
CLASS_LIST = "ID,Name,Date of birth,Class\nC01,Ada Example,2019-04-03,1a\nC02,Bo Example,2019-09-11,1a\n"

# The headings that get a numbered mark, in order.
FILE_HEADINGS = [
    "Overview",
    "What the child can do",
    "What is hardest",
    "Is it changing",
    "What to try next",
    "Untrained tasks",
    "In daily life",
]
PARENTS_HEADINGS = [
    "What we have done",
    "What your child can do",
    "What your child finds harder",
    "Has anything changed?",
    "Things to try at home",
    "What this page can and cannot",
]
TEACHER_HEADINGS = ["What may help in class", "Please look out for"]


@contextmanager
def console(folder: Path) -> Iterator[str]:
    """Start a console with no records, and give its link."""
    command = [sys.executable, "-m", "fextask", "console", "--no-browser", "--db", str(folder / "fextask.db")]
    environment = os.environ | {"FEXTASK_HOME": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def save(picture: Image.Image, name: str) -> None:
    palette = picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    palette.save(IMAGES / f"{name}.png", optimize=True)


def photograph(page: Page, name: str, down_to: str = "main") -> None:
    """Save the page from its top to the foot of the first element that `down_to` selects."""
    page.wait_for_load_state()
    page.mouse.move(0, 0)
    foot_px = page.locator(down_to).first.evaluate("element => element.getBoundingClientRect().bottom + scrollY")
    whole = Image.open(io.BytesIO(page.screenshot(full_page=True)))
    save(whole.crop((0, 0, WIDTH_PX, min(foot_px + 8, whole.height))), name)


def follow(page: Page, link: str) -> None:
    page.get_by_role("link", name=link, exact=True).click()


def press(page: Page, button: str) -> None:
    page.get_by_role("button", name=button, exact=True).click()


def mark_report(page: Page, link: str, headings: list[str], name: str, share: float = 1) -> None:
    """Download a report, and save the top `share` of its first page, with a number beside each heading."""
    with page.expect_download() as download:
        follow(page, link)
    pdf = str(download.value.path())
    png = subprocess.check_output(["pdftoppm", "-png", "-singlefile", "-r", str(REPORT_DPI), pdf])
    boxes = subprocess.check_output(["pdftotext", "-bbox", "-l", "1", pdf, "-"], encoding="utf-8")
    words = re.findall(r'yMin="([\d.]+)".*yMax="([\d.]+)">(.*)</word>', boxes)
    texts = [text.rstrip(",") for _, _, text in words]
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture = picture.crop((0, 0, picture.width, round(picture.height * share)))
    pen = ImageDraw.Draw(picture)
    for number, heading in enumerate(headings, start=1):
        wanted = heading.split()
        top, bottom, _ = next(word for at, word in enumerate(words) if texts[at : at + len(wanted)] == wanted)
        centre = (48, (float(top) + float(bottom)) / 2 * REPORT_DPI / POINTS_PER_INCH)
        pen.circle(centre, 20, fill="#b3261e")
        pen.text(centre, str(number), fill="white", anchor="mm", font_size=26)
    pen.rectangle((0, 0, picture.width - 1, picture.height - 1), outline="grey")
    save(picture, name)


def photograph_the_example(page: Page) -> None:
    press(page, "See a simulated example")
    photograph(page, "console-caseload", "main section")
    follow(page, "sim-002")
    photograph(page, "console-child", ".columns")
    follow(page, "Notes, phases and outcomes")
    photograph(page, "console-notes", ".columns")
    follow(page, "Caseload")
    follow(page, "sim-001")
    mark_report(page, "For the file, PDF", FILE_HEADINGS, "report-file")
    mark_report(page, "For parents, PDF", PARENTS_HEADINGS, "report-parents")
    mark_report(page, "For the teacher, PDF", TEACHER_HEADINGS, "report-teacher", share=0.53)
    page.get_by_text("latest first").click()
    page.get_by_role("row").filter(has_text="Clumsy Witch assessment").get_by_role("link").first.click()
    photograph(page, "console-session", "tr:has-text('Median search time')")
    follow(page, "End of term")
    photograph(page, "console-term", ".evidence")
    press(page, "Leave the example")


def photograph_a_new_class(page: Page, folder: Path) -> None:
    (folder / "class.csv").write_text(CLASS_LIST, encoding="utf-8")
    follow(page, "Data and ethics")
    page.get_by_label("File", exact=True).set_input_files(folder / "class.csv")
    press(page, "Preview the import")
    photograph(page, "console-import", "main section")
    press(page, "Confirm the import")
    follow(page, "Caseload")
    follow(page, "C01")
    follow(page, "Consent")
    page.get_by_label("The tasks").check()
    press(page, "Record consent")
    follow(page, "Consent")
    photograph(page, "console-consent", ".columns")


def main() -> None:
    with TemporaryDirectory() as folder, console(Path(folder)) as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH_PX, "height": 700})
        page.set_default_timeout(120_000)  # simulating the example is slow
        page.goto(link)
        page.get_by_label("PIN").fill("1234")
        press(page, "Open the console")
        photograph_the_example(page)
        photograph_a_new_class(page, Path(folder))


if __name__ == "__main__":
    main()
