"""Tell the adult how a game ended. This goes by the stored session, since PsychoPy may exit with 0 on an error."""

from flask import flash, url_for

from fextask.console.state import Launch, blind, database
from fextask.play.records import Status
from fextask.results.session_table import session_frame
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import count_runs, last_run

_KEPT = "What was played is saved, and the session can be resumed."
_STOPPED = {
    "no_assent": "The child said no, so nothing more was played. You can offer it again another time.",
    "child": f"The child chose to stop. {_KEPT}",
    "adult": f"You stopped the session. {_KEPT}",
    "rest": f"The first sitting is over. {_KEPT}",
    "consent_withdrawn": "The session stopped because consent was withdrawn.",
}


def report_on(launch: Launch) -> str:
    """Returns the page to go on to."""
    failure = launch.job.failure()
    if launch.earlier_runs is None:
        flash(failure or "The try-out is over. Nothing from it is kept.", "warning" if failure else "message")
        return launch.page
    session = last_run(database()) if count_runs(database()) > launch.earlier_runs else None
    seats = session_frame(database(), Selection(sessions=[session])).to_dict("records") if session else []
    if not seats:
        flash(f"The session did not begin. {failure or ''}", "warning")
        return launch.page
    if seats[0]["status"] == Status.COMPLETE:
        flash("The session is finished and saved.")
    elif seats[0]["status"] == Status.STOPPED and not failure:
        flash(_STOPPED.get(seats[0]["stop_reason"], f"The session was stopped. {_KEPT}"), "warning")
    else:
        flash(f"The session did not run to its end. {failure or ''} {_KEPT}", "warning")
    if launch.child is None or blind():
        return launch.page
    return url_for("session.index", uuid=launch.child, session_uuid=session)
