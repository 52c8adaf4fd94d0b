"""The table of children: where each stands, what needs doing today, and what to do for several at once."""

import sys
from collections.abc import Sequence
from datetime import date, datetime

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, IntegerField, SearchField, SelectField

from fextask.children.classes import same_class
from fextask.console.classes.chosen import MOST_NAMED
from fextask.console.courses.visits import start_visit
from fextask.console.state import child_or_404, database, require_own_database
from fextask.console.tablets.tablets import tell_remarks
from fextask.console.web import forms
from fextask.errors import EntryError
from fextask.reports.term_review import reviews
from fextask.sessions.caseload import attention
from fextask.sessions.levels import TRAINING, reached_level
from fextask.sessions.tickets.for_courses import has_practice, issue_for_courses
from fextask.store.people import erasure
from fextask.store.people.children import Child, class_names, search_children, select_children, sharing_an_id
from fextask.store.people.months import age_months
from fextask.tasks.protocols import load_protocol
from fextask.wording import counted, listed_up_to

pages = Blueprint("caseload", __name__)
ROWS_PER_PAGE = 30
ROWS_OF_A_CLASS = 60  # so that a class is ticked in one go
_FOR_SEVERAL = {
    "consent": "class_consent.index",
    "course": "course.for_several",
    "tickets": "tablets.index",
    "reports": "class_reports.index",
    "term": "term.for_several",
}


class SearchForm(forms.Form):
    search = SearchField("Name or ID", default="")
    class_name = SelectField("Class", validate_choice=False)  # it may have emptied since it was chosen
    needed = BooleanField("Needs attention")
    archived = BooleanField("Archived")
    page = IntegerField()


@pages.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    """The search is posted, so that no name ends up in the browser's history."""
    if "start" in request.form:
        uuid, _, visit = request.form["start"].partition(" ")
        if start_visit(child_or_404(uuid), visit, show_results=False):
            return redirect(url_for("lock.unlock"))
    elif request.form.get("several") in _FOR_SEVERAL and (page := _for_those_ticked(request.form["several"])):
        return redirect(page)
    db, form, today = database(), _search_form(), date.today()
    rows = ROWS_OF_A_CLASS if form.class_name.data else ROWS_PER_PAGE
    number = min(max(form.page.data or 0, 0), 10**6)
    found = _found(form, number * rows, rows + 1)
    children, training = found[:rows], load_protocol(TRAINING)
    return render_template(
        "children/caseload.html",
        form=form,
        children=children,
        attention=attention(db, children, today),
        reviews=reviews(db, children, game_only=True),
        levels={child.uuid: reached_level(db, child, training) for child in children},
        more=len(found) > rows,
        page=number,
        empty=not found and not any(search_children(db, "", archived, 0, 1) for archived in (False, True)),
        age=age_months,
        sharing=sharing_an_id(db),
        owed=erasure.scrub_is_owed(db),
    )


def _search_form() -> SearchForm:
    """The class is remembered, so that she comes back to it after each child."""
    classes = class_names(database())
    form = SearchForm(class_name=request.args.get("class_name", session.get("class_name")))
    form.class_name.choices = {"": "All classes"} | forms.choices(classes)
    form.class_name.data = next((name for name in classes if same_class(name, form.class_name.data)), "")
    session["class_name"] = form.class_name.data
    return form


def _found(form: SearchForm, skip: int, count: int) -> list[Child]:
    """A search by name goes through every class."""
    db, text, archived = database(), (form.search.data or "").strip(), form.archived.data
    class_name = None if text or archived else form.class_name.data
    if not form.needed.data:
        return search_children(db, text, archived, skip, count, class_name)
    matching = search_children(db, text, archived, 0, sys.maxsize, class_name)
    needs = attention(db, matching, date.today())
    return [child for child in matching if needs[child.uuid].is_needed][skip : skip + count]


def _for_those_ticked(action: str) -> str | None:
    """The page to go on to, or None to stay."""
    db, ticked = database(), set(request.form.getlist("child"))
    children = [child for child in select_children(db) if child.uuid in ticked]
    if not children:
        flash("Tick at least one child first, or press Tick all.", "warning")
        return None
    if action == "tickets" and any(has_practice(db, child, datetime.now()) for child in children):
        return _make_tickets(children)
    return url_for(_FOR_SEVERAL[action], child=[child.uuid for child in children])


def _make_tickets(children: Sequence[Child]) -> str | None:
    require_own_database()
    try:
        outcome = issue_for_courses(database(), children, datetime.now().astimezone())
    except EntryError as error:
        flash(error.problem, "warning")
        return None
    if outcome.issued:
        flash(f"Made {counted(len(outcome.issued), 'ticket')}.")
        tell_remarks(outcome.issued)
    for reason, passed_over in outcome.passed_over.items():
        flash(
            f"No new ticket for {listed_up_to(MOST_NAMED, [each.code for each in passed_over])}: {reason}.", "warning"
        )
    return url_for("cards.index", child=[each.child.uuid for each in outcome.issued]) if outcome.issued else None
