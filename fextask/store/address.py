"""A PostgreSQL URL, with its password held apart so that no message can show it."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from fextask.errors import StoreError

# With one slash too, which is what is left of a URL that has been through a path.
_SCHEME = re.compile(r"(postgres(?:ql)?(?:\+\w+)?:[/\\]+)", re.IGNORECASE)
# These three recognise mistyped URLs, which no parser would take, and which may hold a password all the same.
_LOOKS_LIKE_A_URL = re.compile(r"\w\w:[/\\]+[^/\\]*:.*@|\w:[^/\\]+@|password\s*=", re.IGNORECASE)
_STARTS_LIKE_A_PATH = re.compile(r"[/\\~.]|\w:[/\\]")
_HOLDS_A_PASSWORD = re.compile(r"(^|[ ?&;-])password\s*=|^(postg\w*[:/]*|\w+://)[^/\s]*:.*@", re.IGNORECASE)
_SECRET_OPTIONS = ("password", "sslpassword")
_SECRET_OPTION = re.compile(r"[?&; ](ssl)?password\s*=", re.IGNORECASE)
_HIGHEST_PORT = 65535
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
    return bool(_HOLDS_A_PASSWORD.search(text))


def is_address(text: str) -> bool:
    """Whether this is meant as a server's URL and not as a file's name, even if it is mistyped."""
    if _SCHEME.search(text):
        return True
    return bool(_LOOKS_LIKE_A_URL.search(text)) and not _STARTS_LIKE_A_PATH.match(text)


def parse_address(typed: str) -> Address:
    """Take the passwords out of a URL. A refusal quotes none of it, since the password could be anywhere in it."""
    from sqlalchemy import URL, make_url  # the command line imports this module before it knows the command

    text = typed.strip().strip("\"'")
    scheme = _SCHEME.match(text)
    if not scheme:
        raise StoreError(f"That is not a PostgreSQL URL. Write it as {EXAMPLE}.")
    start = "postgresql:///" if scheme[0].endswith("///") else "postgresql://"  # with three, there is no host
    bad_port = StoreError(f"The PostgreSQL URL's host or port is not valid. Write it as {EXAMPLE}.")
    try:
        url = make_url(start + _escaped(text[scheme.end() :]))
    except ValueError:  # where the @ or the host was left out, the password stands in the port's place
        raise bad_port from None
    if url.port is not None and not 0 <= url.port <= _HIGHEST_PORT:
        raise bad_port

    options = {name: values[-1] for name, values in url.normalized_query.items()}
    secrets = {name.lower(): value for name, value in options.items() if name.lower() in _SECRET_OPTIONS}
    if url.password:
        secrets["password"] = url.password
    public = {name: value for name, value in options.items() if name.lower() not in _SECRET_OPTIONS}
    # Such as /pool;password=... or ?sslmode=require;password=..., where it would be shown as part of something else.
    other_parts = [url.username, url.host, url.database, *(f"{name}={value}" for name, value in public.items())]
    if any(_SECRET_OPTION.search(f"&{part}") for part in other_parts):
        raise StoreError(f"The PostgreSQL URL or one of its options is not valid. Write it as {EXAMPLE}.")

    shown = str(URL.create("postgresql", url.username, None, url.host, url.port, url.database)).replace(" ", "%20")
    shown = re.sub(r"%3A(\d+,)", r":\1", shown)  # the ports that `_escaped` hid
    if public:
        shown += "?" + urlencode(public, quote_via=quote, safe="/:,")  # PostgreSQL does not read + as a space
    return Address(shown, secrets)


def _escaped(after_scheme: str) -> str:
    """Escape what people may type as it is, but `make_url` would misread.

    A password may hold an @, so only the last @ before any password= ends it. A + is not a space. And in a list of
    hosts, such as a:5432,b:5433, `make_url` allows a port only on the last.
    """
    option = _SECRET_OPTION.search(after_scheme)
    last_at = after_scheme.rfind("@", 0, option.start() if option else None)
    credentials = after_scheme[: last_at + 1]  # with its @, or empty
    if ":" in credentials:
        credentials = credentials[:-1].replace("@", "%40").replace("/", "%2F") + "@"
    place = after_scheme[last_at + 1 :].replace("@", "%40").replace("+", "%2B")
    return credentials + re.sub(r":(\d{1,5},)", r"%3A\1", place)


def refuse_address(path: str) -> None:
    if is_address(path):
        raise StoreError(
            "This needs a file, and was given a server's URL. Sessions are always recorded on this computer: "
            "`fextask sync URL` pools them, and `analyze` and `export` can read the pool."
        )
