"""Nothing that leaves the laptop tells a birth date more closely than its month."""

import csv
import shutil
from datetime import date, datetime, time, timedelta

import pytest

from fextask.play.records import Settings
from fextask.sessions.booking import book
from fextask.sessions.conducting import conduct
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.address import parse_address
from fextask.store.database import Database
from fextask.store.merge.pool import Pool
from fextask.store.merge.sync import pooled_copy, sync
from fextask.studies.enrolling import enrol
from fextask.studies.study_file import pack_study
from tests.support.earlier_schemas import BACK_TO_0003
from tests.support.playing import child, enrolled, protocol
from tests.support.studying import locked_study, sql

BIRTHS = {"early": date(2019, 4, 2), "late": date(2019, 4, 27)}
DAYS = [date(2025, 3, day) for day in (1, 2, 3, 14, 15, 26, 27, 28)]
AGES = [70, 70, 70, 70, 71, 71, 71, 71]  # 71 months pass between 15 April 2019 and 15 March 2025
STORED_AGES = """
    SELECT age_months FROM seats JOIN sessions ON sessions.uuid = session JOIN children ON children.uuid = child
    WHERE code = ? ORDER BY started_at
"""


@pytest.fixture
def study(db):
    """Two children of one birth month, who play on each side of their birthdays."""
    children = [enrolled(db, code, None, born) for code, born in BIRTHS.items()]
    study = locked_study(db, children, began=(date.today() - DAYS[0]).days)
    for each in children:
        for day in DAYS:
            started = datetime.combine(day, time(12)).astimezone()
            booking = book(db, protocol({"trials": 1}), [each], Settings(), 1, False, started)
            conduct(db, booking, VirtualStage(child()).open)
        enrol(db, study, each, "north", DAYS[0] + timedelta(2))
    return study


def stored_ages(path):
    enrolments = "SELECT value FROM enrolments JOIN children ON children.uuid = child WHERE code = ? AND field = ?"
    return {
        code: ([age for (age,) in sql(path, STORED_AGES, code)], set(sql(path, enrolments, code, "age_months")))
        for code in BIRTHS
    }


def as_schema_0003_stored_it(path):
    """With exact ages."""
    for code, born in BIRTHS.items():
        [(uuid,)] = sql(path, "SELECT uuid FROM children WHERE code = ?", code)
        played = "SELECT uuid FROM sessions JOIN seats ON uuid = session WHERE child = ? ORDER BY started_at"
        for (session,), day in zip(sql(path, played, uuid), DAYS, strict=True):
            sql(path, "UPDATE seats SET age_months = ? WHERE session = ?", 70 + (day.day >= born.day), session)
        exact = str(70 + (born.day <= 3))
        sql(path, "UPDATE enrolments SET value = ? WHERE child = ? AND field = 'age_months'", exact, uuid)
    for statement in BACK_TO_0003:
        sql(path, statement)


SAME_FOR_BOTH = dict.fromkeys(BIRTHS, (AGES, {("70",)}))


def test_an_export_is_the_same_for_any_day_of_the_birth_month_and_keeps_the_true_dates(study, exported):
    files = exported()
    for code in BIRTHS:
        own = [row for row in files["sessions"] if row["child"] == code]
        assert [(row["played"][:10], int(row["age_months"])) for row in own] == list(
            zip(map(str, DAYS), AGES, strict=True)
        )
        assert {row["age_months"] for row in files["visits"] if row["child"] == code} == {"70"}


def test_so_is_a_study_file(db, study, tmp_path):
    pack_study(db, study, tmp_path / "study.db", names=False)
    assert stored_ages(tmp_path / "study.db") == SAME_FOR_BOTH


def test_so_is_a_pool_also_one_that_an_earlier_version_filled(db, study, postgres):
    address = parse_address(postgres.url(postgres.new_database()))
    with Pool(address, write=True) as pool:
        sync(db, pool)
        with pooled_copy(pool, pytest.fail) as copy:
            assert stored_ages(copy.path) == SAME_FOR_BOTH
        with pool.writing() as connection:
            for statement in BACK_TO_0003:
                connection.exec_driver_sql(statement)
            connection.exec_driver_sql(
                "UPDATE seats SET age_months = 70 WHERE child IN (SELECT uuid FROM children WHERE code = 'late') "
                "AND session IN (SELECT uuid FROM sessions WHERE started_at < '2025-03-27')"
            )
    with Pool(address, write=True) as pool, pooled_copy(pool, pytest.fail) as copy:
        assert stored_ages(copy.path) == SAME_FOR_BOTH


@pytest.mark.parametrize("names", [True, False])
def test_exact_ages_that_an_earlier_version_stored_are_counted_afresh(db, study, tmp_path, names):
    """Without names the file has no birth dates either."""
    pack_study(db, study, old := tmp_path / "old.db", names)
    as_schema_0003_stored_it(old)
    assert stored_ages(old)["early"][0] != stored_ages(old)["late"][0]
    Database(old, write=True).close()
    assert {code: ages for code, (ages, _) in stored_ages(old).items()} == dict.fromkeys(BIRTHS, AGES)
    assert stored_ages(old) == SAME_FOR_BOTH


def test_a_laptop_without_the_birth_date_counts_the_same_ages(db, study, fextask, tmp_path):
    pack_study(db, study, tmp_path / "study.db", names=False)
    shutil.copy(tmp_path / "study.db", assistant := tmp_path / "assistant.db")
    sql(assistant, "UPDATE seats SET age_months = NULL, study = ?", study.uuid)
    fextask("export", "-o", tmp_path / "out", "--db", assistant)
    rows = csv.DictReader((tmp_path / "out" / "sessions.csv").read_text("utf-8").splitlines())
    assert [int(row["age_months"]) for row in rows if row["child"] == "late"] == AGES
