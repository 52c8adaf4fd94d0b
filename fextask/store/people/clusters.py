"""How clusters are named in the rows of enrolment.

A cluster's name begins with its site, as in "north/1a", so that two schools may each have a class 1a. Where whole
sites are allocated, the name is just the site's.
"""

import hashlib
import unicodedata

from sqlalchemy import Connection, func, select

from fextask.store import schema

_ROWS = schema.enrolments.c


def cluster_name(site: str, typed: str) -> str:
    own = " ".join(typed.split())
    return f"{site}/{own}" if site else own


def cluster_key(name: str) -> str:
    """The same for "1A", "1a" and "1 a"."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def cluster_mark(study: str, name: str) -> str:
    """Stands for the cluster without naming it, so that it can still be counted when its children are erased."""
    return hashlib.sha256(f"{study}/{cluster_key(name)}".encode()).hexdigest()[:16]


def tie_to_cluster(study: str, site: str, name: str) -> dict[str, str]:
    """The fields that keep a child in a cluster for the analysis, wherever they move."""
    return {"allocated_in": name, "allocated_site": site, "cluster_mark": cluster_mark(study, name)}


def first_spellings(connection: Connection) -> dict[tuple[str, str], str]:
    """By study and name, that cluster's name as it was first typed, on whichever laptop."""
    query = select(_ROWS.study, _ROWS.value).where(
        _ROWS.field.in_(("cluster", "allocated_in")), _ROWS.value.is_not(None)
    )
    first: dict[tuple[str, str], str] = {}
    spellings = {}
    each_once = query.group_by(_ROWS.study, _ROWS.value).order_by(func.min(_ROWS.at), _ROWS.value)
    for study, name in connection.execute(each_once):
        spellings[study, name] = first.setdefault((study, cluster_key(name)), name)
    return spellings
