"""When the console looks for erasures, which must take the unsaved typing about a child with them."""

import pytest

from fextask.console.web import drafts
from fextask.store.people import erasure
from tests.support.console import HOME, hidden_fields
from tests.support.playing import enrolled


def type_into_the_search(browser, text):
    change = {"page": ["own", "", "/"], "form": "search", "field": "search", "values": [text]}
    token = hidden_fields(browser.get("/").text)["csrf_token"]
    assert browser.client.post("/draft", base_url=HOME, json=change, headers={"X-CSRFToken": token}).status_code == 204


def test_with_nothing_typed_no_page_reads_the_caseload_to_look(browser, db, monkeypatch):
    enrolled(db, "C01")
    monkeypatch.setattr(drafts, "codes_by_uuid", lambda _: pytest.fail("The caseload was read."))
    assert browser.get("/children/new").status_code == 200


def test_an_erasure_between_the_first_typing_and_the_next_page_is_noticed(browser, db):
    anna = enrolled(db, "C01", "Anna")
    type_into_the_search(browser, "Anna")
    erasure.erase(db, anna.uuid)
    assert "Anna" not in browser.get("/").text and browser.state.unsaved.is_empty


def test_an_erasure_before_the_typing_does_not_take_it_away(browser, db):
    anna = enrolled(db, "C01", "Anna")
    type_into_the_search(browser, "Anna")
    browser.state.unsaved.drafts.clear()
    erasure.erase(db, anna.uuid)
    type_into_the_search(browser, "Benedict")
    assert "Benedict" in browser.get("/").text
