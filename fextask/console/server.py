"""Put the console together, and serve it on loopback."""

import logging
import secrets
import webbrowser
from collections.abc import Callable
from datetime import date
from pathlib import Path, PurePosixPath

import waitress
from flask import Flask, Response, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFProtect
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from fextask.assets import art_path
from fextask.console.children import (
    accommodations,
    caseload,
    child,
    consent,
    covariates,
    details,
    erasure,
    ethics,
    example,
    goals,
    handover,
    notes,
    outcomes,
)
from fextask.console.classes import class_consent, class_reports
from fextask.console.courses import courses, end_of_term, giving
from fextask.console.data import importing, overview, restoring, taking_over
from fextask.console.help import help_pages
from fextask.console.results import norms, reports, session
from fextask.console.sessions import board_games, levels, protocols, rig
from fextask.console.state import Console, blind, in_example
from fextask.console.studies import assessor, due, laptops, progress
from fextask.console.tablets import cards, collecting, tablets
from fextask.console.voice import languages, recording
from fextask.console.web import double_clicks, drafts, guard, lock, navigation
from fextask.document.names import accommodation_names, protocol_name
from fextask.document.numbers import shown, span
from fextask.errors import FextaskError, StoreError
from fextask.files.scratch import scratch_folder
from fextask.files.sealing import LARGEST_SEALED_BYTES
from fextask.store.backup.contents import is_damaged

MAX_UPLOAD_BYTES = 2**30  # a backup; other forms keep to Flask's own limit
# Flask would ask Windows' registry, which on some laptops calls a script plain text. The browser then does not run it.
FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_MODULES_WITH_PAGES = (
    double_clicks,
    drafts,
    lock,
    accommodations,
    caseload,
    child,
    consent,
    covariates,
    details,
    erasure,
    ethics,
    example,
    goals,
    handover,
    notes,
    outcomes,
    class_consent,
    class_reports,
    courses,
    giving,
    end_of_term,
    board_games,
    levels,
    protocols,
    rig,
    tablets,
    cards,
    collecting,
    languages,
    recording,
    norms,
    reports,
    session,
    assessor,
    due,
    laptops,
    progress,
    importing,
    overview,
    restoring,
    taking_over,
    help_pages,
)


def create_app(state: Console) -> Flask:
    app = Flask(__name__)
    app.extensions["fextask"] = state
    app.config.update(
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME=f"fextask-{secrets.token_hex(4)}",  # cookies ignore ports, and two consoles may be open
        SESSION_COOKIE_SAMESITE="Strict",
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES,
    )
    app.register_blueprint(guard.pages)  # first, so that its checks run before any other
    CSRFProtect(app)
    for module in _MODULES_WITH_PAGES:
        app.register_blueprint(module.pages)
    logo = Markup(art_path("potion_1").read_text(encoding="utf-8"))
    app.jinja_env.globals.update(
        blind=blind,
        may_see=guard.may_see,
        menu=navigation.menu,
        in_example=in_example,
        today=date.today,
        shown=shown,
        span=span,
        logo=logo,
        once=secrets.token_hex,
    )

    app.add_template_filter(protocol_name)
    app.add_template_filter(accommodation_names)

    @app.after_request
    def name_the_type(response: Response) -> Response:
        is_a_file, ending = response.direct_passthrough, PurePosixPath(request.path).suffix
        if is_a_file and ending in FILE_TYPES:
            response.mimetype = FILE_TYPES[ending]
        return response

    @app.teardown_request
    def close_database(_: BaseException | None) -> None:
        if opened := g.pop("database", None):
            opened.close()

    @app.errorhandler(FextaskError)
    def refused(error: FextaskError) -> ResponseReturnValue:
        if isinstance(error, StoreError) and request.blueprint != "restoring" and is_damaged(state.database):
            return redirect(url_for("restoring.index"))
        return render_template("refused.html", message=error.problem), 409

    @app.errorhandler(OSError)
    def disk_failed(error: OSError) -> tuple[str, int]:
        """Uploads and downloads pass through temporary files."""
        app.logger.error("A request failed.", exc_info=error)
        message = f"A file could not be read or written: {error.strerror or error}. Check this computer's free space."
        return render_template("refused.html", message=message), 500

    @app.errorhandler(HTTPException)
    def turned_away(error: HTTPException) -> tuple[str, int]:
        return render_template(
            "refused.html", message=error.description, stranger=not guard.is_admitted()
        ), error.code or 500

    return app


def serve(database: Path, port: int, idle_s: float, browser: bool, tell: Callable[[str], None]) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with scratch_folder() as scratch:
        state = Console(database, Path(scratch, "example.db"), idle_s)
        try:
            # One request at a time: there is one user, and then two clicks cannot start two sessions.
            # A request with a sealed file has its passphrase too, so it is held in memory and not spooled to disk.
            server = waitress.create_server(
                create_app(state), host="127.0.0.1", port=port, threads=1, inbuf_overflow=LARGEST_SEALED_BYTES
            )
        except OSError as error:
            raise FextaskError(
                f"Cannot listen on port {port}: {error.strerror}. Leave out --port to take a free one."
            ) from error
        state.port = int(server.effective_port)
        link = f"http://127.0.0.1:{state.port}/?key={state.secret}"
        tell(f"The console is at {link}\nKeep this window open while you work. Close it, or press Ctrl+C, to stop.")
        if browser:
            webbrowser.open(link)
        server.run()
