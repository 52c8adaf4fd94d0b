"""The caseload: find, add, edit, archive and erase a child."""

from functools import partial

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from fextask.casework import children
from fextask.console import forms
from fextask.console.state import child_or_404, console, database, in_example
from fextask.errors import FextaskError
from fextask.records import age_months
from fextask.simulation.example import fill_example
from fextask.store import erasure
from fextask.store.children import edit_child, search_children, select_children, sharing_an_id
from fextask.store.database import Database

pages = Blueprint("caseload", __name__)
PAGE = 20


@pages.route("/", methods=["GET", "POST"])
def index() -> str:
    """The search is posted, so that no name ends up in the browser's history."""
    text, archived = request.form.get("search", "").strip(), forms.ticked("archived")
    page = min(max(request.form.get("page", 0, type=int), 0), 10**6)
    found = search_children(database(), text, archived, page * PAGE, PAGE + 1)
    empty = not (found or text or archived or page or search_children(database(), "", True, 0, 1))
    return render_template(
        "caseload.html",
        children=found[:PAGE],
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
    if forms.posted():
        code = forms.read("code", partial(children.unused_id, db, keeping=child))
        name = forms.read("name", children.clean_name)
        born = forms.read("born", forms.optional(lambda text: children.plausible_birth(forms.day(text))))
        if code and not forms.faults():
            if child is None:
                return redirect(url_for("child.consent", uuid=children.add_child(db, code, name, born).uuid))
            typed = {"code": code, "name": name, "born": born, "archived": forms.ticked("archived")}
            edit_child(
                db, child.uuid, {field: value for field, value in typed.items() if value != getattr(child, field)}
            )
            flash("Saved.")
            return redirect(url_for("child.overview", uuid=child.uuid))
    namesakes = select_children(db, child.shared_code) if child and child.shared_code else []
    return render_template("edit.html", child=child, namesakes=[each for each in namesakes if each != child])


@pages.post("/children/<uuid>/link")
def link(uuid: str) -> ResponseReturnValue:
    if not forms.ticked("sure"):
        raise FextaskError("Nothing was linked. Tick the box to confirm that they are the same child.")
    kept = children.link_children(database(), child_or_404(uuid), child_or_404(request.form.get("other", "")))
    flash("The records are now one.")
    return redirect(url_for("child.overview", uuid=kept))


@pages.route("/children/<uuid>/erase", methods=["GET", "POST"])
def erase(uuid: str) -> ResponseReturnValue:
    child = child_or_404(uuid)
    if forms.posted():
        if forms.read("confirm", children.clean_id) == child.code:
            erasure.erase(database(), child.uuid)
            flash("The child's record is erased.")
            return redirect(url_for("caseload.index"))
        forms.faults()["confirm"] = "That is not this child's ID. Nothing was erased."
    return render_template("erase.html", child=child)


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
