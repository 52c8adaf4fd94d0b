"""The ethics forms, and the institution's details that go into them."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import StringField

from fextask.children.consent_forms import note_printed
from fextask.children.institution import DETAILS, OF_THE_WORK, clean_detail, institution_details, save_institution
from fextask.console.state import database, require_own_database
from fextask.console.web import forms
from fextask.console.web.downloads import attachment
from fextask.reports.ethics import FOR_FAMILIES, FOR_THE_BOARD, as_pdf, as_word, papers
from fextask.reports.typesetting import printable
from fextask.studies.plan.stored import Study, all_studies

pages = Blueprint("ethics", __name__)
_FORMATS = {".pdf": as_pdf, ".docx": as_word}
_NO_FONT = "This computer has no font for some letters in your details, so a PDF would show boxes. Use the Word file."
_NEEDED = ["institution", "contact", "contact for complaints", "period of keeping"]
_FOR_RESEARCH = ["recipients", "research question"]


class InstitutionForm(forms.Form):
    """It has a field for each of DETAILS."""


def _field_name(detail: str) -> str:
    return detail.replace(" ", "_")


for _name, _detail in DETAILS.items():
    _field = StringField(_detail.label, [forms.checked_by(clean_detail)], description=_detail.hint)
    setattr(InstitutionForm, _field_name(_name), _field)


@pages.route("/ethics", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    db, study = database(), _chosen_study()
    uuid = study.uuid if study else None
    details = institution_details(db, uuid)
    # A new study's boxes start with what was typed outside it. Its sheets show none of that until it is saved.
    shown = details if details.keys() & OF_THE_WORK else institution_details(db)
    form = InstitutionForm(data={_field_name(name): detail for name, detail in shown.items()})
    groups = {
        heading: {name: form[_field_name(name)] for name in names} for heading, names in _asked_for(study).items()
    }
    if form.accepted():
        require_own_database()
        save_institution(db, {name: box.data or "" for boxes in groups.values() for name, box in boxes.items()}, uuid)
        flash("Saved. The forms now carry these details.")
        return redirect(url_for(".index", study=uuid or ""))
    fitted = papers(db, study)
    return render_template(
        "children/ethics.html",
        groups=groups,
        offered=shown != details,
        studies=all_studies(db),
        chosen=uuid or "",
        for_families=[fitted[name] for name in FOR_FAMILIES],
        for_the_board=[fitted[name] for name in FOR_THE_BOARD],
        labels={name: (detail.label, _field_name(name)) for name, detail in DETAILS.items()},
        no_font=None if _has_fonts(study) else _NO_FONT,
    )


@pages.get("/ethics/<name>")
def download(name: str) -> ResponseReturnValue:
    asked, study = PurePosixPath(name), _chosen_study()
    if asked.suffix not in _FORMATS or asked.stem not in FOR_FAMILIES | FOR_THE_BOARD:
        abort(404)
    paper, write = papers(database(), study)[asked.stem], _FORMATS[asked.suffix]
    if paper.lacks and "draft" in request.args:
        return attachment(f"draft-{name}", write(paper.as_draft()))
    if paper.lacks:
        flash(f"“{paper.called}” is not ready. Fill in {paper.labels_lacking} under Your details, and save.", "warning")
    elif write is as_pdf and not _has_fonts(study):
        flash(_NO_FONT, "warning")
    else:
        if paper.name in FOR_FAMILIES:
            note_printed(database(), paper.wording)
        return attachment(name, write(paper.template))
    return redirect(url_for(".index", study=study.uuid if study else ""))


def _has_fonts(study: Study | None) -> bool:
    details = institution_details(database(), study.uuid if study else None)
    return printable(" ".join([*details.values(), study.plan.title if study else ""]))


def _chosen_study() -> Study | None:
    """The study in the address, where "study=" means none. By default, the first whose plan is locked."""
    locked = {study.uuid: study for study in all_studies(database()) if study.locks}
    uuid = request.args.get("study", next(iter(locked), ""))
    if uuid and uuid not in locked:
        abort(404)
    return locked.get(uuid)


def _asked_for(study: Study | None) -> Mapping[str, list[str]]:
    """The details, under their headings."""
    groups = {"The sheets need these": _NEEDED}
    if study:
        for_the_study = [] if study.plan.title.strip() else ["study or service"]
        for_the_study += [*_FOR_RESEARCH, "place", "session length"]
        if len(study.plan.arms) > 1:
            for_the_study.append("allocation")
        for_the_study.append("ethical review")
        groups["This study needs these"] = for_the_study
    else:
        groups["Only if you pass results on for research"] = _FOR_RESEARCH
    not_optional = {"allocation"}.union(*groups.values())  # the allocation is either needed or has no use
    groups["Optional: each adds a line to the sheets"] = [name for name in DETAILS if name not in not_optional]
    return groups
