"""Use a file that was sent with a form."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from flask import flash, request
from werkzeug.utils import secure_filename

from fextask.console import forms
from fextask.console.state import in_example
from fextask.errors import FextaskError


def with_upload(field: str, use: Callable[[Path], str]) -> bool:
    """The file is read under a safe name and then deleted. A refusal goes beside its field."""
    upload = request.files.get(field)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            if in_example():
                raise FextaskError("Leave the simulated example first.")
            if not upload or not upload.filename:
                raise FextaskError("Choose a file.")
            upload.save(path := Path(scratch, f"file-{secure_filename(upload.filename)[-80:]}"))
            flash(use(path).strip()[:1000])
        except FextaskError as error:
            said = str(error).replace(str(Path(scratch, "file-")), "")
            forms.faults()[field] = said.replace("--dates", 'the choice "Dates":').replace(
                "--decimal", 'the choice "Decimals":'
            )
    return not forms.faults()
