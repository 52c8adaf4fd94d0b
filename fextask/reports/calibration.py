"""What `fextask calibrate` shows, and the page on which it is kept."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from fextask.document.parts import Chapter
from fextask.files.home import user_folder
from fextask.files.staging import write_whole
from fextask.reports.progress.formats import chapters_html
from fextask.results.calibration.finding import calibrating_tasks
from fextask.tasks.task import Fitted


def calibration_chapters(fitted: Fitted) -> list[Chapter]:
    [its_task] = [each for each in calibrating_tasks().values() if isinstance(fitted.calibration, each.model)]
    return its_task.chapters(fitted)


def write_page(fitted: Fitted) -> Path:
    """Among the user's files. Another database may have a calibration of the same name, whose page is kept."""
    name = fitted.calibration.name
    stem = user_folder() / "calibrations" / re.sub(r"\W", "-", f"calibration-{name}")
    paths = (Path(f"{stem}.html" if number == 1 else f"{stem} ({number}).html") for number in count(1))
    path = next(each for each in paths if not each.exists())
    page = chapters_html("Calibration", name, calibration_chapters(fitted), fitted.simulated)
    with suppress(OSError):  # writing then fails too, and says why
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, page.encode(), overwrite=False)
    return path
