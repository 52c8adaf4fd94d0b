"""Importing a class list, outcomes or covariates: preview, confirm and undo."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, FileField, SelectField, StringField

from fextask.console.state import database, require_own_database
from fextask.console.web import forms
from fextask.console.web.uploads import held_tables, uploaded_table
from fextask.errors import FextaskError
from fextask.files.tables.account import columns_left_out, columns_taken, how_cells_were_read, rows_left_out
from fextask.files.tables.choices import Choices, NamedColumn, Question, Spelling, codes, dated_scores, named_columns
from fextask.files.tables.conventions import DateOrder, DecimalMark
from fextask.files.tables.grid import TableFile
from fextask.files.tables.reader import IGNORE, Sheet
from fextask.imports.children.roster import ROSTER
from fextask.imports.pipeline import CheckedImport, Importer
from fextask.imports.undoing import undo_import
from fextask.imports.values.covariates import COVARIATES
from fextask.imports.values.outcomes import OUTCOMES
from fextask.imports.writing import ImportKind, last_import

pages = Blueprint("importing", __name__)
TABLE_KINDS = {
    "roster": "A class list: ID, name, date of birth, class",
    "outcomes": "Outcomes: ID, date, outcome, value",
    "covariates": "Covariates: ID, sex, diagnosis and the like",
}
ENCODINGS = {
    "": "Unicode or Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "mac-roman": "Old Macintosh",
    "cp850": "MS-DOS",
}
_IMPORTERS = {ImportKind.ROSTER: ROSTER, ImportKind.OUTCOMES: OUTCOMES, ImportKind.COVARIATES: COVARIATES}
_LONGEST_FLASH = 1000  # it travels in a cookie
_LONGEST_REFUSAL = 30  # lines


class ImportForm(forms.Form):
    kind = SelectField("It holds", choices=TABLE_KINDS, default="roster")
    table = FileField(
        "File", description="CSV, Excel, LibreOffice or SPSS, up to 10 MB. Nothing is stored until you confirm."
    )
    dates = SelectField("Dates", choices={"": "Work it out"} | forms.choices(DateOrder), default="")
    decimal = SelectField("Decimals", choices={"": "Work it out"} | forms.choices(DecimalMark), default="")
    encoding = SelectField("Alphabet", choices=ENCODINGS, default="", description="Change it if letters look wrong.")
    missing = StringField(
        "Missing values", description='What means "no value", such as -99, 999. For one column: rating=99.'
    )
    make_ids = BooleanField("Make IDs", description="For a list that has names and no IDs.")
    class_name = StringField("Class", description="Such as 2b. Only for a class list that has no column for it.")

    def importer(self) -> Importer:
        return _IMPORTERS[ImportKind(self.kind.data)]

    def answers(self) -> list[str]:
        """The answers to the preview's questions. Each is "option=value", a tab, and then the words that were shown."""
        prefix = f"{self.kind.data}-answer-"
        return list(dict.fromkeys(value for name, value in request.form.items() if name.startswith(prefix)))

    def _answered(self, option: str) -> list[str]:
        given = [answer.partition("\t")[0].partition("=") for answer in self.answers()]
        return [value for name, _, value in given if name == option]

    def choices(self) -> Choices:
        spelling = Spelling(
            dates=DateOrder(self.dates.data) if self.dates.data else None,
            decimal=DecimalMark(self.decimal.data) if self.decimal.data else None,
            missing=codes([self.missing.data or "", *self._answered("missing")]),
            keep=codes(self._answered("keep")),
            gone=codes(self._answered("gone")),
            time_zone=next(iter(self._answered("time-zone")), None),
            missing_setting=f'the box "{self.missing.label.text}"',
            dates_setting=f'the choice "{self.dates.label.text}":',
            decimal_setting=f'the choice "{self.decimal.label.text}":',
            between_choices=" or ",
        )
        # The kind is part of a column's field name, so that a role chosen for the other kind is dropped.
        prefix = f"{self.kind.data}-column-"
        columns = [
            NamedColumn(role, f"#{name.removeprefix(prefix)}")
            for name, role in request.form.items()
            if role and name.startswith(prefix)
        ]
        columns += named_columns(self._answered("column"))
        dated = dated_scores(self._answered("date-of"))
        return Choices(
            spelling, columns, self.encoding.data or None, self.make_ids.data, dated, self.class_name.data or ""
        )


@dataclass(frozen=True)
class Column:
    heading: str
    examples: list[str]
    taken_as: str | None
    why_not: str
    chosen: str  # the role that the user gave it


@dataclass
class Preview:
    """As much as could be read. There is a `plan` or a `refusal`."""

    kind: str
    importer: Importer
    table: Sheet | None = None
    plan: CheckedImport | None = None
    refusal: str = ""

    def columns(self) -> Iterator[Column]:
        if table := self.table:
            taken, left_out = columns_taken(table, self.importer.roles), columns_left_out(table)
            for n, heading in enumerate(table.header.cells):
                examples = [cell[:40] for row in table.rows[:3] if (cell := row.cells[n])]
                why_not = left_out.get(n, "it has no heading")
                yield Column(
                    heading or f"#{n + 1}",
                    examples,
                    taken.get(n),
                    why_not,
                    request.form.get(f"{self.kind}-column-{n + 1}", ""),
                )

    def rows_left_out(self) -> list[str]:
        return list(rows_left_out(self.table)) if self.table else []

    def readings(self) -> list[str]:
        return list(how_cells_were_read(self.table)) if self.table else []

    def questions(self) -> list[Question]:
        return self.table.questions if self.table else []

    def fingerprint(self) -> str:
        """A digest of all that the page shows, so that nothing is imported which the user has not seen."""
        if not (self.table and self.plan):
            return ""
        shown = [*self.importer.account(self.table), self.plan.first_rows, self.plan.forecast, self.plan.remarks]
        settings = [request.form.get(name, "") for name in ("dates", "decimal", "encoding", "missing")]
        return hashlib.sha256(ascii([shown, settings]).encode()).hexdigest()


@pages.post("/import/preview")
def preview() -> ResponseReturnValue:
    form = ImportForm()
    if form.accepted():
        with form.refusals(beside="table"):
            file = uploaded_table(form.table.data)
            return _page(form, held_tables().hold(file), file, _preview(form, file))
    return render_template("data/import.html", importing=form)


@pages.post("/import/confirm")
def confirm() -> ResponseReturnValue:
    """The preview's own form: show it again with other choices, import it, or cancel."""
    require_own_database()
    form, key = ImportForm(), request.form.get("upload", "")
    if forms.posted("cancel"):
        held_tables().drop(key)
        return redirect(url_for("data.index"))
    file = held_tables().get(key)
    if file is None:
        flash("That preview was already imported, cancelled or left too long. Nothing more was stored.", "warning")
        return redirect(url_for("data.index"))
    if not form.accepted():
        return render_template("data/import.html", importing=form)
    shown = _preview(form, file)
    if forms.posted("confirm") and shown.plan:
        if request.form.get("seen") == shown.fingerprint():
            flash(shown.plan.write()[:_LONGEST_FLASH])
            held_tables().drop(key)
            return redirect(_page_after(shown.plan))
        flash("Nothing was imported yet, because the preview has changed. Check it, and confirm again.", "warning")
    return _page(form, key, file, shown)


@pages.post("/import/undo")
def undo() -> ResponseReturnValue:
    require_own_database()
    kind = next((each for each in ImportKind if each == request.form.get("kind")), ImportKind.ROSTER)
    try:
        flash(undo_import(database(), kind, request.form.get("stamp", ""))[:_LONGEST_FLASH])
    except FextaskError as error:
        flash(error.problem, "warning")
    return redirect(url_for("data.index"))


@pages.app_template_global()
def imports_to_undo() -> list[tuple[ImportKind, str, str]]:
    """Each one's kind, stamp and local time."""
    stamps = {kind: stamp for kind in ImportKind if (stamp := last_import(database(), kind))}
    return [(kind, at, f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}") for kind, at in stamps.items()]


def _page_after(plan: CheckedImport) -> str:
    if not plan.classes:
        return url_for("data.index")
    return url_for("caseload.index", class_name=plan.classes[0] if len(plan.classes) == 1 else None)


def _preview(form: ImportForm, file: TableFile) -> Preview:
    shown, choices = Preview(form.kind.data, form.importer()), form.choices()
    try:
        shown.table = shown.importer.open(file, choices)
        shown.plan = shown.importer.check(database(), shown.table, choices)
    except FextaskError as error:
        lines = error.problem.splitlines()
        more = [f"There are {len(lines) - _LONGEST_REFUSAL} more."] if len(lines) > _LONGEST_REFUSAL else []
        shown.refusal = "\n".join(lines[:_LONGEST_REFUSAL] + more)
    return shown


def _page(form: ImportForm, key: str, file: TableFile, shown: Preview) -> str:
    roles = {**shown.importer.roles, IGNORE: "leave it out"}
    return render_template(
        "data/import_preview.html", form=form, key=key, name=file.path.name, preview=shown, roles=roles
    )
