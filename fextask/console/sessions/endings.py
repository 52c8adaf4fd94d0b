"""Tell the adult how a game ended. This goes by the stored session, since PsychoPy may exit with 0 on an error."""

from flask import flash, url_for

from fextask.console.state import Launch, blind, database
from fextask.document.names import protocol_name
from fextask.play.records import Status
from fextask.results.session_table import session_frame
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import sessions_run_since
from fextask.wording import listed

_KEPT = "What was played is saved, and the session can be resumed."
_NO_ANSWER = "The child had not given any answer yet, so next time just start again."
_STOPPED = {
    "no_assent": "The child said no, so nothing more was played. You can offer it again another time.",
    "child": "The child chose to stop. {next_step}",
    "adult": "You stopped the session. {next_step}",
    "rest": "The first sitting is over. {next_step}",
    "consent_withdrawn": "The session stopped because consent was withdrawn.",
}


def report_on(launch: Launch) -> str:
    """Returns the page to go on to."""
    failure = launch.job.failure()
    if launch.earlier_runs is None:
        flash(failure or "The try-out is over. Nothing from it is kept.", "warning" if failure else "message")
        return launch.page
    played = sessions_run_since(database(), launch.earlier_runs)
    seats = [session_frame(database(), Selection(sessions=[each])).to_dict("records") for each in played]
    if not (seats and seats[-1]):
        flash(f"The session did not begin. {failure or ''}", "warning")
        return launch.page
    *earlier, last = (each[0] for each in seats if each)
    finished = [protocol_name(each["protocol"]) for each in (*earlier, last) if each["status"] == Status.COMPLETE]
    next_step = _KEPT if last["answered"] else _NO_ANSWER
    if finished:
        flash(f"Finished and saved: {listed(finished)}." if earlier else "The session is finished and saved.")
    if last["status"] == Status.STOPPED and not failure:
        said = _STOPPED.get(last["stop_reason"], "The session was stopped. {next_step}")
        flash(said.format(next_step=next_step), "warning")
    elif last["status"] != Status.COMPLETE:
        flash(f"The session did not run to its end. {failure or ''} {next_step}", "warning")
    elif failure:
        flash(f"After that, something went wrong. {failure}", "warning")
    if launch.child is None or blind() or earlier:
        return launch.page
    return url_for("session.index", uuid=launch.child, session_uuid=played[-1])
