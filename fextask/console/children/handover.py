"""Hand a child over to a colleague, and deal with the copy that stays here."""

from dataclasses import replace
from datetime import date
from functools import partial

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import StringField

from fextask.children import details
from fextask.console.state import child_or_404, database, require_own_database
from fextask.console.web import forms
from fextask.console.web.downloads import named_for
from fextask.console.web.passphrases import SealingForm
from fextask.store.merge.handover import remove_own_copy, staying_behind, write_handover

pages = Blueprint("handover", __name__)


class RemoveForm(forms.Form):
    confirm = StringField("Once your colleague has taken the child in, type the child's ID")


@pages.route("/children/<uuid>/handover", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    if forms.posted():
        require_own_database()
    sealing, removing = SealingForm("handover"), RemoveForm("remove")
    if sealing.sent:
        name = f"handover-{named_for(child)}-{date.today()}"
        if download := sealing.download_sealed(name, partial(write_handover, db, child)):
            return download
    if forms.posted("archive"):
        details.change_details(db, child, replace(child, archived=True))
        flash("The child is archived.")
        return redirect(url_for("caseload.index"))
    if removing.sent:
        with removing.refusals(beside="confirm"):
            if details.clean_text(removing.confirm.data or "", "ID", details.MAX_NAME) == child.code:
                remove_own_copy(db, child)
                flash("Your copy is removed. Make a new backup, since your older ones still hold the child.")
                return redirect(url_for("caseload.index"))
            removing.refuse("confirm", "That is not this child's ID. Nothing was removed.")
    shared_games, in_study = staying_behind(db, child)
    return render_template(
        "children/handover.html",
        child=child,
        sealing=sealing,
        removing=removing,
        shared_games=shared_games,
        in_study=in_study,
    )
