"""Add a child, change their details, and link two records of one child."""

from dataclasses import replace
from functools import partial

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, StringField
from wtforms.validators import Optional

from fextask.children import details
from fextask.console.state import child_or_404, database, in_example
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.store.people.children import Child, class_names, select_children

pages = Blueprint("details", __name__)


class DetailsForm(forms.Form):
    code = StringField("ID", description="A code such as C01. Exports carry it, so do not use a name.")
    name = StringField(
        "Name",
        [forms.checked_by(details.clean_name)],
        description="Optional. It appears in reports, and never in study exports.",
    )
    born = forms.DayField(
        "Date of birth",
        [Optional(), forms.checked_by(details.plausible_birth)],
        description="Optional, as year-month-day: 2020-03-14.",
    )
    class_name = StringField(
        "Class",
        [forms.checked_by(details.clean_class)],
        description="Optional, such as 2b. It is never in study exports.",
    )
    archived = BooleanField("Archived", description="Hidden from the caseload. Nothing is deleted.")


@pages.route("/children/new", methods=["GET", "POST"])
@pages.route("/children/<uuid>/edit", methods=["GET", "POST"])
def edit(uuid: str | None = None) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid) if uuid else None
    if child is None and in_example():
        raise FextaskError("A child cannot be added to the example, which is thrown away. Leave it first.")
    form = DetailsForm(obj=child)
    form.code.validators = [forms.checked_by(partial(details.unused_id, db, keeping=child))]
    if form.accepted():
        if child is None:
            added = details.add_child(
                db, form.code.data or "", form.name.data, form.born.data, class_name=form.class_name.data
            )
            _warn_about_id(added)
            return redirect(url_for("consent.index", uuid=added.uuid))
        details.change_details(db, child, replace(child, **form.data))
        flash("Saved.")
        if (changed := child_or_404(child.uuid)).code != child.code:
            _warn_about_id(changed)
        return redirect(url_for("child.overview", uuid=child.uuid))
    namesakes = select_children(db, child.shared_code) if child and child.shared_code else []
    return render_template(
        "children/details.html",
        child=child,
        form=form,
        classes=class_names(db),
        namesakes=[each for each in namesakes if each != child],
    )


def _warn_about_id(child: Child) -> None:
    if doubt := details.doubt_about_id(database(), child):
        flash(doubt, "warning")


@pages.post("/children/<uuid>/link")
def link(uuid: str) -> ResponseReturnValue:
    if "sure" not in request.form:
        raise FextaskError("Nothing was linked. Tick the box to confirm that they are the same child.")
    kept = details.link_children(database(), child_or_404(uuid), child_or_404(request.form.get("other", "")))
    flash("The records are now one.")
    return redirect(url_for("child.overview", uuid=kept))
