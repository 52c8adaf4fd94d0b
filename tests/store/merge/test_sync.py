"""`sync`, and reading a pool, against a real PostgreSQL server."""

import socket
import subprocess
import sys
from contextlib import ExitStack
from datetime import date

import pandas as pd
import pytest
from alembic.command import upgrade
from alembic.config import Config
from sqlalchemy import MetaData, NullPool, create_engine

import fextask as package
from fextask.children.consent import record_consent
from fextask.children.details import add_child, find_child, rename_child
from fextask.play.records import Scope
from fextask.store.address import parse_address
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.merge.pool import Pool, connection_options
from fextask.store.merge.sessions import BATCH_SESSIONS
from fextask.store.merge.sync import sync
from fextask.store.migrate import MIGRATIONS
from fextask.store.people.children import edit_child
from tests.databases.make import FOLDER
from tests.support.playing import enrolled, play, protocol
from tests.support.postgres import PASSWORD, line_to
from tests.support.soup_sessions import people, soup
from tests.support.studying import give, locked_study, on_disk, records, sql

SHORT = protocol({"trials": 3})
SECRET = PASSWORD[:9]


@pytest.fixture
def pool(postgres):
    return postgres.new_database()


@pytest.fixture
def url(postgres, pool):
    return postgres.url(pool)


@pytest.fixture
def other(tmp_path):
    with Database(tmp_path / "other.db", write=True) as database:
        yield database


def syncing(path, url):
    command = [sys.executable, "-m", "fextask", "--db", path, "sync", url]
    return subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@pytest.mark.slow
def test_four_laptops_sync_at_once_and_one_that_is_cut_off_loses_and_doubles_nothing(db, postgres, pool, url, tmp_path):
    locked_study(db, children := [enrolled(db, f"C{n}") for n in range(8)])
    paths, trials = (
        [tmp_path / f"laptop{n}.db" for n in range(4)],
        "SELECT session, trial, move_rt_ms FROM witch_responses",
    )
    for n, path in enumerate(paths):
        with Database(path, write=True) as laptop:
            merge_files(laptop, [db.path])
            with laptop.writing():
                for number in range(2 * BATCH_SESSIONS if n == 0 else 5):
                    play(laptop, SHORT, who=[children[(n + number) % 8]], seed=number)
    recorded = [sorted(sql(path, trials)) for path in paths]
    # The line goes dead in the middle of the second batch's trials.
    ((board,),) = sql(paths[0], "SELECT board FROM witch_trials ORDER BY session DESC LIMIT 1 OFFSET 60")
    with line_to(postgres.port, lambda sent: board.encode() in sent) as port, ExitStack() as stack:
        urls = [postgres.url(pool, port), url, url, url]
        running = [stack.enter_context(syncing(path, each)) for path, each in zip(paths, urls, strict=True)]
        said = [each.communicate()[0] for each in running]
    assert [each.returncode for each in running] == [1, 0, 0, 0], said
    assert "try again" in said[0] and "Traceback" not in said[0] and SECRET not in "".join(said)
    assert postgres.sql(pool, "SELECT count(*) FROM sessions") == [(BATCH_SESSIONS + 15,)]
    assert postgres.sql(pool, "SELECT count(*) FROM witch_trials") == [(3 * (BATCH_SESSIONS + 15),)]
    assert set(recorded[0]) <= set(sql(paths[0], trials))

    everything = sorted(row for rows in recorded for row in rows)
    for path, sent in zip(paths[:2], (f"and {BATCH_SESSIONS} sessions", "Sent nothing new"), strict=True):
        with syncing(path, url) as retry:
            assert sent in retry.communicate()[0].splitlines()[0]
        assert sorted(postgres.sql(pool, trials)) == sorted(sql(path, trials)) == everything
    merge_files(db, paths)
    assert records(paths[0]) == records(db.path)


@pytest.mark.slow
def test_a_pool_is_analysed_and_exported_as_the_laptop_is(db, url, fextask, exported, monkeypatch):
    anna, ben = enrolled(db, "Zoë 100%", "Zoë", date(2020, 1, 2)), enrolled(db, "007")
    locked_study(db, [anna, ben], began=9)
    for child in (anna, ben):
        give(db, child, "pre", ago=9)
        give(db, child, "next")
    play(db, soup(2, witches=["honest", "sly"]), people(2), who=[anna, ben])
    fextask("outcome", "add", "007", "rating", "0.1")
    assert "Nothing has been pooled" in fextask("analyze", "--db", url, refused=True)
    fextask("sync", url)
    local = exported("--study", "trial")
    assert exported("--study", "trial", "--db", url) == local
    unplayed = {"profile_periods", "conditions", "sides_trials", "span_trials", "covariates", "witch_choices"}
    assert {name for name, rows in local.items() if not rows} <= unplayed
    assert fextask(f"--db={url}", "analyze") == fextask("analyze")
    for name, table in package.load(url).items():
        pd.testing.assert_frame_equal(table, package.load(db.path)[name])

    fextask("study", "assessor", "on")
    assert "assessor's mode" in fextask("study", "status", "--db", url, refused=True)
    monkeypatch.setenv("FEXTASK_DB", url)
    assert "logged as a deviation" in fextask("analyze", "--study", "trial", "--trimming", "sd3")
    assert "analyze with trimming sd3, not anticipations" in fextask("study", "deviations")


def test_what_must_stay_on_the_laptop_stays(db, postgres, pool, url, fextask):
    anna = enrolled(db, "Typed Her Name", "Anna Unmistakable", date(2020, 1, 2))
    rename_child(db, anna, "C01")
    edit_child(db, anna.uuid, {"note": "Private note"})
    clinical = add_child(db, "clinic-only")
    record_consent(db, clinical, [Scope.TASKS, Scope.BLUFFING], [Scope.RESEARCH], date.today(), "1")
    _, sent = play(db, SHORT, who=[anna])
    for who in ([clinical], [None]):
        play(db, SHORT, who=who)
    for partner in (clinical, None):
        play(db, soup(2, witches=["honest", "sly"]), people(2), who=[anna, partner])
    assert "1 child without research consent stayed" in fextask("sync", url)
    dump = postgres.dump(pool)
    assert "C01" in dump and postgres.sql(pool, "SELECT uuid FROM sessions") == [(sent,)]
    for private in ("Unmistakable", "Her Name", "2020-01-02", "Private", "clinic-only", clinical.uuid):
        assert private not in dump


def test_a_withdrawal_and_an_erasure_reach_the_pool_and_an_old_laptop(
    db, other, postgres, pool, url, fextask, exported
):
    children = [enrolled(db, code, f"{code} Unmistakable") for code in ("stays", "withdraws", "is-erased")]
    locked_study(db, children)
    merge_files(other, [db.path])
    for child in children:
        give(db, child, "next")
        give(other, child, "play-1")
    fextask("sync", url)
    fextask("consent", "withdraws", "--withdraw", "research")
    fextask("child", "erase", "is-erased", "--yes")
    fextask("sync", url)
    said = fextask("sync", url, "--db", other.path)
    assert "Sent 0 new children and 1 session" in said and "withdrawn for 1" in said and "1 child erased" in said
    assert b"is-erased" not in on_disk(other.path)
    dump = postgres.dump(pool)
    assert "stays" in dump and "withdraws" not in dump and "is-erased" not in dump
    assert postgres.sql(pool, "SELECT DISTINCT child FROM seats") == [(children[0].uuid,)]
    fextask("sync", url)
    assert exported("--db", url)["flow"] == exported()["flow"] != []

    fextask("consent", "withdraws", "--grant", "research")
    fextask("sync", url)
    assert [row["visit"] for row in exported("--db", url, "--child", "withdraws")["sessions"]] == ["pre"]


def test_a_laptop_receives_only_its_own_studies_and_hears_of_a_shared_id(db, other, url, fextask):
    locked_study(db, [enrolled(db, "C01")])
    fextask("sync", url)
    enrolled(other, "C01")
    assert 'another laptop\'s child also has the ID "C01"' in fextask("sync", url, "--db", other.path)
    assert find_child(other, "C01").uuid != find_child(db, "C01").uuid
    assert sql(other.path, "SELECT * FROM study_plans") == []


def test_a_reader_needs_no_right_to_write_and_is_told_what_could_not_be_logged(db, postgres, pool, url, fextask):
    locked_study(db, [anna := enrolled(db, "anna")])
    give(db, anna, "next")
    fextask("sync", url)
    postgres.sql(pool, f"CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}'; GRANT USAGE ON SCHEMA fextask TO reader")
    reader = postgres.url(pool, user="reader")
    assert "administrator" in fextask("analyze", "--db", reader, refused=True)
    postgres.sql(pool, "GRANT SELECT ON ALL TABLES IN SCHEMA fextask TO reader")
    command = [sys.executable, "-m", "fextask", "analyze", "--db", reader, "--trimming", "none"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "anna" in done.stdout and "could not be logged on the server" in done.stderr
    postgres.sql(pool, "UPDATE alembic_version SET version_num = '9999'")
    assert "newer version" in fextask("sync", url, refused=True)


def test_a_pool_of_the_first_schema_is_upgraded_whole(db, postgres, pool, url, fextask, exported):
    old, config = create_engine(f"sqlite:///file:{FOLDER / 'schema-0001.db'}?immutable=1&uri=true"), Config()
    server = create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool)
    config.set_main_option("script_location", str(MIGRATIONS))
    with server.begin() as connection, old.connect() as source:
        connection.exec_driver_sql("CREATE SCHEMA fextask; SET search_path = fextask")
        config.attributes["connection"] = connection
        upgrade(config, "0001")
        (tables := MetaData()).reflect(source)
        for table in tables.sorted_tables:
            if table.name != "alembic_version":
                connection.execute(table.insert(), source.execute(table.select()).mappings().all())
    old.dispose()

    play(db, SHORT, who=[enrolled(db, "anna")])
    fextask("sync", url)
    pooled = exported("--all", "--db", url)
    fextask("merge", FOLDER / "schema-0001.db")
    assert pooled["witch_trials"] == exported()["witch_trials"] and len(pooled["sessions"]) == 4


def test_no_statement_is_prepared_since_a_pooler_would_hand_it_to_another_laptop(db, url):
    enrolled(db, "anna")
    with Pool(parse_address(url), write=True) as pool:
        for _ in range(6):
            sync(db, pool)
        with pool.reading() as connection:
            assert connection.exec_driver_sql("SELECT count(*) FROM pg_prepared_statements").scalar() == 0


def test_no_message_or_file_shows_a_password(db, postgres, pool, url, fextask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{postgres.port}"
        failing = {
            postgres.url(pool, password=f"{SECRET}x"): "did not accept",
            postgres.url("absent"): "does not exist",
            postgres.url(pool, unanswered.getsockname()[1]): "Check the network",
            f"{url}?sslmode=require": "TLS",
            f"{url}?nonsense={SECRET}": "not valid",
            f"postgresql://lab@{place}/absent?password={SECRET}": "did not accept",
            f"postgresql://lab:{SECRET}/{pool}": "not valid",
            f"postgresql//lab:{SECRET}@{place}/{pool}": "not a PostgreSQL URL",
            f"mysql://lab:{SECRET}@{place}/{pool}": "not a PostgreSQL URL",
            f"host=127.0.0.1 password={SECRET}": "not a PostgreSQL URL",
        }
        for typed, cause in failing.items():
            for command in (("sync", typed), ("analyze", "--db", typed), ("export", "-o", "out", f"--db={typed}")):
                said = fextask(*command, refused=True)
                assert cause in said and SECRET not in said, said
    misplaced = [("analyze", url), ("merge", url), ("backup", url), ("restore", url), ("sync", url, url), (url,)]
    misplaced += [
        ("--db", url, "child", "add", "x"),
        ("run", "witch-demo", "--guest", "--db", url),
        ("sync", f"--url={url}"),
    ]
    misplaced += [("sync", url, f"password={SECRET}"), ("study", "status", f"postgres//lab:{SECRET}@{place}")]
    misplaced += [("sync", f"postgresql://lab@{place}/absent;password={SECRET}"), ("sync", url, f"--password={SECRET}")]
    for command in misplaced:
        assert SECRET not in fextask(*command, refused=True), command
    assert SECRET not in fextask("sync", f"postgres://lab:{PASSWORD}@{place}/{pool}")
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    fextask("sync", f"postgresql://lab@{place}/{pool}")
    assert SECRET.encode() not in on_disk(db.path) and not list(tmp_path.glob("postgres*"))
    assert SECRET not in repr(parse_address(url))


def test_another_machine_is_reached_only_over_tls_unless_the_user_says_otherwise(monkeypatch):
    for name in ("PGHOST", "PGHOSTADDR", "PGSSLMODE"):
        monkeypatch.delenv(name, raising=False)
    assert connection_options({"host": "db.example"})["sslmode"] == "require"
    assert connection_options({"host": "localhost", "hostaddr": "192.0.2.1"})["sslmode"] == "require"
    assert connection_options({"host": "db.example", "sslmode": "verify-full"})["sslmode"] == "verify-full"
    assert "sslmode" not in connection_options({"host": "localhost"})


def test_a_terminal_is_asked_for_the_password(db, postgres, pool, fextask, monkeypatch):
    enrolled(db, "anna")
    monkeypatch.delenv("PGPASSWORD", raising=False)
    address = f"postgresql://lab@127.0.0.1:{postgres.port}/{pool}"
    assert "PGPASSWORD" in fextask("sync", address, refused=True)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD)
    assert "Sent 1 new child" in fextask("sync", address)
