"""A study's pages: who is due, its progress, passing records between laptops, and assessor's mode."""

import platform
from datetime import date, datetime

from flask import Blueprint, Response, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.security import check_password_hash, generate_password_hash
from werkzeug.utils import secure_filename
from wtforms import BooleanField, FileField, PasswordField, SelectField, StringField

from fextask.children.details import MAX_NAME, clean_text
from fextask.console.state import child_or_404, console, database, require_own_database
from fextask.console.web import forms
from fextask.console.web.downloads import written
from fextask.console.web.uploads import with_upload
from fextask.errors import EntryError, FextaskError, PasswordError
from fextask.sessions.booking import require_may_play
from fextask.store.address import parse_address
from fextask.store.laptop import ASSESSOR, SERVER, laptop_value, set_laptop_value
from fextask.store.merge.messages import merge_records, sync_records
from fextask.store.merge.pool import Pool
from fextask.store.people.children import select_children
from fextask.store.people.enrolments import study_names
from fextask.studies import enrolling
from fextask.studies.blinding import set_assessor_mode
from fextask.studies.conflicts import conflicts
from fextask.studies.deviations import KINDS, deviations
from fextask.studies.leaving import Leaving
from fextask.studies.plan.stored import Study, find_study
from fextask.studies.schedule import coming_up, diaries, due
from fextask.studies.study_file import pack_study
from fextask.studies.tables import flow
from fextask.studies.writing import progress as words

pages = Blueprint("studies", __name__, url_prefix="/study")
SHORTEST_PASSPHRASE = 6


def _clean_initials(typed: str) -> str:
    return clean_text(typed, "name", MAX_NAME)


class DueForm(forms.Form):
    operator = StringField("Your initials", [forms.checked_by(_clean_initials)])
    site = SelectField("Site", validate_choice=False)  # it is remembered from one study to the next


class MergeForm(forms.Form):
    file = FileField("A study file or a backup")


class PackForm(forms.Form):
    names = BooleanField("Include names and birth dates")


class SyncForm(forms.Form):
    address = StringField("Address", description="From the study's lead: postgresql://USER@HOST/DATABASE")
    password = PasswordField("Password", description="It is not kept.")


class AssessorForm(forms.Form):
    passphrase = PasswordField("Passphrase")
    again = PasswordField("The same again")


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
    form = DueForm(operator=session.get("operator", ""), site=session.get("site", ""))
    form.site.choices = {"": "All sites"} | forms.choices(study.plan.sites)
    site = form.site.data if form.site.data in study.plan.sites else None
    if form.accepted():
        session["site"], session["operator"] = site or "", _clean_initials(form.operator.data or "")
        child, _, visit = request.form.get("start", "").partition(" ")
        if child and _start(study, child, visit):
            return redirect(url_for("guard.unlock"))
    return _page(
        "studies/due.html",
        study,
        form=form,
        site=site,
        due=due(db, study, date.today(), site),
        coming=coming_up(db, study, date.today(), site),
        names={child.uuid: child.name for child in select_children(db)},
        conflicts=conflicts(db),
    )


def _start(study: Study, uuid: str, visit: str) -> bool:
    db, child = database(), child_or_404(uuid)
    waiting = [each for each in due(db, study, date.today(), child=uuid) if each.visit.name == visit and each.remaining]
    if not waiting:
        flash("That visit is no longer due. This list is now up to date.", "warning")
        return False
    try:
        require_may_play(db, child, study.protocol(waiting[0].remaining[0]).game)
    except EntryError as error:
        flash(error.problem, "warning")
        return False
    options = [
        f"--child={child.code}",
        f"--study={study.name}",
        f"--visit={visit}",
        f"--operator={session['operator']}",
    ]
    if waiting[0].resumable:
        options.append("--resume")
    console().start(["run", *options])
    return True


@pages.get("/progress")
def progress() -> ResponseReturnValue:
    db, study = database(), _chosen()
    if study is None:
        return redirect(url_for("studies.laptops"))
    everyone = list(diaries(db, study))
    counts = flow(db, study, everyone, date.today())
    found = deviations(db, study)[::-1]
    return _page(
        "studies/progress.html", study, everyone=everyone, flow=words.flow_by_arm(counts), found=found, kinds=KINDS
    )


@pages.post("/children/<uuid>/leave")
def leave(uuid: str) -> ResponseReturnValue:
    child, typed = child_or_404(uuid), request.form.get("reason", "")
    if typed and typed not in tuple(Leaving):
        raise FextaskError("Choose a reason from the list.")
    study = find_study(database(), request.form.get("study"))
    enrolling.leave(database(), study, child, Leaving(typed) if typed else None, date.today())
    flash(
        "The child has left the study. Their results so far stay in it." if typed else "The child is back in the study."
    )
    return redirect(url_for("child.overview", uuid=uuid))


@pages.route("/laptops", methods=["GET", "POST"])
def laptops() -> ResponseReturnValue:
    db, study = database(), _chosen()
    if forms.posted():
        require_own_database()
    merge, pack, sync = MergeForm("merge"), PackForm("pack"), SyncForm("sync")
    if pack.sent and study:
        return _study_file(study, pack.names.data)
    if merge.sent and with_upload(merge, "file", lambda path: merge_records(db, [path])):
        return redirect(url_for("studies.today"))
    if sync.sent and _sync(sync):
        return redirect(url_for("studies.today"))
    # The page shows the stored address and never the typed one, which may hold a password.
    server = laptop_value(db, SERVER)
    return _page(
        "studies/laptops.html", study, merge=merge, pack=pack, sync=sync, server=server, conflicts=conflicts(db)
    )


def _study_file(study: Study, names: bool) -> Response:
    name = secure_filename(f"{study.name}-{platform.node()}-{datetime.now():%Y-%m-%d-%H%M%S}.db")
    return written(name, lambda path: pack_study(database(), study, path, names))


def _sync(form: SyncForm) -> bool:
    with form.refusals(beside="address"):
        address = parse_address(form.address.data or "")
        set_laptop_value(database(), SERVER, address.url)
        try:
            with Pool(address.with_password(form.password.data or ""), write=True) as pool:
                flash(" ".join(sync_records(database(), pool))[:1000])
        except PasswordError:
            form.refuse("password", "The server did not accept this password, or the user in the address.")
    return not form.errors


@pages.route("/assessor", methods=["GET", "POST"])
def assessor() -> ResponseReturnValue:
    """The mode outlasts the console, or closing and opening it would unblind an assessor."""
    db, form = database(), AssessorForm()
    stored, typed = laptop_value(db, ASSESSOR), form.passphrase.data or ""
    if forms.posted():
        require_own_database()
    if forms.posted("on") and stored is None:
        if len(typed) < SHORTEST_PASSPHRASE or typed == console().pin:
            form.refuse("passphrase", f"Use at least {SHORTEST_PASSPHRASE} characters, and not the console's PIN.")
        elif typed != form.again.data:
            form.refuse("again", "This is not the same. Type both again.")
        else:
            set_assessor_mode(db, True, generate_password_hash(typed))
    if forms.posted("off") and stored:
        if check_password_hash(stored, typed):
            set_assessor_mode(db, False)
        else:
            form.refuse("passphrase", "That is not the passphrase.")
    if form.sent and not form.errors:
        return redirect(url_for("studies.today"))
    return _page("studies/assessor.html", _chosen(), form=form, has_passphrase=bool(stored))
