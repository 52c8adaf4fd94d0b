"""Use a file that was sent with a form."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from flask import flash
from werkzeug.utils import secure_filename

from fextask.console.forms import Form, problem
from fextask.console.state import in_example
from fextask.errors import FextaskError


def with_upload(form: Form, field: str, use: Callable[[Path], list[str]]) -> bool:
    """The file is read under a safe name and then deleted. A refusal goes beside its field."""
    upload = form[field].data
    with tempfile.TemporaryDirectory() as scratch:
        prefix = str(Path(scratch, "file-"))
        try:
            if in_example():
                raise FextaskError("Leave the simulated example first.")
            if not getattr(upload, "filename", None):
                raise FextaskError("Choose a file.")
            path = Path(prefix + secure_filename(upload.filename)[-80:])
            upload.save(path)
            flash(" ".join(use(path))[:1000])
        except FextaskError as error:
            form.refuse(field, problem(error).replace(prefix, ""))  # the user knows the file by its own name
    return not form.errors
