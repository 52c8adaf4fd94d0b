"""Erase a child, and finish an erasure that was interrupted."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import StringField

from fextask.children import details
from fextask.console.state import child_or_404, database
from fextask.console.web import forms
from fextask.sessions.tickets.in_words import picture_in_words
from fextask.sessions.tickets.issuing import current_tickets
from fextask.store.merge.handover_words import ERASING_SPREADS
from fextask.store.people import erasure
from fextask.store.people.handovers import has_been_handed_over

pages = Blueprint("erasure", __name__)
_ON_A_TABLET = "Erasing cannot reach a tablet. Have the child removed there too, where they are the {picture}."


class EraseForm(forms.Form):
    confirm = StringField("Type the child's ID to confirm")


@pages.route("/children/<uuid>/erase", methods=["GET", "POST"])
def erase(uuid: str) -> ResponseReturnValue:
    child = child_or_404(uuid)
    form = EraseForm()
    pictures = [picture_in_words(each.ticket.sign_in) for each in current_tickets(database(), [child])]
    on_tablets = "".join(_ON_A_TABLET.format(picture=picture) for picture in pictures)
    if form.sent:
        if details.clean_text(form.confirm.data or "", "ID", details.MAX_NAME) == child.code:
            erasure.erase(database(), child.uuid)
            flash(f"The child's record is erased. {on_tablets}".strip())
            return redirect(url_for("caseload.index"))
        form.refuse("confirm", "That is not this child's ID. Nothing was erased.")
    spreads = ERASING_SPREADS if has_been_handed_over(database(), child.uuid) else ""
    return render_template("children/erase.html", child=child, form=form, on_tablets=on_tablets, spreads=spreads)


@pages.post("/erasure/finish")
def finish() -> ResponseReturnValue:
    erasure.scrub(database())
    flash("The erasure is finished.")
    return redirect(url_for("caseload.index"))
