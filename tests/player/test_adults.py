"""What an adult does on the tablet: add tickets, send results, and remove a child."""

import io
from datetime import timedelta

import pytest
import segno
from PIL import Image

from fextask.stages.browser.ticket import ACKNOWLEDGED_LETTERS, ANIMALS, SignIn
from fextask.tasks.protocols import load_protocol
from tests.support.chromium_tablet import tablet_in, tablet_with_disk, unsealed
from tests.support.tickets import CODE, MONDAY, ticket_for
from tests.support.young_child import Child, practice, quick_ticket

pytestmark = [pytest.mark.linux("Chromium and Node.js"), pytest.mark.slow]
SHARE_SHEET = """() => {
  navigator.canShare = () => true;
  navigator.share = async ({ files }) => {
    if (window.refusal) throw new DOMException("", window.refusal);
    window.shared = await files[0].text();
  };
}"""


def play_one(tablet, ticket):
    tablet.take(ticket).play()
    tablet.leave_goodbye()


def test_tickets_come_from_a_pasted_message_or_a_file_and_a_damaged_one_changes_nothing(tablet):
    links = [quick_ticket(animal=animal).link(tablet.host.address) for animal in ANIMALS[:3]]

    def paste(text):
        tablet.page.get_by_label("paste the link").fill(text)
        tablet.tap("Add a ticket")

    def choose_file(content):
        with tablet.page.expect_file_chooser() as chooser:
            tablet.tap("Choose a file")
        chooser.value.set_files({"name": "tickets.txt", "mimeType": "text/plain", "buffer": content})

    tablet.tap("Add a ticket")
    tablet.tap("Scan the card")
    tablet.shows("The camera cannot be used")
    choose_file(b"\x89PNG\x00\xff")
    tablet.shows("That holds no ticket")
    paste(f"{links[1]}\n{links[0][:-20]}")
    tablet.shows("cut short or damaged")
    assert tablet.stored()["tickets"] == []
    paste(f"Hello! Here it is: <{links[0]}>. Thanks")
    tablet.shows("Tickets added: 1")

    tablet.open_adults_page()
    tablet.tap("Add a ticket")
    choose_file("\r\n".join(links).encode("utf-8-sig"))
    tablet.shows("Tickets added: 2")
    assert len(tablet.stored()["tickets"]) == 3

    tablet.tap("Back")
    tablet.page.goto(links[0][:-20])
    tablet.shows("cut short or damaged")
    assert tablet.page.locator(".children button").count() == 3


def test_the_camera_reads_a_card(tmp_path, host):
    link = ticket_for(load_protocol("witch-coach")).link(host.address)
    code = io.BytesIO()
    segno.make_qr(link, error="l", version=24).save(code, kind="png", scale=6)
    view = Image.new("L", (1920, 1080), "grey")
    view.paste(Image.open(code).convert("L").rotate(8, Image.BICUBIC, expand=True, fillcolor="grey"), (500, 100))
    view.convert("RGB").save(tmp_path / "card.mjpeg", "JPEG")
    camera = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={tmp_path / 'card.mjpeg'}",
    ]
    with tablet_with_disk(tmp_path / "disk", host, *camera) as tablet:
        tablet.open()
        tablet.tap("Add a ticket")
        tablet.evaluate("() => { addEventListener('play', ({ target }) => { window.video = target; }, true); }")
        tablet.tap("Scan the card")
        tablet.button("yellow fox").wait_for()
        assert tablet.evaluate("video.srcObject.active") is False


def test_results_go_to_the_share_sheet_and_are_not_counted_as_sent_if_it_is_closed(tablet):
    ticket = quick_ticket(practice(1))
    play_one(tablet, ticket)
    tablet.evaluate(SHARE_SHEET)
    tablet.evaluate("window.refusal = 'AbortError'")
    before = tablet.button("Send results (1 new)").element_handle()
    before.tap()
    before.wait_for_element_state("hidden")
    assert [each["sent"] for each in tablet.stored()["sessions"]] == [0]

    tablet.evaluate("window.refusal = null")
    tablet.tap("Send results (1 new)")
    tablet.button("Send results").wait_for()
    [shared] = unsealed(tablet.evaluate("window.shared"))
    assert shared.ticket == ticket.id and shared.journals[0].entries[-1].status == "complete"

    tablet.evaluate("window.refusal = 'NotAllowedError'")
    assert unsealed(tablet.send_results().path().read_bytes()) == [shared]


def test_a_renewed_ticket_replaces_the_old_and_what_was_collected_is_sent_only_on_request(tablet):
    old = quick_ticket(practice(1))
    play_one(tablet, old)
    tablet.put_clock_ahead(timedelta(days=1))
    play_one(tablet, old)
    first, second = (each["heading"]["session"] for each in tablet.sessions())
    renewed = quick_ticket(
        practice(1),
        holder=old.holder,
        issued=MONDAY + timedelta(days=1),
        sign_in=SignIn(animal="mole", colour="red", code=CODE),
        collected=[first[:ACKNOWLEDGED_LETTERS]],
    )
    tablet.take(renewed)
    tablet.page.goto(old.link(tablet.page.url))  # an old card that turns up again
    tablet.shows("Nothing was added")
    assert [each.get_attribute("aria-label") for each in tablet.page.locator(".children button").all()] == ["red mole"]
    [results] = unsealed(tablet.send_results().path().read_bytes())
    assert [journal.heading.session for journal in results.journals] == [second]
    tablet.open_adults_page()
    with tablet.page.expect_download() as download:
        tablet.tap("Send everything again")
    [results] = unsealed(download.value.path().read_bytes())
    assert [journal.heading.session for journal in results.journals] == [first, second]
    tablet.tap("Back")
    Child(tablet, renewed.sign_in).sign_in()
    tablet.shows("That is all for today")


def test_the_adults_page_needs_the_pin_shows_what_is_not_sent_and_wipes_one_child(tablet):
    leaving, staying = quick_ticket(practice(1)), quick_ticket(practice(1), animal="mole")
    play_one(tablet, staying)
    tablet.send_results()
    before = tablet.stored()
    play_one(tablet, leaving)
    tablet.tap("For adults")
    tablet.type_pin("1357")
    tablet.shows("That is not the PIN")
    tablet.type_pin()
    tablet.shows("There is room to keep the results")
    row = tablet.page.get_by_role("listitem").filter(has_text="Sessions not sent yet: 1")
    row.get_by_role("button", name="Remove").tap()
    tablet.shows("would be lost: 1")
    tablet.shows("First ask the therapist or teacher")
    tablet.tap("Back")
    row.get_by_role("button", name="Remove").tap()
    tablet.tap("Remove for good")
    tablet.shows("Children on this device")
    assert tablet.stored() == before
    tablet.reload()
    assert tablet.stored() == before


def test_safari_on_an_ipad_asks_for_the_home_screen_even_once_it_fills_the_screen(chrome, host):
    with tablet_in(chrome, host, user_agent="Mozilla/5.0 (iPad; CPU OS 17_4 like Mac OS X)") as tablet:
        tablet.open()
        tablet.tap("Add a ticket")
        tablet.shows("Add to Home Screen")
        tablet.tap("Back")
        tablet.tap(tablet.take(quick_ticket()).picture)
        tablet.page.wait_for_function("() => document.fullscreenElement")
        tablet.tap("Back")
        tablet.shows("Add to Home Screen")
        tablet.page.add_init_script("navigator.standalone = true")
        tablet.reload()
        assert not tablet.page.get_by_text("Add to Home Screen").is_visible()
