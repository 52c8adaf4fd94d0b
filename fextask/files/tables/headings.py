"""What a column's heading says that it holds."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Names = Mapping[str, Sequence[str]]

# Under these stands either a child's ID or their name, and only the cells can tell which.
PERSON_NAMES = (
    "child", "participant", "subject", "student", "pupil", "kind", "teilnehmer", "proband",
    "niño", "niña", "niño/a", "participante", "alumno",
)  # fmt: skip
MORE_PERSON_NAMES = (
    "learner", "client", "patient", "children", "students", "pupils", "schüler", "schueler", "schülerin",
    "schüler/in", "schüler/innen", "kinder", "klient", "alumno/a", "alumna", "alumnos", "alumnado", "estudiante",
)  # fmt: skip
CHILD_NAMES = (
    "id", "child id", "child code", "code", "participant id", "subject id", "record id", "student id", "pupil id",
    "kind id", "kennung", "id niño", "código", "identificador",
    *PERSON_NAMES,
)  # fmt: skip
_PEOPLE = (*PERSON_NAMES, *MORE_PERSON_NAMES, "child's", "probanden", "patienten", "study", "studien", "person")
MORE_CHILD_NAMES = (
    *(f"{who} {what}" for what in ("id", "code", "kennung", "identifier", "id number") for who in _PEOPLE),
    *(f"{what} {of} {who}" for what in ("id", "código") for of in ("", "de", "del") for who in _PEOPLE),
    "nº id. escolar", "id escolar", "sourced id", "sis id", "local id", "unique id", "id number", "id nr", "id no",
    "identifier", "pseudonym", "chiffre", "upn", "unique pupil number", "admission number", "admission no", "adno",
    "nia", "nie", "expediente", "nº expediente", "matrikelnummer", "vp", "vp nr", "vp code", "external reference",
    *(f"{who} {what}" for what in ("number", "no", "nr", "nummer", "ref") for who in _PEOPLE),
    *MORE_PERSON_NAMES,
)  # fmt: skip
VALUE_NAMES = ("score", "result", "wert", "messwert", "ergebnis", "punkte", "valor", "puntuación", "resultado")
# J is a day in French and a year in German.
_DAY = r"(?:day|tag|d[ií]a|jour|dd?|tt?|jj?|gg)"
_MONTH = r"(?:month|monat|mes|mois|mm?)"
_YEAR = r"(?:year|jahr|a[ñn]o|ann[ée]e|y{1,4}|j{1,4}|a{1,4}|rrrr|åååå)"
_GAP = r"[ ./_-]{0,3}"
_DATE_PATTERN = re.compile(
    rf"(?<![^\W_])(?:(?P<day_first>{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR})|(?P<month_first>{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR})"
    rf"|(?P<year_first>{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}))(?![^\W_])",
    re.IGNORECASE,
)


def fold(name: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def folded(*names: str) -> frozenset[str]:
    return frozenset(map(fold, names))


def words(text: str) -> list[str]:
    """Folded, and split wherever a reader would: "homePhone_2" is home, phone and 2."""
    return [fold(word) for word in re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))]


def without_brackets(heading: str) -> str:
    """Nor the pattern of a date, as in "Born dd.mm.yyyy"."""
    return _DATE_PATTERN.sub("", re.split(r"[(\[]", heading)[0])


def stated_date_order(heading: str) -> str | None:
    """The order of a pattern such as dd.mm.yyyy, TT.MM.JJ or month/day/year."""
    found = _DATE_PATTERN.search(heading)
    if found is None:
        return None
    return next(order.replace("_", "-") for order, pattern in found.groupdict().items() if pattern)


_GERMAN_OR_SPANISH_DATES = folded(
    "geb", "geboren", "geburt", "geburtstag", "geburtsdat", "tag", "testtag", "vom", "termin", "beginn",
    "zeitpunkt", "testzeitpunkt", "messzeitpunkt", "zeitstempel", "fertigstellungszeit", "einwilligung", "eintritt",
    "fecha", "día", "nacimiento", "nac", "nacido", "nacida", "inicio", "consentimiento",
)  # fmt: skip


def is_german_or_spanish_date(heading: str) -> bool:
    own = words(heading)
    ends_in_am = len(own) > 1 and heading.endswith(" am")  # as in "getestet am"
    return "datum" in fold(heading) or ends_in_am or not _GERMAN_OR_SPANISH_DATES.isdisjoint(own)


_PERSON = folded(*PERSON_NAMES, *MORE_PERSON_NAMES)


def names_a_person(heading: str) -> bool:
    return fold(without_brackets(heading)) in _PERSON


class Match(NamedTuple):
    role: str
    rank: int  # 0 for a usual heading, and higher for each fallback


class Vocabulary:
    """The headings of each role. A `fallbacks` heading counts only in a table with no better one for its role."""

    def __init__(self, usual: Names, required: Sequence[str] = (), fallbacks: Names | None = None) -> None:
        self.required = required
        self._known = {fold(name): Match(role, 0) for role, names in usual.items() for name in (role, *names)}
        for role, names in (fallbacks or {}).items():
            for rank, name in enumerate(names, 2):
                self._known.setdefault(fold(name), Match(role, rank))

    def match(self, heading: str) -> Match | None:
        if whole := self._known.get(fold(heading)):
            return whole
        # "Date (dd/mm/yyyy)" is the date, but the brackets on other columns may change their meaning, as a unit does.
        bare = self._known.get(fold(without_brackets(heading)))
        if bare is None or bare.role in self.required:
            return bare
        keeps_its_meaning = bare.role == "born" or stated_date_order(heading)
        return Match(bare.role, bare.rank + 1) if keeps_its_meaning else None
