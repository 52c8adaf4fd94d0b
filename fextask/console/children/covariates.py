"""The page of a child's covariates."""

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import StringField

from fextask.children import covariates
from fextask.console.state import child_or_404, database
from fextask.console.web import forms

pages = Blueprint("covariates", __name__)


class CovariateForm(forms.Form):
    name = StringField("What", [forms.checked_by(covariates.clean_name)], description="Such as sex or diagnosis.")
    value = StringField("Value", description="A word or a number. Use the same words for every child.")


@pages.route("/children/<uuid>/covariates", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child, form = database(), child_or_404(uuid), CovariateForm("covariate")
    if forms.posted("remove"):
        covariates.remove_covariate(db, child, request.form["which"])
        flash("It is removed.")
        return redirect(request.path)
    if form.accepted():
        with form.refusals(beside="value"):
            flash(covariates.set_covariate(db, child, form.data["name"], form.data["value"] or ""))
            return redirect(request.path)
    return render_template(
        "children/covariates.html", child=child, form=form, covariates=covariates.covariates_of(db, child)
    )
