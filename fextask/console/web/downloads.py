"""Send a file to the browser, and leave no copy of it behind."""

import io
import shutil
from collections.abc import Callable
from datetime import date
from pathlib import Path

from flask import Response, send_file

from fextask.files.scratch import scratch_folder
from fextask.reports.class_reports import file_stem
from fextask.store.people.children import Child


def named_for(child: Child) -> str:
    """The child's ID, as the start of a file's name."""
    return file_stem(child.code)


def attachment(name: str, content: bytes) -> Response:
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)


def written(name: str, write: Callable[[Path], object]) -> Response:
    """`write` makes a file at the path that it is given, which has the ending of `name`."""
    with scratch_folder() as scratch:
        path = Path(scratch, "file").with_suffix(Path(name).suffix)
        write(path)
        return attachment(name, path.read_bytes())


def zipped(name: str, write: Callable[[Path], object]) -> Response:
    """`write` fills a folder."""
    with scratch_folder() as scratch:
        write(Path(scratch, "files"))
        content = Path(shutil.make_archive(f"{scratch}/all", "zip", f"{scratch}/files")).read_bytes()
    return attachment(f"{name}-{date.today()}.zip", content)
