"""Which study the pages are about, and what they all show of it."""

from flask import render_template, request, session

from fextask.console.state import database
from fextask.store.people.enrolments import study_names
from fextask.studies.plan.stored import Study, find_study
from fextask.studies.writing import progress as words


def chosen_study() -> Study | None:
    """The choice is remembered until the console closes."""
    names = list(study_names(database()).values())
    if request.values.get("study") in names:
        session["study"] = request.values["study"]
    if not names:
        return None
    name = session["study"] if session.get("study") in names else names[0]
    return find_study(database(), name)


def render_study_page(template: str, study: Study | None, **values: object) -> str:
    return render_template(template, study=study, studies=study_names(database()).values(), words=words, **values)
