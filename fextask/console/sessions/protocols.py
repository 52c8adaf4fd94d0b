"""The list of protocols, and the pages that make, show, change, try out and retire one."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fextask.console.sessions.witch_protocol_form import WitchProtocolForm, as_typed
from fextask.console.state import console, database, require_own_database
from fextask.console.web import forms
from fextask.files.protocols import bring_back, free_name, named_protocols, own_file, retire, retired_protocols
from fextask.files.toml import read_toml
from fextask.store.played.selection import protocol_names
from fextask.tasks.games import GAMES, parse_protocol
from fextask.tasks.protocols import change_protocol, load_protocol, save_protocol, usable_protocols

pages = Blueprint("protocols", __name__)


@pages.route("/protocols", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if forms.posted("back"):
        require_own_database()
        bring_back(request.form["which"])
        flash(f'"{request.form["which"]}" can be chosen again.')
        return redirect(request.path)
    form = WitchProtocolForm()
    if form.accepted():
        with form.refusals(beside="name"):
            require_own_database()
            name = free_name(form.data["name"])
            save_protocol(name, form.settings())
            flash(f'"{name}" is saved. Choose it on a child\'s page.')
            return redirect(request.path)
    usable = usable_protocols()
    faulty = [name for name in named_protocols() if name not in usable]
    return render_template(
        "sessions/protocols.html", form=form, protocols=usable, faulty=faulty, retired=retired_protocols()
    )


@pages.route("/protocols/<name>", methods=["GET", "POST"])
def protocol(name: str) -> ResponseReturnValue:
    if name not in named_protocols():
        abort(404, "There is no such protocol. It may have been retired.")
    if forms.posted("retire"):
        require_own_database()
        retire(name)
        flash(f'"{name}" is retired. Its sessions are kept, and you can bring it back.')
        return redirect(url_for("protocols.index"))
    loaded, own = load_protocol(name), own_file(name)
    if forms.posted("try"):
        console().start(["run", "--guest", "--", name], keep=False)
        return redirect(url_for("lock.unlock"))
    typed = as_typed(read_toml(own)) if own else None
    form = WitchProtocolForm("change", **typed or {})
    del form.name
    if typed and form.accepted():
        require_own_database()
        flash(_change(name, loaded.digest(), form.settings()))
        return redirect(request.path)
    return render_template(
        "sessions/protocol.html",
        name=name,
        protocol=loaded,
        outline=GAMES[loaded.game].outline(loaded),
        own=own,
        form=form if typed else None,
        given=name in protocol_names(database()),
    )


def _change(name: str, digest: str, settings: dict[str, Any]) -> str:
    if parse_protocol({"name": name, **settings}, name).digest() == digest:
        return "Nothing was changed."
    change_protocol(name, settings)
    return "The change is saved."
