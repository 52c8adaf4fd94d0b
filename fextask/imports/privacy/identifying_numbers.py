"""Numbers that tell who a child is or where they live. Unlike text, numbers are taken unless something is wrong."""

import re
from collections.abc import Sequence

from fextask.files.tables.headings import CHILD_NAMES, MORE_CHILD_NAMES, fold, folded, without_brackets, words

_OF_THE_ROW = folded("#", "no", "nr", "row", "lfd. nr.", "case", "...1", "unnamed: 0", *CHILD_NAMES, *MORE_CHILD_NAMES)
# Anywhere in a folded heading.
_PRIVATE = re.compile(
    r"post(al)?code|zipcode|postleitzahl|codigopostal|latitud|longitud(e|$)|breitengrad|langengrad|[ck]oordinate"
    r"|coordenada|geoloc|geopoint|easting|northing|hausn(umme)?r|(telefon|handy|mobil|ruf|fax)n(umme)?r|versicher"
    r"|ipaddr|ipadres"
)
_PRIVATE_WORDS = folded("zip", "plz", "gps", "lng", "ssn", "nhs", "dni", "iban", "insurance", "passport", "mrn")
# These may be part of an outcome's name, as in "phone use" or "object location", so they count only with `_QUALIFIERS`.
_CONTACT_WORDS = folded(
    "phone", "telephone", "tel", "mobile", "cell", "cellphone", "fax", "contact", "email", "mail", "whatsapp",
    "address", "street", "house", "flat", "apartment", "city", "town", "county", "district", "country", "region",
    "location", "lat", "lon", "long", "altitude", "geo", "postal", "room", "ip", "tract",
    "telefon", "handy", "mobil", "festnetz", "kontakt", "adresse", "anschrift", "straße", "ort", "wohnort", "stadt",
    "bezirk", "standort", "vorwahl", "raum", "teléfono", "tfno", "tlf", "móvil", "celular", "contacto", "correo",
    "dirección", "domicilio", "calle", "piso", "ciudad", "localidad", "municipio", "provincia", "cp",
)  # fmt: skip
_QUALIFIERS = folded(
    "number", "no", "nr", "num", "code", "area", "home", "work", "parent", "parents", "mother", "father", "guardian",
    "carer", "family", "emergency", "child", "school", "census", "of", "s", "e", "x", "y", "privat", "eltern",
    "mutter", "vater", "der", "des", "notfall", "número", "madre", "padre", "familia", "tutor", "de", "del", "la",
)  # fmt: skip
_LONG_CODE = re.compile(r"0\d{4,}|\+?\d{7,}|[+(0][\d ()/-]{8,}|\d{3}[ .-]\d{3}[ .-]\d{4}|[6-9]\d\d \d{3} \d{3}")

PRIVATE = "contact details or a place"


def is_private(heading: str) -> bool:
    own = {word for word in words(without_brackets(heading)) if not word.isdecimal()}
    only_contact = not own.isdisjoint(_CONTACT_WORDS) and own <= _CONTACT_WORDS | _QUALIFIERS
    return only_contact or not own.isdisjoint(_PRIVATE_WORDS) or bool(_PRIVATE.search(fold(heading)))


def is_telephone_number(cell: str) -> bool:
    """A single value needs nine digits to count. Shorter codes count only if they fill half a column."""
    return sum(map(str.isdigit, cell)) >= 9 and bool(_LONG_CODE.fullmatch(cell))


def why_not_numbers(headings: Sequence[str], cells: Sequence[str]) -> str | None:
    """`headings` are a column's heading and its label."""
    distinct = set(cells)
    bare = {fold(without_brackets(heading)) for heading in headings}
    if bare & {"x", "y"} and all(re.search(r"[.,]\d{4}", cell) for cell in distinct):  # on a map
        return PRIVATE
    if bare & _OF_THE_ROW or any(words(heading)[-1:] in (["id"], ["nr"], ["nummer"]) for heading in headings):
        return "it numbers the child or the row"
    if distinct and sum(bool(_LONG_CODE.fullmatch(cell)) for cell in distinct) >= len(distinct) / 2:
        return "it looks like telephone numbers or other codes"
    return None
