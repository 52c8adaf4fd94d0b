"""A child's turn: signing in, assent, stopping, and what needs an adult."""

from datetime import date

import pytest

from tests.support.tickets import CODE, offer, ticket_for
from tests.support.young_child import assessment, practice, quick_ticket

pytestmark = [pytest.mark.linux("Chromium and Node.js"), pytest.mark.slow]


def test_a_child_can_refuse_and_can_stop_and_later_carries_on(tablet):
    child = tablet.take(quick_ticket())
    child.sign_in()
    child.wait_for_game()
    child.refuse()
    tablet.leave_goodbye()
    assert tablet.outcomes() == []

    child.start()
    earlier = child.play_some()
    child.stop()
    tablet.leave_goodbye()
    child.play()
    endings = [(each["status"], each["reason"]) for each in tablet.stored()["entries"] if each["kind"] == "finished"]
    assert endings == [("stopped", "no_assent"), ("stopped", "child"), ("complete", None)]
    assert tablet.has_finished(3, beginning_with=earlier)


def test_a_child_who_cannot_read_hears_the_question(tablet):
    tablet.take(ticket_for(practice(1))).play()
    assert "sound/en/assent.mp3" in tablet.evaluate("overheard.spoken")
    assert "sound_lost" not in tablet.notes()


def test_an_assessment_needs_the_pin_and_only_it_is_supervised(tablet):
    offers = [offer(0, needs_adult=True), offer(1, days_a_week=7)]
    child = tablet.take(quick_ticket(assessment(), practice(1), offers=offers))
    child.sign_in()
    tablet.shows("ask a grown-up")
    tablet.type_pin("1111")
    tablet.shows("That is not the PIN")
    assert tablet.sessions() == []
    tablet.type_pin()
    child.agree()
    while (sight := child.reach("question", "over", "choice")).kind != "choice":
        if sight.kind == "question":
            child.answer(sight)
    child.agree()  # to the practice
    child.finish()

    stored = tablet.stored()
    by_session = sorted(stored["sessions"], key=lambda each: each["played"]["heading"]["session"])
    runs = [entry["supervised"] for entry in stored["entries"] if entry["kind"] == "ran"]
    supervised = dict(zip([each["played"]["protocol"] for each in by_session], runs, strict=True))
    assert supervised == {"assessment": True, "practice": False}


def test_a_double_tap_is_not_part_of_the_code_and_three_wrong_codes_send_for_an_adult(tablet):
    child = tablet.take(quick_ticket(expires=date(2020, 1, 1)))
    tablet.button(child.picture).wait_for()
    under_the_finger = tablet.evaluate("""async () => {
      document.querySelector(".children button").click();
      const screen = document.getElementById("screen");
      await new Promise((resolve) => new MutationObserver(resolve).observe(screen, { childList: true }));
      const { x, y, width, height } = document.querySelector(".tile").getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2).tagName;
    }""")
    assert under_the_finger != "BUTTON"
    for _ in range(3):
        child.tap_code(CODE[::-1])
    tablet.shows("ask a grown-up")
    tablet.leave_goodbye()

    child.sign_in()
    tablet.shows("ticket has run out")
    assert tablet.sessions() == []


def test_a_phone_that_is_upright_asks_to_be_turned(tablet):
    tablet.page.set_viewport_size({"width": 390, "height": 844})
    child = tablet.take(quick_ticket(practice(1)))
    child.sign_in()
    tablet.shows("turn me sideways")
    assert tablet.sessions() == []
    tablet.resize(844, 390)
    child.agree()
    child.finish()
    assert len(tablet.outcomes()) == 1


def test_a_link_to_a_game_plays_after_one_tap_anywhere_and_keeps_nothing(tablet):
    tablet.page.goto(f"{tablet.host.address}index.html#try=no-such-game")
    tablet.shows('There is no game for one player called "no-such-game"')
    tablet.tap("Back")
    tablet.shows("Try a two-minute demo")
    before = tablet.stored()
    tablet.page.goto(f"{tablet.host.address}index.html#try=witch-timing")
    tablet.shows("Tap anywhere")
    tablet.touch(3, 3)
    tablet.page.wait_for_function("() => overheard.items.some((item) => item.art?.match(/^(die_|button_pause)/))")
    tablet.page.keyboard.press("Control+q")
    tablet.shows("Try a two-minute demo")
    assert tablet.stored() == before
