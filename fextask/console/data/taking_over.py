"""Take in a child whom a colleague has handed over."""

from pathlib import Path

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import FileField, PasswordField

from fextask.console.state import database
from fextask.console.web import forms
from fextask.console.web.uploads import with_upload
from fextask.store.merge.files import merge_files
from fextask.store.merge.handover_words import arrival_in_words
from fextask.store.merge.messages import consequences
from fextask.store.merge.taking_over import Arrival

pages = Blueprint("taking_over", __name__)


class TakeOverForm(forms.Form):
    file = FileField("Handover file")
    passphrase = PasswordField("Passphrase", description="Your colleague chose it.")


@pages.route("/data/handover", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = TakeOverForm()
    arrivals: list[Arrival] = []

    def take_in(path: Path) -> list[str]:
        merged = merge_files(database(), [path], {path: form.passphrase.data or ""}, only_handovers=True)
        arrivals.extend(merged.arrivals)
        return [*arrival_in_words(arrivals[0]), *consequences(database(), merged)]

    if form.sent and with_upload(form, "file", take_in):
        child = arrivals[0].child
        return redirect(url_for("child.overview", uuid=child) if child else url_for("taking_over.index"))
    return render_template("data/take_over.html", form=form)
