"""A PostgreSQL URL, with its password held apart so that no message can show it."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from fextask.errors import StoreError

# With one slash too, which is what is left of a URL that has been through a path.
_SCHEME = re.compile(r"(postgres(?:ql)?(?:\+\w+)?:[/\\]+)", re.IGNORECASE)
_LOOKS_LIKE = re.compile(r"\w\w:[/\\]+[^/\\]*:.*@|\w:[^/\\]+@|password\s*=", re.IGNORECASE)
_ROOTED = re.compile(r"[/\\~.]|\w:[/\\]")
_PARAMETER = re.compile(r"(?<=[?&; ])(password|sslpassword)\s*=([^&]*)&?", re.IGNORECASE)
EXAMPLE = "postgresql://USER@HOST/DATABASE"


@dataclass(frozen=True)
class Address:
    url: str  # safe to show
    secrets: dict[str, str] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        return self.url

    def with_password(self, password: str) -> "Address":
        return Address(self.url, self.secrets | {"password": password}) if password else self


def names_postgres(text: str) -> bool:
    return bool(_SCHEME.match(text.strip(" \"'")))


def holds_a_password(text: str) -> bool:
    """Stricter than `is_address`, since it is asked of names and other typed text too."""
    return bool(re.search(r"(^|[ ?&;-])password\s*=|^(postg\w*[:/]*|\w+://)[^/\s]*:.*@", text, re.IGNORECASE))


def is_address(text: str) -> bool:
    """True of mistyped ones too, since they may hold a password all the same."""
    return bool(_SCHEME.search(text) or (_LOOKS_LIKE.search(text) and not _ROOTED.match(text)))


def parse_address(typed: str) -> Address:
    """The password runs to the last @, so it need not be escaped."""
    text = typed.strip().strip("\"'")
    scheme = _SCHEME.match(text)
    if not scheme:
        raise StoreError(f"That is not a PostgreSQL URL. Write it as {EXAMPLE}.")
    secrets = {name.lower(): unquote(value) for name, value in _PARAMETER.findall(text)}
    rest = _PARAMETER.sub("", text[scheme.end() :]).rstrip("?&; ")
    who, at, where = rest.rpartition("@")
    user, _, password = who.partition(":")
    if password:
        secrets["password"] = unquote(password)
    # Where the @ or the host was left out, the password stands in the port's place.
    if not all(re.fullmatch(r"(\[[^]]*]|[^:]*)(:\d{1,5})?", host) for host in re.split("[/?]", where)[0].split(",")):
        raise StoreError(f"The PostgreSQL URL's host or port is not valid. Write it as {EXAMPLE}.")
    no_host = "/" * scheme[0].endswith("///")
    return Address(f"postgresql://{no_host}{user}{at}{where}", secrets)


def refuse_address(path: str) -> None:
    if is_address(path):
        raise StoreError(
            "This needs a file, and was given a server's URL. Sessions are always recorded on this computer: "
            "`fextask sync URL` pools them, and `analyze` and `export` can read the pool."
        )
