"""Pass a study's records between laptops, by a file or through a server."""

import platform
from datetime import datetime

from flask import Blueprint, Response, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename
from wtforms import BooleanField, FileField, PasswordField, StringField

from fextask.console.state import database, require_own_database
from fextask.console.studies.choosing import chosen_study, render_study_page
from fextask.console.web import forms
from fextask.console.web.passphrases import OpeningForm, SealUnlessDeclinedForm
from fextask.console.web.uploads import with_upload
from fextask.errors import PasswordError
from fextask.store.address import parse_address
from fextask.store.laptop import SERVER, laptop_value, set_laptop_value
from fextask.store.merge.messages import merge_records, sync_records
from fextask.store.merge.pool import Pool
from fextask.studies.conflicts import conflicts
from fextask.studies.plan.stored import Study
from fextask.studies.study_file import pack_study

pages = Blueprint("laptops", __name__, url_prefix="/study")


class MergeForm(OpeningForm):
    file = FileField("A study file or a backup")


class PackForm(SealUnlessDeclinedForm):
    names = BooleanField("Include names and birth dates")


class SyncForm(forms.Form):
    address = StringField("Address", description="From the study's lead: postgresql://USER@HOST/DATABASE")
    password = PasswordField("Password", description="It is not kept.")


@pages.route("/laptops", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    db, study = database(), chosen_study()
    if forms.posted():
        require_own_database()
    merge, pack, sync = MergeForm("merge"), PackForm("pack"), SyncForm("sync")
    if pack.sent and study and (download := _study_file(study, pack)):
        return download
    passphrase = merge.passphrase.data or ""
    if merge.sent and with_upload(merge, "file", lambda path: merge_records(db, [path], {path: passphrase})):
        return redirect(url_for("due.index"))
    if sync.sent and _sync(sync):
        return redirect(url_for("due.index"))
    # The page shows the stored address and never the typed one, which may hold a password.
    server = laptop_value(db, SERVER)
    return render_study_page(
        "studies/laptops.html", study, merge=merge, pack=pack, sync=sync, server=server, conflicts=conflicts(db)
    )


def _study_file(study: Study, form: PackForm) -> Response | None:
    name = secure_filename(f"{study.name}-{platform.node()}-{datetime.now():%Y-%m-%d-%H%M%S}")
    return form.download(
        name, lambda path, passphrase: pack_study(database(), study, path, form.names.data, passphrase)
    )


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
