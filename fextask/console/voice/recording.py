"""Record a language's lines, hear them, and send them to tablets. `static/recording.js` works the microphone."""

import io
from datetime import date

from flask import Blueprint, Response, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from fextask.console.state import require_own_database
from fextask.console.voice.languages import script_or_404
from fextask.console.web.downloads import attachment
from fextask.errors import FextaskError
from fextask.files.languages import Script, english_script, load_script
from fextask.files.mp3 import RATE, as_mp3
from fextask.files.own_languages import keep_recording, remove_recording
from fextask.files.takes import LONGEST_S, LONGEST_TAKE_S, TOO_LONG, clip_from
from fextask.sessions.line_groups import line_groups
from fextask.sessions.tickets.voices import voice_file

pages = Blueprint("recording", __name__, url_prefix="/voice/<code>")
_LARGEST_REQUEST_BYTES = 2 * LONGEST_TAKE_S * RATE * 4  # the page stops a take soon after it has become too long


@pages.get("/")
def index(code: str) -> str:
    return render_template(
        "voice/recording.html",
        script=script_or_404(code),
        english=english_script().spoken,
        groups=line_groups(),
        outdated=request.args.getlist("outdated"),
        longest_s=LONGEST_S,
        longest_take_s=LONGEST_TAKE_S,
        rate=RATE,
    )


@pages.get("/lines/<line>.mp3")
def clip(code: str, line: str) -> Response:
    """As a tablet would play it."""
    path = script_or_404(code).recordings.get(line) or abort(404)
    return send_file(io.BytesIO(as_mp3(path)), mimetype="audio/mpeg")


@pages.route("/lines/<line>.mp3", methods=["PUT", "DELETE"])
def change(code: str, line: str) -> ResponseReturnValue:
    """Answers with whose voice the line then has, or with a fault."""
    if (request.content_length or 0) > _LARGEST_REQUEST_BYTES:
        return {"fault": TOO_LONG}, 413
    try:
        require_own_database()
        if request.method == "PUT":
            keep_recording(code, line, clip_from(request.get_data(), line))
        else:
            remove_recording(code, line)
    except FextaskError as error:
        return {"fault": error.problem}, 409
    return {"voice": whose_voice(load_script(code), line)}


@pages.app_template_global()
def whose_voice(script: Script, line: str) -> str:
    if line not in script.recordings:
        return "none"
    return "own" if line in script.own_recordings else "shipped"


@pages.get("/voice.txt")
def file(code: str) -> Response:
    return attachment(f"fextask-voice-{code}-{date.today()}.txt", voice_file(code).encode())
