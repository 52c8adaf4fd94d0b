"""Start a visit of a child's course, from any page."""

from datetime import date

from flask import flash

from fextask.console.state import console, database, in_example
from fextask.errors import FextaskError
from fextask.sessions.visiting import course_in_charge, protocols_left
from fextask.store.people.children import Child


def start_visit(child: Child, visit: str, show_results: bool) -> bool:
    """Returns whether it started. Everything is checked again, since the page may have been open for a while."""
    db = database()
    walk = course_in_charge(db, child, date.today())
    if walk is None or walk.coming is None or walk.coming.visit.name != visit:
        flash("That visit is no longer the next one. This page is now up to date.", "warning")
        return False
    try:
        if in_example():
            raise FextaskError("This child is simulated. Add a real child to give a visit.")
        protocols_left(db, child, walk.coming)
    except FextaskError as error:
        flash(error.problem, "warning")
        return False
    options = [f"--child={child.code}", f"--visit={visit}"]
    if walk.coming.resumable:
        options.append("--resume")
    console().start(["run", *options], child if show_results else None)
    return True
