"""The list of children, with a search and what each one needs next."""

import sys
from datetime import date

from flask import Blueprint, render_template
from wtforms import BooleanField, IntegerField, SearchField

from fextask.console.state import database
from fextask.console.web import forms
from fextask.sessions.caseload import attention
from fextask.sessions.tablet_practice import any_tickets, tablet_practice
from fextask.store.database import Database
from fextask.store.people import erasure
from fextask.store.people.children import Child, search_children, sharing_an_id
from fextask.store.people.months import age_months

pages = Blueprint("caseload", __name__)
ROWS_PER_PAGE = 20


class SearchForm(forms.Form):
    search = SearchField("Name or ID", default="")
    archived = BooleanField("Archived")
    tablet = BooleanField("Tablet needs attention")
    page = IntegerField()


@pages.route("/", methods=["GET", "POST"])
def index() -> str:
    """The search is posted, so that no name ends up in the browser's history."""
    form = SearchForm()
    text, archived = (form.search.data or "").strip(), form.archived.data
    page = min(max(form.page.data or 0, 0), 10**6)
    search = _needing_attention_on_a_tablet if form.tablet.data else search_children
    found = search(database(), text, archived, page * ROWS_PER_PAGE, ROWS_PER_PAGE + 1)
    is_unfiltered = not (text or archived or page or form.tablet.data)
    empty = is_unfiltered and not found and not search_children(database(), "", archived=True, skip=0, count=1)
    return render_template(
        "children/caseload.html",
        form=form,
        children=found[:ROWS_PER_PAGE],
        attention=attention(database(), found[:ROWS_PER_PAGE], date.today()),
        uses_tablets=any_tickets(database()),
        practice=tablet_practice(database(), found[:ROWS_PER_PAGE], date.today()),
        more=len(found) > ROWS_PER_PAGE,
        page=page,
        empty=empty,
        age=age_months,
        sharing=sharing_an_id(database()),
        owed=erasure.scrub_is_owed(database()),
    )


def _needing_attention_on_a_tablet(db: Database, text: str, archived: bool, skip: int, count: int) -> list[Child]:
    matching = search_children(db, text, archived, 0, sys.maxsize)
    practice = tablet_practice(db, matching, date.today())
    chosen = [child for child in matching if child.uuid in practice and practice[child.uuid].needs_attention]
    return chosen[skip : skip + count]
