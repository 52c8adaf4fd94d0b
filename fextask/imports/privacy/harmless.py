"""Text that plainly tells nobody who a child is. Any other column of text is taken only if the user names it."""

import re
from collections.abc import Iterable

from fextask.children.covariates import LABEL_WORDS
from fextask.files.tables.headings import fold, folded, without_brackets, words

_TOPICS = folded(
    *LABEL_WORDS,
    "sex", "gender", "geschlecht", "sexo", "género", "sexe", "genre", "sesso", "geslacht", "płeć", "kön", "kjønn",
    "group", "arm", "condition", "cohort", "wave", "treatment", "intervention", "site", "gruppe", "bedingung",
    "kohorte", "grupo", "condición", "cohorte", "groupe", "gruppo", "groep", "grade", "year", "form", "jahrgang",
    "klassenstufe", "stufe", "curso", "comorbidity", "subtype", "severity", "schweregrad", "disability", "sen",
    "send", "iep", "ehcp", "förderbedarf", "förderschwerpunkt", "nee", "medication", "medicated", "medikation",
    "medicación", "handedness", "hand", "händigkeit", "lateralidad", "vision", "hearing", "language", "languages",
    "bilingual", "eal", "sprache", "muttersprache", "erstsprache", "familiensprache", "idioma", "lengua", "langue",
    "ethnicity", "ethnic", "race", "ethnie", "etnia", "ses", "socioeconomic", "fsm", "income", "einkommen",
    "education", "bildung", "bildungsabschluss", "schulabschluss", "educación", "schulform", "schulart",
)  # fmt: skip
_QUALIFIERS = folded(
    "code", "código", "main", "primary", "secondary", "first", "second", "home", "study", "child", "s", "of", "at",
    "birth", "assigned", "level", "status", "type", "category", "band", "age", "dominant", "preferred", "spoken",
    "parent", "parental", "maternal", "paternal", "mother", "father", "family", "household", "school", "highest",
    "clinical", "adhd", "current", "background", "des", "der", "kindes", "de", "del", "materna", "principal",
)  # fmt: skip
_PHRASES = folded("mother tongue", "school type", "special needs", "free school meals", "pupil premium")
_NOT_ALONE = folded("year", "form")  # "birth year" and "first form" are something else
_ANSWERS = folded(
    "yes", "no", "y", "n", "true", "false", "ja", "nein", "j", "sí", "oui", "non", "wahr", "falsch",
    "none", "other", "unknown", "both", "keine", "ninguno", "a", "b", "c", "m", "f", "w", "d", "l", "r",
    "male", "female", "boy", "girl", "diverse", "divers", "männlich", "weiblich", "masculino", "femenino",
    "left", "right", "links", "rechts", "ambidextrous", "low", "medium", "middle", "high", "mild", "moderate",
    "severe", "niedrig", "mittel", "hoch", "bajo", "medio", "alto", "never", "rarely", "sometimes", "often",
    "always", "control", "training", "treatment", "intervention", "placebo", "waitlist", "typical", "td", "urban",
    "rural", "monolingual", "bilingual", "adhd", "adhs", "tdah", "asd", "tea", "dld", "dcd", "odd", "autism",
    "autismus", "autismo", "hyperkinetic", "inattentive", "hyperactive", "combined", "dyslexia", "dislexia", "lrs",
    "legasthenie", "dyscalculia", "dyskalkulie", "dyspraxia", "anxiety", "epilepsy", "disorder", "syndrome",
)  # fmt: skip
_TICKS = ("Checked", "Unchecked")  # as REDCap words its tick boxes
# These are surnames too, so they are harmless only under a harmless heading.
_ANSWERS_UNDER_A_TOPIC = _ANSWERS | folded(
    "white", "black", "brown", "asian", "british", "irish", "american", "african", "mixed", "english", "french",
    "german", "welsh", "deutsch", "red", "green", "blue", "rot", "grün", "blau", "gelb", "north", "south", "east",
    "west", "wait", "list", "group", "class", "year", "school", "down", "delay", "language", "degree",
)  # fmt: skip
_TITLE = re.compile(
    r"\b(mrs?|ms|miss|dr|prof|frau|herrn?|fr|hr|sra?|srta|doña|mme|mlle|juf|meester)\.? +[^\W\d_]{2}", re.I
)
_OF_NAMES = folded(
    "name", "names", "surname", "forename", "initials", "teacher", "therapist", "namen", "vorname", "nachname",
    "initialen", "lehrer", "lehrerin", "lehrkraft", "klassenlehrer", "klassenlehrerin", "nombre", "apellido",
    "apellidos", "profesor", "profesora",
)  # fmt: skip
_LONGEST_LABEL = 10  # words


def is_harmless_heading(heading: str) -> bool:
    own = {word for word in words(without_brackets(heading)) if not word.isdecimal()}
    topics = own & _TOPICS
    if topics <= _NOT_ALONE and own - topics - {"school"}:
        return fold(without_brackets(heading)) in _PHRASES
    return bool(topics) and own <= _TOPICS | _QUALIFIERS


def announces_names(heading: str) -> bool:
    """As the label "Mother's first name" does, even on a variable that is called "group"."""
    own = words(without_brackets(heading))
    rest = " ".join(word for word in own if word not in ("name", "names", "nombre"))
    return not _OF_NAMES.isdisjoint(own) and not is_harmless_heading(rest)  # "Name of group" is no person's


def are_harmless_answers(cells: Iterable[str]) -> bool:
    """Such as yes and no, or the names of diagnoses. Single letters count only alone, since two could be initials."""
    return all(
        cell in _TICKS
        or fold(cell) in _ANSWERS
        or all(len(word) > 1 and word in _ANSWERS for word in words(cell) or [""])
        for cell in cells
    )


def is_usual_answer(cell: str) -> bool:
    return set(words(cell)) <= _ANSWERS_UNDER_A_TOPIC


def doubt_about(cells: list[str]) -> str | None:
    """Why text under a harmless heading is not what the heading promises."""
    distinct = set(cells)
    if any(_TITLE.search(cell) for cell in distinct):
        return "it names people"
    if any(len(cell.split()) > _LONGEST_LABEL for cell in distinct):
        return "it holds sentences, which could tell who a child is"
    unusual = [cell for cell in distinct if _ANSWERS_UNDER_A_TOPIC.isdisjoint(words(cell))]
    like_full_names = [cell for cell in unusual if cell.istitle() and " " in cell and not re.search(r"\d", cell)]
    if len(like_full_names) > max(1, 0.8 * len(cells)) or len(unusual) > max(9, 0.8 * len(cells)):
        return "nearly every child's is different, as names are"
    return None
