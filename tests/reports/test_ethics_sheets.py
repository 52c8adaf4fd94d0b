"""The sheets for families, as they come out of the console."""

import html
import io
import json
import re

import docx
import pytest

from fextask.store.laptop import INSTITUTION, set_laptop_value
from fextask.studies.plan import locking
from fextask.tasks.games import GAMES
from tests.support.pdf import pages
from tests.support.studying import PLAN, locked_study, write_plan

pytestmark = pytest.mark.linux("Debian's pdftotext")
SHEETS = ["parent-information", "consent-form", "assent", "debriefing", "debriefing-script"]
CLINIC = {
    "institution": "St Anne's *Clinic* <b>#1 {{ 7 }}",
    "contact": "Ana Ruiz, 555 0101",
    "contact_for_complaints": "the patients' office, 555 0199",
    "period_of_keeping": "ten years.",
}
RESEARCH = {"recipients": "Dr Lee's team", "research_question": "a study of how children learn rules"}
STUDY = RESEARCH | {
    "study_or_service": "The Rules Study",
    "place": "your child's school",
    "session_length": "about 20 minutes",
    "allocation": "by chance",
    "ethical_review": "Northtown board, approved, 26/041",
}
LEFT_OVER = re.compile(r"[\[\]%|]|\.\.|\*\*|template|brackets|fill in|draft|legal advice|\bscope\b", re.IGNORECASE)


@pytest.fixture
def she(browser):
    return browser


def read(she, sheet, query=""):
    response = she.get(f"/ethics/{sheet}.pdf{query}")
    assert response.mimetype == "application/pdf", re.findall(r'role="status">(.*?)<', response.text)
    return " ".join(" ".join(pages(response.data)).split())


def read_in_word(she, sheet):
    document = docx.Document(io.BytesIO(she.get(f"/ethics/{sheet}.docx").data))
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return " ".join(each.text for each in (*document.paragraphs, *cells))


def boxes(page, under=""):
    """The names of the form's boxes, under the headings that hold these words."""
    parts = [part for part in page.split("<h3>")[1:] if under in part.partition("</h3>")[0]]
    return [name for part in parts for name in re.findall(r'<label for="(\w+)"', part)]


@pytest.mark.parametrize("in_a_study", [False, True])
@pytest.mark.parametrize("under", ["need", ""], ids=["what is needed", "everything"])
def test_what_the_console_asks_for_leaves_no_blank_and_no_advice_and_all_of_it_is_printed(she, db, in_a_study, under):
    if in_a_study:
        locked_study(db, [])
    typed = {name: f"Typed{number}x" for number, name in enumerate(boxes(she.get("/ethics").text, under))}
    assert "Not ready" not in she.post("/ethics", **typed).text
    for said in (" ".join(read(she, each) for each in SHEETS), " ".join(read_in_word(she, each) for each in SHEETS)):
        assert LEFT_OVER.findall(said) == []
        assert [name for name, detail in typed.items() if detail not in said] == []


def test_a_therapist_types_four_details_and_asks_for_no_consent_to_research(she):
    she.post("/ethics", **CLINIC)
    consent, information = read(she, "consent-form"), read(she, "parent-information")
    assert CLINIC["institution"] in consent and CLINIC["institution"] in read_in_word(she, "consent-form")
    assert "name signature date" in consent and "for ten years. Every" in consent
    assert not re.search("research|study|review", f"{consent} {information} {read(she, 'assent')}", re.IGNORECASE)
    assert [game.title for game in GAMES.values() if game.title not in information] == []
    assert len(pages(she.get("/ethics/consent-form.pdf").data)) == len(pages(she.get("/ethics/assent.pdf").data)) == 1


def test_a_passage_that_is_chosen_keeps_its_own_paragraph(she):
    she.post("/ethics", **CLINIC)
    paragraphs = [each.text for each in docx.Document(io.BytesIO(she.get("/ethics/debriefing.docx").data)).paragraphs]
    assert paragraphs[1] == CLINIC["institution"]
    assert "Span records how many places your child remembers in order." in paragraphs


def test_a_sheet_that_lacks_a_detail_is_not_handed_out_and_the_page_says_which(she):
    she.post("/ethics", **CLINIC, recipients="Dr Lee's team")
    for ending in ("pdf", "docx"):
        page = she.get(f"/ethics/consent-form.{ending}")
        assert "Content-Disposition" not in page.headers
        assert "is not ready. Fill in “What they use them for” under Your details" in page.text
    assert 'href="#research_question"' in page.text and 'id="research_question"' in page.text
    draft = she.get("/ethics/parent-information.pdf?draft=1")
    assert "draft-parent-information.pdf" in draft.headers["Content-Disposition"]
    assert all("Draft" in each for each in pages(draft.data))


def test_a_studys_sheets_follow_its_locked_plan_and_name_no_arm(she, db):
    waiting_list = PLAN.replace(', control = ["easy.toml"]', "").replace('"trial"', '"trial"\ntitle = "Dice and Rules"')
    locked_study(db, [], text=waiting_list)
    she.post("/ethics", **CLINIC, **STUDY | {"study_or_service": ""})
    information, consent = read(she, "parent-information"), read(she, "consent-form")
    # Everyone comes on days 0 and 21, and one arm twice between. The last window closes on day 27.
    assert "There would be 2 to 4 sessions, depending on the group, within 4 weeks." in information
    assert "Dice and Rules, at" in information and "has 2 groups" in information and "decided by chance" in information
    assert "in the study only with this" in consent
    assert not re.search("Soup|bluff|Span|control|training", f"{information} {consent} {read(she, 'assent')}")


def test_a_studys_approval_is_never_printed_for_another_study_or_for_children_in_none(she, db, tmp_path):
    first = locked_study(db, [])
    she.post("/ethics", **CLINIC, **STUDY)
    second, _ = locking.add_plan(db, write_plan(tmp_path, PLAN.replace('"trial"', '"zebra"')))
    assert "zebra gets its own sheets once its plan is locked" in she.get("/ethics").text
    assert she.get(f"/ethics/consent-form.pdf?study={second.uuid}").status_code == 404
    locking.lock(db, second)
    assert "26/041" in read(she, "parent-information", f"?study={first.uuid}")
    assert "26/041" not in read(she, "parent-information", "?study=")
    assert "“Ethical review”" in she.get(f"/ethics/parent-information.pdf?study={second.uuid}").text


def test_details_that_the_first_release_stored_are_used_and_offered_to_a_study(she, db):
    stored = {name.replace("_", " "): detail for name, detail in (CLINIC | RESEARCH).items()}
    set_laptop_value(db, INSTITUTION, json.dumps(stored))
    assert "given to Dr Lee's team, for a study" in read(she, "consent-form")
    locked_study(db, [])
    assert 'value="Dr Lee\'s team"' in html.unescape(she.get("/ethics").text)


def test_letters_that_no_font_has_give_a_word_file_and_no_pdf_of_boxes(she):
    she.post("/ethics", **CLINIC | {"institution": "Clinic \U00016fe4\U00018b00"})
    assert "Use the Word file" in she.get("/ethics/consent-form.pdf").text
    assert "\U00018b00" in read_in_word(she, "consent-form")


def test_the_boards_outlines_can_be_had_with_their_blanks(she):
    she.post("/ethics", **CLINIC)
    outline = read_in_word(she, "data-protection")
    assert "[reference, or why none is needed]" in outline and "Ana Ruiz" in outline
    assert "middle of the birth month" in outline


def test_sheets_that_say_something_else_have_another_version(she, fextask):
    fextask("child", "add", "anna")
    versions = []
    for details in (CLINIC, CLINIC, CLINIC | RESEARCH, CLINIC, CLINIC | RESEARCH):
        she.post("/ethics", **details)
        versions += re.findall(r"Form version: (\d+)", read(she, "consent-form"))
    assert versions == ["1", "1", "2", "1", "2"]
    assert "(form 2)" in fextask("consent", "anna", "--grant", "tasks")


def test_play_on_a_tablet_has_its_own_box_and_is_explained(she):
    she.post("/ethics", **CLINIC)
    assert "my child may play on a tablet or phone" in read(she, "consent-form")
    information = read(she, "parent-information")
    assert "They are not encrypted there" in information and "We cannot reach the tablet" in information
