"""Take in files of results from tablets, and say what came of each."""

from dataclasses import dataclass
from pathlib import PureWindowsPath

from flask import Blueprint, render_template
from werkzeug.datastructures import FileStorage
from wtforms import MultipleFileField

from fextask.console.state import database, require_own_database
from fextask.console.web import forms
from fextask.errors import EntryError, StoreError
from fextask.sessions.tickets.collecting import collect
from fextask.sessions.tickets.results_file import LARGEST_FILE_BYTES

pages = Blueprint("collecting", __name__, url_prefix="/tablets")


class CollectForm(forms.Form):
    files = MultipleFileField(
        "Files of results", description="You can choose several at once. Collecting a file twice does no harm."
    )


@dataclass(frozen=True)
class Account:
    """Of one file, which its first sentence names."""

    sentences: list[str]
    refused: bool = False


@pages.post("/collected")
def index() -> str:
    """The accounts are a page and not messages, since those of a class would not fit in a cookie."""
    require_own_database()
    form = CollectForm()
    chosen = [each for each in form.files.data or [] if isinstance(each, FileStorage) and each.filename]
    if not chosen:
        form.refuse("files", "Choose at least one file.")
    return render_template("tablets/collected.html", collect=form, accounts=[_take_in(each) for each in chosen])


def _take_in(upload: FileStorage) -> Account:
    name = PureWindowsPath(upload.filename or "").name[-80:]
    try:
        collected = collect(database(), name, upload.read(LARGEST_FILE_BYTES + 1))
    except EntryError as error:
        return Account([error.problem], refused=True)
    except StoreError as error:
        return Account([f"Nothing was collected from {name}. {error.problem}"], refused=True)
    return Account(collected.in_words().splitlines())
