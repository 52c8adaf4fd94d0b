"""The list of children, with a search and what each one needs next."""

from datetime import date

from flask import Blueprint, render_template
from wtforms import BooleanField, IntegerField, SearchField

from fextask.console.state import database
from fextask.console.web import forms
from fextask.sessions.caseload import attention
from fextask.store.people import erasure
from fextask.store.people.children import search_children, sharing_an_id
from fextask.store.people.months import age_months

pages = Blueprint("caseload", __name__)
ROWS_PER_PAGE = 20


class SearchForm(forms.Form):
    search = SearchField("Name or ID", default="")
    archived = BooleanField("Archived")
    page = IntegerField()


@pages.route("/", methods=["GET", "POST"])
def index() -> str:
    """The search is posted, so that no name ends up in the browser's history."""
    form = SearchForm()
    text, archived = (form.search.data or "").strip(), form.archived.data
    page = min(max(form.page.data or 0, 0), 10**6)
    found = search_children(database(), text, archived, page * ROWS_PER_PAGE, ROWS_PER_PAGE + 1)
    is_unfiltered = not (text or archived or page)
    empty = is_unfiltered and not found and not search_children(database(), "", archived=True, skip=0, count=1)
    return render_template(
        "children/caseload.html",
        form=form,
        children=found[:ROWS_PER_PAGE],
        attention=attention(database(), found[:ROWS_PER_PAGE], date.today()),
        more=len(found) > ROWS_PER_PAGE,
        page=page,
        empty=empty,
        age=age_months,
        sharing=sharing_an_id(database()),
        owed=erasure.scrub_is_owed(database()),
    )
