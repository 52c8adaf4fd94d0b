"""Import who is in a study: all of a table or none, and harmless to repeat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from fextask.children.consent import granted, parse_scopes, record_consent, withdrawn_since
from fextask.errors import FextaskError
from fextask.files.tables.cells import holds_dates, possible_dates, read_dates
from fextask.files.tables.choices import NO_CHOICES, Answer, Choices, Question, Spelling
from fextask.files.tables.grid import TableFile
from fextask.files.tables.headings import CHILD_NAMES, Vocabulary, folded, words
from fextask.files.tables.missing import empty_missing
from fextask.files.tables.opening import TableKind
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.imports.children.statuses import leave_out_those_gone
from fextask.imports.listed_children import ListedChildren, find_children
from fextask.imports.privacy.births import heading_tells_birth
from fextask.imports.studies.clusters import cluster_notes, settle_cluster_column
from fextask.imports.studies.lists import (
    CLUSTER_NAMES,
    FALLBACKS,
    GROUP_NAMES,
    ROW_ROLES,
    SITE_NAMES,
    empty_unless_planned,
    first_rows,
    one_of,
)
from fextask.play.records import Scope
from fextask.store.database import Database
from fextask.store.laptop import in_assessor_mode
from fextask.store.people.children import Child
from fextask.studies.allocation.clusters import Clusters
from fextask.studies.enrolling import enrol
from fextask.studies.plan.stored import Study
from fextask.studies.queries import select_enrolments
from fextask.wording import counted

_START = "start"
_SIGNED = "consent-date"
ENROLMENT = TableKind(
    {
        "child": "ID",
        "site": "site",
        "cluster": "cluster",
        _START: "start",
        "consent": "consent",
        _SIGNED: "date of consent",
        **ROW_ROLES,
    },
    Vocabulary(
        {
            "child": CHILD_NAMES,
            "site": SITE_NAMES,
            "cluster": CLUSTER_NAMES,
            _START: ("start date", "starts", "first day", "beginn", "startdatum", "inicio", "fecha de inicio"),
            "consent": ("consent scopes", "scopes", "einwilligung", "consentimiento"),
            _SIGNED: ("date of consent", "consented on"),
            "group": GROUP_NAMES,
        },
        ("child",),
        FALLBACKS,
    ),
)
# Over a column of dates, one of these words is enough.
_WORDS_OF = {
    _SIGNED: folded(
        "signed", "signature", "consent", "consented", "einwilligung", "einwilligungsdatum", "unterschrieben",
        "unterschrift", "consentimiento", "firma", "firmado", "consentement", "signé",
    ),
    _START: folded("start", "starts", "starting", "begin", "begins", "beginn", "studienbeginn", "starttag", "inicio"),
}  # fmt: skip
_OF_SOMETHING_ELSE = folded("school", "schule", "term", "therapy", "withdrawn", "withdrawal", "expires", "expiry")


@dataclass(frozen=True)
class Defaults:
    """For children who are new to the study, where their rows do not say."""

    site: str | None = None
    start: date | None = None
    form_version: str | None = None


def import_enrolments(
    db: Database,
    study: Study,
    path: Path,
    defaults: Defaults,
    choices: Choices = NO_CHOICES,
    tell: Callable[[str], object] = print,
) -> tuple[int, int, int]:
    """Returns how many children were enrolled, how many changed, and how many were listed."""
    site = defaults.site or (study.plan.sites[0] if len(study.plan.sites) == 1 else None)
    table = ENROLMENT.open(TableFile.read(path), choices)
    with db.writing():
        listed = find_children(db, table, "fextask child import FILE")
        leave_out_those_gone(table, choices.spelling)
        _settle_columns(table, listed, defaults)
        settle_cluster_column(table, study)
        table.require(("child",) if site else ("child", "site"), can_name=True)
        empty_unless_planned(table, "site", study.plan.sites)
        starts = _dates(table, _START, choices.spelling)
        signed = _dates(table, _SIGNED, choices.spelling)
        sites = table.texts("site")
        clusters = table.texts("cluster")
        scopes = table.texts("consent")
        before = {each.child: each for each in select_enrolments(db, study.uuid)}
        needs_cluster = study.plan.by_cluster and _has_classes(db, study, clusters)
        consents = _Consents(db, table, defaults.form_version)
        withdrawn: set[int] = set()
        new = changed = count = starting_today = 0
        for n, row in first_rows(table):
            child = listed.child_of(row)
            if child is None:
                continue
            old = before.get(child.uuid)
            try:
                held_back = consents.record(child, scopes[n], signed[n])
                if not old and {Scope.TASKS, Scope.RESEARCH} & set(held_back):
                    withdrawn.add(row.line)
                    continue
                where = one_of(sites[n] or (old.site if old else site or ""), study.plan.sites, "site")
                start = starts[n] or (old.start if old else defaults.start)
                if needs_cluster and not clusters[n] and not (old and old.analysed_in):
                    raise FextaskError(
                        f"{quoted(child.code)} has no cluster, and the plan allocates whole clusters. "
                        "Give their class in a column cluster."
                    )
                differs = enrol(db, study, child, where, start, clusters[n])
            except FextaskError as error:
                table.fault(row, str(error))
                continue
            count += 1
            if old is None:
                new += 1
            elif differs:
                changed += 1
            if start is None:
                starting_today += 1
        table.refuse_faults()
        after = select_enrolments(db, study.uuid)
        if study.plan.by_cluster:
            table.notes += cluster_notes(Clusters.of(db, study), before, after, in_assessor_mode(db))
        if len({each.simulated for each in after}) > 1:
            raise FextaskError("A study cannot have both real and simulated children. Rehearse in another database.")
    table.leave_out(lambda row: "consent was withdrawn" if row.line in withdrawn else None)
    if starting_today:
        table.notes.append(f"No start is given for {counted(starting_today, 'child', 'children')}, so it is today.")
    if consents.undated:
        undated = counted(consents.undated, "child", "children")
        table.notes.append(f"No date of consent is given for {undated}, so it is recorded with today's.")
    tell("\n".join(ENROLMENT.account(table)))
    return new, changed, count


def _has_classes(db: Database, study: Study, listed: Sequence[str]) -> bool:
    """Whether this list or an earlier one names a cluster. If not, the sites may be the clusters."""
    return any(listed) or any(each.cluster for each in select_enrolments(db, study.uuid))


def _dates(table: Sheet, role: str, spelling: Spelling) -> Sequence[date | None]:
    return read_dates(table, table.columns[role], spelling) if role in table.columns else [None] * len(table.rows)


def _settle_columns(table: Sheet, listed: ListedChildren, defaults: Defaults) -> None:
    headings = table.header.cells
    table.unused |= dict.fromkeys(
        table.candidates.get("group", ()), "to import arms, run: fextask study allocate --from FILE"
    )
    table.choose("group", [])
    if "consent" in table.columns and not table.is_named("consent") and holds_dates(table, table.columns["consent"]):
        table.choose("consent", [])
    if "consent" in table.columns:
        empty_missing(table, [table.columns["consent"]])
    dates = [n for n in table.other_columns() if n not in table.named and _holds_other_dates(table, n, listed)]
    for role, telling in _WORDS_OF.items():
        if role not in table.columns:
            own = {n: set(words(headings[n])) for n in dates}
            table.choose(role, [n for n in dates if own[n] & telling and not own[n] & _OF_SOMETHING_ELSE])
            dates = [n for n in dates if n not in table.candidates[role]]
    wanted = {}
    if _START not in table.columns and defaults.start is None:
        wanted[_START] = "The child's start in the study"
    if _SIGNED not in table.columns and "consent" in table.columns:
        wanted[_SIGNED] = "The day on which consent was signed"
    if not wanted:
        return
    for n in dates:
        answers = [Answer(meaning, "column", f"{role}={headings[n]}") for role, meaning in wanted.items()]
        answers.append(Answer("Something else", "column", f"ignore={headings[n]}"))
        table.ask(Question(f"What are the dates under {quoted(headings[n])}?", answers))


def _holds_other_dates(table: Sheet, n: int, listed: ListedChildren) -> bool:
    """Whether a column holds dates, and they are not birth dates."""
    if heading_tells_birth(table.header.cells[n]) or not holds_dates(table, n):
        return False
    for row in table.rows:
        child = listed.child_of(row)
        if child and child.born in possible_dates(row.cells[n]):
            return False
    return True


class _Consents:
    """A list only adds to the record, and never undoes a withdrawal that may be later than its form."""

    def __init__(self, db: Database, table: Sheet, form_version: str | None) -> None:
        self._db = db
        self._table = table
        self._form_version = form_version
        self.undated = 0

    def record(self, child: Child, typed: str, signed: date | None) -> list[Scope]:
        """Returns the scopes that it held back."""
        scopes = parse_scopes([typed.replace(";", " ").replace("+", " ")])
        held_back = withdrawn_since(self._db, child, scopes, signed)
        if held_back:
            self._table.notes.append(
                f"{quoted(child.code)} was not given consent for {' and '.join(held_back)}: it was withdrawn, and "
                "this list shows no later form. If there is one, record it with: fextask consent ID --grant SCOPE"
            )
        already = granted(self._db, child)
        if new := [scope for scope in scopes if scope not in held_back and scope not in already]:
            record_consent(self._db, child, new, [], signed or date.today(), self._form_version)
            if signed is None:
                self.undated += 1
        return held_back
