"""A PostgreSQL URL as people type it, and that its password is never shown."""

import pytest

from fextask.errors import StoreError
from fextask.store.address import parse_address


@pytest.mark.parametrize(
    ("typed", "shown", "password"),
    [
        ("lab@db/pool", "lab@db/pool", None),
        ("lab:a@/#&+?b@db:5432/pool", "lab@db:5432/pool", "a@/#&+?b"),
        ("lab:a%40b@db/pool", "lab@db/pool", "a@b"),
        ("lab@db:5432/pool?password=a@b+c&sslmode=require", "lab@db:5432/pool?sslmode=require", "a@b+c"),
        ("lab:word@one:5432,two:5433/pool", "lab@one:5432,two:5433/pool", "word"),
        ("lab:word@[::1]:5432/pool", "lab@[::1]:5432/pool", "word"),
        ("/pool?host=/run/postgresql", "/pool?host=/run/postgresql", None),
        ("lab@db/my%20pool?options=-c%20a%3Db", "lab@db/my%20pool?options=-c%20a%3Db", None),
    ],
)
def test_the_password_is_held_apart_from_the_rest(typed, shown, password):
    address = parse_address(f"postgresql://{typed}")
    assert address.url == f"postgresql://{shown}"
    assert address.secrets.get("password") == password


@pytest.mark.parametrize(
    "typed",
    [
        "lab:secret/pool",
        "lab:7654321/pool",
        "lab@db/pool;password=secret",
        "lab@db/pool?sslmode=require;password=secret",
        "lab@db password=secret",
    ],
)
def test_a_refusal_shows_none_of_the_url(typed):
    with pytest.raises(StoreError) as refusal:
        parse_address(f"postgresql://{typed}")
    assert not any(part in str(refusal.value) for part in ("lab", "secret", "7654321"))
    assert refusal.value.__cause__ is None
