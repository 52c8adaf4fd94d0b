"""The caseload: find, add, edit, archive and erase a child."""

from dataclasses import replace
from datetime import date
from functools import partial

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, IntegerField, SearchField, StringField
from wtforms.validators import Optional

from fextask.children import details
from fextask.console.state import child_or_404, console, database, in_example
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.sessions.caseload import attention
from fextask.sessions.simulated.example import fill_example
from fextask.store.database import Database
from fextask.store.people import erasure
from fextask.store.people.children import Child, search_children, select_children, sharing_an_id
from fextask.store.people.months import age_months

pages = Blueprint("caseload", __name__)
PAGE = 20


class SearchForm(forms.Form):
    search = SearchField("Name or ID", default="")
    archived = BooleanField("Archived")
    page = IntegerField()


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
    archived = BooleanField("Archived", description="Hidden from the caseload. Nothing is deleted.")


class EraseForm(forms.Form):
    confirm = StringField("Type the child's ID to confirm")


@pages.route("/", methods=["GET", "POST"])
def index() -> str:
    """The search is posted, so that no name ends up in the browser's history."""
    form = SearchForm()
    text, archived = (form.search.data or "").strip(), form.archived.data
    page = min(max(form.page.data or 0, 0), 10**6)
    found = search_children(database(), text, archived, page * PAGE, PAGE + 1)
    empty = not (found or text or archived or page or search_children(database(), "", True, 0, 1))
    return render_template(
        "children/caseload.html",
        form=form,
        children=found[:PAGE],
        attention=attention(database(), found[:PAGE], date.today()),
        more=len(found) > PAGE,
        page=page,
        empty=empty,
        age=age_months,
        sharing=sharing_an_id(database()),
        owed=erasure.scrub_is_owed(database()),
    )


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
            added = details.add_child(db, form.code.data or "", form.name.data, form.born.data)
            _doubt(added)
            return redirect(url_for("consent.index", uuid=added.uuid))
        details.change_details(db, child, replace(child, **form.data))
        flash("Saved.")
        if (changed := child_or_404(child.uuid)).code != child.code:
            _doubt(changed)
        return redirect(url_for("child.overview", uuid=child.uuid))
    namesakes = select_children(db, child.shared_code) if child and child.shared_code else []
    return render_template(
        "children/edit.html", child=child, form=form, namesakes=[each for each in namesakes if each != child]
    )


def _doubt(child: Child) -> None:
    if doubt := details.doubt_about_id(database(), child):
        flash(doubt, "warning")


@pages.post("/children/<uuid>/link")
def link(uuid: str) -> ResponseReturnValue:
    if "sure" not in request.form:
        raise FextaskError("Nothing was linked. Tick the box to confirm that they are the same child.")
    kept = details.link_children(database(), child_or_404(uuid), child_or_404(request.form.get("other", "")))
    flash("The records are now one.")
    return redirect(url_for("child.overview", uuid=kept))


@pages.route("/children/<uuid>/erase", methods=["GET", "POST"])
def erase(uuid: str) -> ResponseReturnValue:
    child = child_or_404(uuid)
    form = EraseForm()
    if form.sent:
        if details.clean_text(form.confirm.data or "", "ID", details.MAX_NAME) == child.code:
            erasure.erase(database(), child.uuid)
            flash("The child's record is erased.")
            return redirect(url_for("caseload.index"))
        form.refuse("confirm", "That is not this child's ID. Nothing was erased.")
    return render_template("children/erase.html", child=child, form=form)


@pages.post("/erasure/finish")
def finish_erasure() -> ResponseReturnValue:
    erasure.scrub(database())
    flash("The erasure is finished.")
    return redirect(url_for("caseload.index"))


@pages.post("/example")
def example() -> ResponseReturnValue:
    """The example has a database of its own, which is thrown away when the console closes."""
    session["example"] = forms.posted("enter")
    if session["example"] and not console().example.exists():
        with Database(console().example, write=True) as db:
            fill_example(db)
    return redirect(url_for("caseload.index"))
