import re
import shutil
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from html import unescape
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from fextask.children.details import add_child
from fextask.children.outcome_queries import OutsideOutcome, insert_outcomes
from fextask.children.outcomes import set_direction
from fextask.children.phase_marks import mark_phase
from fextask.document.phrases import phrases
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.reports.progress import as_html, as_pdf, child_progress
from fextask.results.loading import load_results
from fextask.sessions.simulated.cohort import person, run_simulated
from fextask.stages.virtual.people import seated
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.rules.moves import Rule
from fextask.tasks.witch.play.rules.slips import Slip
from tests.support import playing
from tests.support.pdf import pages
from tests.support.unshipped import once_shipped

NAME = 'Zoë <b>#"O\'Neil"'
OUTCOME = "*Goal* $1 <i>&amp; #panic() -- _x_"
PROTOCOL = 'probe <u>#"1"'
START, TODAY = datetime(2024, 1, 8, 10, tzinfo=UTC), date(2024, 3, 18)
AUDIENCES = ("clinician", "parents")


def probe(trials=40):
    return playing.protocol(playing.BOTH | {"trials": trials}, name=PROTOCOL, purpose="assessment")


def visit(db, who, plan, player, day):
    return run_simulated(db, plan, [who], player, day, load_language("en"), START + timedelta(days=day))


def progress_of(db, who):
    return child_progress(db, who, load_results(db, Selection([who.uuid])), TODAY)


reads_pdf = pytest.mark.linux("Debian's pdftotext")


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html.split("</style>")[-1])).split())


def both_formats(progress, audience):
    return " ".join(pages(as_pdf(progress, audience))), words(as_html(progress, audience))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Three poor baselines, training, Soup, and a good post-test with one planted slip."""
    with Database(tmp_path_factory.mktemp("course") / "course.db", write=True) as db:
        who = add_child(db, "C01", NAME, date(2017, 2, 1), simulated=True)
        mark_phase(db, who.uuid, START.date(), CarePhase.BASELINE)
        mark_phase(db, who.uuid, date(2024, 1, 29), CarePhase.TREATMENT)
        for day in (0, 7, 14):
            visit(db, who, probe(), playing.child(-0.5, seed=day), day)
        for day, name in ((21, "witch-train"), (28, "witch-train"), (30, "soup-assess")):
            plan = once_shipped(name)
            visit(db, who, plan, seated(plan, [person(1, 0)], stream(day, "test")), day)
        visit(db, who, probe(), playing.child(planted={Slip.COUNT: 0.3}), 63)
        insert_outcomes(
            db, [OutsideOutcome(who.uuid, day, OUTCOME, v) for day, v in ((START.date(), -2), (TODAY, 1.5))]
        )
        yield db, who, load_results(db, Selection([who.uuid]))


@pytest.fixture
def progress(course):
    return child_progress(*course, TODAY)


@reads_pdf
def test_the_clinician_gets_the_scored_values(course, progress):
    sessions = course[2].sessions
    scored = sessions.merge(course[2].scores, on="session")
    ability = scored[(scored["measure"] == "ability") & (scored["protocol"] == PROTOCOL)]
    levels = scored.loc[scored["measure"] == "training_level", "value"].dropna()
    bluffs = scored[scored["measure"] == "bluff_rate"].iloc[0]
    before, after = ability["value"][:3].mean(), ability["value"].iloc[-1]
    for text in both_formats(progress, "clinician"):
        assert f"from {before:.2f} (the mean of 3 sessions at baseline) to {after:.2f} (1 session since" in text
        assert "a rise larger than noise" in text
        for row, role in zip(ability.itertuples(), ["before"] * 3 + ["after"], strict=True):
            assert f"{row.phase} {role} {row.value:.2f} {row.ci_low:.2f} to {row.ci_high:.2f} 40" in text
        assert "7 sessions from 8 Jan 2024 to 11 Mar 2024" in text
        assert "Age 7 years 1 month" in text
        assert f"minutes of play. At first level {levels.iloc[0]:.0f} of 28 (the witch with the purple" in text
        assert f"and latterly level {levels.iloc[1]:.0f} of 28 (" in text
        assert f"Bluffs by choice {bluffs.value:.0%} ({bluffs.ci_low:.0%} to {bluffs.ci_high:.0%}) {bluffs.n}" in text
        assert f"{OUTCOME} not known 18 Mar 2024 1.5" in text
        assert PROTOCOL in text
        for caveat in ("cannot separate treatment from practice", "trained task", "no norms", "score of honesty"):
            assert caveat in text


@pytest.mark.parametrize("audience", AUDIENCES)
@reads_pdf
def test_typed_text_is_printed_as_typed(progress, audience):
    for text in both_formats(progress, audience):
        assert NAME in text
        assert OUTCOME in text
        assert "SIMULATED: made by a model" in text


@reads_pdf
def test_every_page_has_its_number_and_the_id(progress):
    printed = pages(as_pdf(progress, "clinician"))
    assert len(printed) > 1
    for number, page in enumerate(printed, 1):
        assert "SIMULATED · ID C01" in page
        assert f"Page {number} of {len(printed)}" in page


@reads_pdf
def test_parents_get_one_plain_page(progress):
    [page] = pages(as_pdf(progress, "parents"))
    for said in ("did better in the later", "follow a change of direction", "how honest", "tell us what you see."):
        assert said in page
    assert not re.search(r"logit|interval|baseline|protocol|noise|ability|NAP|\bdie\b|Fex|purple|green|blue", page)


def test_an_excluded_session_is_counted_and_left_out(course):
    db, who, results = course
    sessions = results.sessions.assign(excluded_reason=[*[None] * 6, "fire alarm"])
    text = words(as_html(child_progress(db, who, replace(results, sessions=sessions), TODAY), "clinician"))
    assert "6 sessions from 8 Jan 2024 to 7 Feb 2024" in text
    assert "1 excluded session." in text
    assert "11 Mar" not in text
    assert "Change cannot be judged yet" in text


@reads_pdf
def test_versions_of_a_protocol_never_share_a_series(db):
    who = add_child(db, "C02", simulated=True)
    for day, trials in enumerate((40, 44)):
        visit(db, who, probe(trials), playing.child(), day)
    progress = progress_of(db, who)
    assert [len(each.sessions) for each in progress.history.series] == [1, 1]
    for text in both_formats(progress, "clinician"):
        assert text.count("Change cannot be judged yet") == 2
        assert "No process clearly stands out." in text
    assert "too early to say" in pages(as_pdf(progress, "parents"))[0]


@pytest.mark.parametrize(("audience", "said"), [("clinician", "no sessions to report"), ("parents", "no games")])
@reads_pdf
def test_a_child_with_no_sessions(db, audience, said):
    for text in both_formats(progress_of(db, add_child(db, "C03")), audience):
        assert said in text
        assert "SIMULATED" not in text


def test_a_fragment_has_only_the_sections(progress):
    fragment = as_html(progress, "clinician", fragment=True)
    assert "<h2>Ability over time</h2>" in fragment
    assert not re.search(r"<h1|<style|style=|<script|Zoë|C01", fragment)


@pytest.mark.parametrize("audience", AUDIENCES)
def test_both_formats_are_made_on_every_system(progress, audience):
    pdf = as_pdf(progress, audience)
    assert pdf.startswith(b"%PDF") and pdf.rstrip().endswith(b"%%EOF") and b"/FontFile" in pdf
    assert NAME in words(as_html(progress, audience))


@pytest.mark.linux("Debian's Chromium")
def test_the_pages_are_accessible_and_self_contained(progress):
    chromium = shutil.which("chromium")
    assert chromium, "Chromium is missing. On Debian: sudo apt-get install chromium"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        for audience in (*AUDIENCES, "teacher"):
            html = as_html(progress, audience)
            assert not re.search(r"<script|src=|href=(?!.#)|url\((?!#)", html)
            page.set_content(html)
            assert page.locator(".name").inner_text() == NAME
            assert page.get_by_role("img").count() == page.locator("figure").count()
            assert (page.locator("figure").count() > 0) == (audience != "teacher")
            assert Axe().run(page).response["violations"] == []


@reads_pdf
def test_the_command_writes_by_the_ending(db, fextask, tmp_path):
    add_child(db, "C01", NAME)
    fextask("report", "C01", "-o", tmp_path / "a.PDF", "--for", "parents")
    assert f"How your child is getting on {NAME}" in pages((tmp_path / "a.PDF").read_bytes())[0]
    fextask("report", "C01", "-o", tmp_path / "a.html")
    assert f"Progress report {NAME}" in words((tmp_path / "a.html").read_text("utf-8"))


def test_the_command_refuses_and_leaves_nothing_behind(db, fextask, tmp_path, monkeypatch):
    add_child(db, "C01")
    folder = tmp_path / "out"
    folder.mkdir()
    old = folder / "old.html"
    old.write_text("kept")
    assert ".pdf or .html" in fextask("report", "C01", "-o", folder / "a.docx", refused=True)
    assert "Unknown child" in fextask("report", "C99", "-o", folder / "a.pdf", refused=True)
    assert "Cannot write" in fextask("report", "C01", "-o", folder / "missing" / "a.html", refused=True)
    assert "--overwrite" in fextask("report", "C01", "-o", old, refused=True)

    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_the_disk)
        assert "No space left" in fextask("report", "C01", "-o", old, "--overwrite", refused=True)
    assert [path.read_text() for path in folder.iterdir()] == ["kept"]
    fextask("report", "C01", "-o", old, "--overwrite")
    assert "Progress report" in old.read_text("utf-8")


@reads_pdf
def test_the_first_page_answers_in_plain_words_and_the_statistics_come_later(progress):
    first, *later = pages(as_pdf(progress, "clinician"))
    for said in (
        "Keeping the dice in mind (memory)",
        "Yes: the child now does better at the game.",
        "This compares 3 earlier sessions with 1 later",
        "What to try next",
        "Follow the arrow",
    ):
        assert said in first
    statistics = r"logit|log-odds|95%|NAP|calibration|\b[0-9a-f]{8}\b"
    assert not re.search(statistics, first) and re.search(statistics, " ".join(later))


@pytest.mark.parametrize(
    ("planted", "blue", "advice"),
    [
        ({}, "Can do", "knows every rule"),
        ({"never_learns": frozenset({Rule.BLUE})}, "Not yet", "Teach the blue die"),
        ({"guesses_after": 14}, "Not sure yet", "what was hard or dull"),
    ],
)
def test_the_ladder_and_the_advice_tell_a_rule_not_learned_from_giving_up(db, planted, blue, advice):
    who = add_child(db, "C04", simulated=True)
    visit(db, who, load_protocol("witch-assess"), playing.varied_child(**planted), 0)
    page = as_html(progress_of(db, who), "clinician")
    assert f"In front or behind: {blue}." in page and advice in page
    assert ("Teach the" in page) == (blue == "Not yet")


@pytest.mark.parametrize(("better", "said"), [("lower", "the right way"), ("higher", "the wrong way"), (None, None)])
def test_parents_are_told_which_way_an_outcome_should_go(db, better, said):
    who = add_child(db, "C05")
    insert_outcomes(db, [OutsideOutcome(who.uuid, day, "BRIEF-P", v) for day, v in ((START.date(), 71), (TODAY, 62))])
    set_direction(db, "BRIEF-P", better)
    text = words(as_html(progress_of(db, who), "parents"))
    assert "BRIEF-P: 71 on 8 Jan 2024, then 62 on 18 Mar 2024." in text
    assert re.findall(r"the \w+ way", text) == ([said] if said else [])


@pytest.mark.parametrize(("language", "said"), [("es", "1,5 el 18 de mar. de 2024"), ("de", "1,5 am 18. März 2024")])
@reads_pdf
def test_a_translation_is_whole_and_says_that_a_machine_made_it(progress, language, said):
    def blanks(code):
        sections = {name: lines for name, lines in phrases(code).table.items() if isinstance(lines, dict)}
        return {
            (name, key): set(re.findall(r"{\w+}", str(line)))
            for name in sections
            for key, line in sections[name].items()
        }

    assert blanks(language) == blanks("en")
    [page] = pages(as_pdf(progress, "parents", language))
    assert said in page and "(Machine translation.)" in page and not re.search(r"\b(the|child|Page)\b", page)


def test_the_clinicians_report_is_not_translated(db, fextask, tmp_path):
    add_child(db, "C01")
    report = ("report", "C01", "-o", tmp_path / "a.html", "--language")
    assert "--for parents" in fextask(*report, "de", refused=True)
    assert "en, es, de" in fextask(*report, "fr", "--for", "parents", refused=True)
    fextask(*report, "de", "--for", "parents")
    assert '<html lang="de">' in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(("name", "lacking"), [("Zoë Иванова", False), ("\N{TANGUT COMPONENT-001}", True)])
@pytest.mark.linux("fonts without Tangut")
def test_a_name_that_no_font_has_is_reported(db, fextask, tmp_path, name, lacking):
    add_child(db, "C01", name)
    assert ("no font" in fextask("report", "C01", "-o", tmp_path / "a.pdf")) == lacking
    assert ("no font" in pages((tmp_path / "a.pdf").read_bytes())[0]) == lacking
