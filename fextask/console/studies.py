"""A study's pages: who is due, its progress, passing records between laptops, and assessor's mode."""

import platform
from datetime import date, datetime
from functools import partial

from flask import Blueprint, Response, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.security import check_password_hash, generate_password_hash
from werkzeug.utils import secure_filename

from fextask.casework.children import MAX_NAME, clean_text
from fextask.casework.consent import missing_scopes
from fextask.casework.study import enrolling
from fextask.casework.study.blinding import set_assessor_mode
from fextask.casework.study.conflicts import conflicts
from fextask.casework.study.deviations import KINDS, deviations
from fextask.casework.study.packing import pack_study
from fextask.casework.study.plans import Study, find_study
from fextask.casework.study.schedule import diaries, due
from fextask.casework.study.tables import flow
from fextask.console import forms
from fextask.console.downloads import written
from fextask.console.state import blind, child_or_404, console, database, in_example
from fextask.console.uploads import with_upload
from fextask.errors import FextaskError, PasswordError
from fextask.records import Leaving
from fextask.reports import study as words
from fextask.reports.transfers import merge_and_tell, sync_and_tell
from fextask.store.address import parse_address
from fextask.store.children import select_children
from fextask.store.laptop import ASSESSOR, SERVER, laptop_value, set_laptop_value
from fextask.store.pool import Pool
from fextask.store.studies import study_names

pages = Blueprint("studies", __name__, url_prefix="/study")
SHORTEST_PASSPHRASE = 6


def _chosen() -> Study | None:
    """The choice is remembered until the console closes."""
    names = list(study_names(database()).values())
    if request.values.get("study") in names:
        session["study"] = request.values["study"]
    return find_study(database(), session["study"] if session.get("study") in names else names[0]) if names else None


def _page(template: str, study: Study | None, **values: object) -> str:
    return render_template(template, study=study, studies=study_names(database()).values(), words=words, **values)


@pages.route("/", methods=["GET", "POST"])
def today() -> ResponseReturnValue:
    db, study = database(), _chosen()
    if study is None:
        return redirect(url_for("studies.laptops"))
    if forms.posted():
        session["site"] = request.form.get("site", "")
        operator = forms.read("operator", lambda typed: clean_text(typed, "name", MAX_NAME))
        session["operator"] = session.get("operator", "") if operator is None else operator
        if "start" in request.form and not forms.faults() and _start(study, *request.form["start"].partition(" ")[::2]):
            return redirect(url_for("guard.unlock"))
    site = session.get("site") if session.get("site") in study.plan.sites else ""
    return _page(
        "study_due.html",
        study,
        site=site,
        due=[each for each in due(db, study, date.today(), blind()) if site in ("", each.child.site)],
        names={child.uuid: child.name for child in select_children(db)},
        conflicts=conflicts(db),
    )


def _start(study: Study, uuid: str, visit: str) -> bool:
    db, child = database(), child_or_404(uuid)
    waiting = [
        each for each in due(db, study, date.today(), blind(), uuid) if each.visit.name == visit and each.remaining
    ]
    if not waiting:
        flash("That visit is no longer due. This list is now up to date.", "warning")
    elif child.simulated:
        flash("This child is simulated, so no session can be given.", "warning")
    elif missing := missing_scopes(db, child, study.protocol(waiting[0].remaining[0]).game):
        flash(f"There is no consent for {' and '.join(missing)}, so the session cannot start.", "warning")
    else:
        options = [
            f"--child={child.code}",
            f"--study={study.name}",
            f"--visit={visit}",
            f"--operator={session['operator']}",
        ]
        console().start(child, None, options + ["--resume"] * bool(waiting[0].resumable))
        return True
    return False


@pages.get("/progress")
def progress() -> ResponseReturnValue:
    db, study = database(), _chosen()
    if study is None:
        return redirect(url_for("studies.laptops"))
    everyone = list(diaries(db, study))
    counts = flow(db, study, everyone, date.today())
    found = deviations(db, study)[::-1]
    return _page(
        "study_progress.html", study, everyone=everyone, flow=words.flow_by_arm(counts), found=found, kinds=KINDS
    )


@pages.post("/children/<uuid>/leave")
def leave(uuid: str) -> ResponseReturnValue:
    child, typed = child_or_404(uuid), forms.one_of([*Leaving, ""])(request.form.get("reason", ""))
    study = find_study(database(), request.form.get("study"))
    enrolling.leave(database(), study, child, Leaving(typed) if typed else None, date.today())
    flash(
        "The child has left the study. Their results so far stay in it." if typed else "The child is back in the study."
    )
    return redirect(url_for("child.overview", uuid=uuid))


@pages.route("/laptops", methods=["GET", "POST"])
def laptops() -> ResponseReturnValue:
    db, study = database(), _chosen()
    if forms.posted() and in_example():
        raise FextaskError("Leave the simulated example first.")
    if forms.posted("pack") and study:
        return _study_file(study)
    merging = partial(with_upload, "file", lambda path: " ".join(merge_and_tell(db, [path])))
    if (forms.posted("merge") and merging()) or (forms.posted("sync") and _sync()):
        return redirect(url_for("studies.today"))
    return _page("study_laptops.html", study, server=laptop_value(db, SERVER), conflicts=conflicts(db))


def _study_file(study: Study) -> Response:
    name = secure_filename(f"{study.name}-{platform.node()}-{datetime.now():%Y-%m-%d-%H%M%S}.db")
    return written(name, lambda path: pack_study(database(), study, path, forms.ticked("names")))


def _sync() -> bool:
    if not (address := forms.read("address", parse_address)):
        return False
    set_laptop_value(database(), SERVER, address.url)
    try:
        with Pool(address.with_password(request.form.get("password", "")), write=True) as pool:
            flash(" ".join(sync_and_tell(database(), pool))[:1000])
    except PasswordError:
        forms.faults()["password"] = "The server did not accept this password, or the user in the address."
    except FextaskError as error:
        forms.faults()["address"] = str(error)
    return not forms.faults()


@pages.route("/assessor", methods=["GET", "POST"])
def assessor() -> ResponseReturnValue:
    """The mode outlasts the console, or closing and opening it would unblind an assessor."""
    db, stored, typed = database(), laptop_value(database(), ASSESSOR), request.form.get("passphrase", "")
    if forms.posted() and in_example():
        raise FextaskError("Leave the simulated example first.")
    if forms.posted("on") and stored is None:
        if len(typed) < SHORTEST_PASSPHRASE or typed == console().pin:
            forms.faults()["passphrase"] = f"Use at least {SHORTEST_PASSPHRASE} characters, and not the console's PIN."
        elif typed != request.form.get("again"):
            forms.faults()["again"] = "This is not the same. Type both again."
        else:
            set_assessor_mode(db, True, generate_password_hash(typed))
    if forms.posted("off") and stored:
        if check_password_hash(stored, typed):
            set_assessor_mode(db, False)
        else:
            forms.faults()["passphrase"] = "That is not the passphrase."
    if forms.posted() and not forms.faults():
        return redirect(url_for("studies.today"))
    return _page("study_assessor.html", _chosen(), has_passphrase=bool(stored))
