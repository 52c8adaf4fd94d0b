"""Typing a language's words and recording its voice."""

import html
import re

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.files.home import user_folder
from fextask.files.languages import SHIPPED, load_language
from fextask.play.records import Settings
from fextask.results.session_table import session_frame
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from tests.support.console import HOME
from tests.support.playing import play
from tests.support.therapist import at_the_console, chromium
from tests.support.voices import RATE, record, speech, take, tone

FAKE_MICROPHONE = "--use-fake-device-for-media-stream"
NO_MICROPHONE = "navigator.mediaDevices.getUserMedia = async () => { throw new DOMException('', 'NotFoundError'); }"


def send(browser, code, line, recorded=None, token=None):
    """As the page does. With nothing recorded, it removes the line's recording."""
    token = token or re.search(r'name="csrf_token" value="([^"]+)"', browser.get("/").text)[1]
    return browser.client.open(
        f"/voice/{code}/lines/{line}.mp3",
        method="DELETE" if recorded is None else "PUT",
        base_url=HOME,
        data=recorded,
        headers={"X-CSRFToken": token},
    )


def save_words(browser, code, name, **lines):
    boxes = {f"line_{line}": words for line, words in lines.items()}
    return html.unescape(browser.post(f"/voice/{code}/words", name=name, **boxes).text)


def test_her_recording_is_added_to_a_shipped_language_and_removing_it_brings_the_shipped_one_back(browser):
    shipped = load_language("en")
    assert send(browser, "en", "hand", take(speech("tap"))).json == {"voice": "own"}
    changed = load_language("en")
    assert changed.clips["hand"].path == user_folder() / "languages/en/voice/hand.flac"
    assert changed.clips | {"hand": shipped.clips["hand"]} == shipped.clips and changed.speech == shipped.speech
    assert browser.get("/voice/en/lines/hand.mp3").mimetype == "audio/mpeg"
    assert send(browser, "en", "hand").json == send(browser, "en", "hand").json == {"voice": "shipped"}
    assert load_language("en") == shipped


def test_a_line_that_she_rewords_loses_the_shipped_voice_and_keeps_her_own_with_a_warning(browser):
    shipped = load_language("en")
    record("en", ["tap"])
    page = save_words(
        browser, "en", "English", hand="Tap the hand to stop.", tap="Tap it!", star=shipped.speech["star"]
    )
    assert "You changed 2 lines with a recording" in page
    changed = load_language("en")
    assert (changed.speech["hand"], changed.speech["tap"]) == ("Tap the hand to stop.", "Tap it!")
    assert shipped.clips.keys() - changed.clips.keys() == {"hand"}
    assert "star" not in (user_folder() / "languages/en/text.toml").read_text("utf-8")
    save_words(browser, "en", "English", hand=" ")
    assert load_language("en").clips["hand"] == shipped.clips["hand"]


def test_she_adds_a_language_and_what_she_types_stays_text(browser):
    typed = 'Appuie <b>"ici"</b> \\ {n} # l\u2019été\u00a0!'
    for code, fault in [("../x", "two or three letters"), ("nul", "two or three letters"), ("DE", "already")]:
        assert fault in browser.post("/voice/", name="Français", code=code).text
    assert "name, in at most" in browser.post("/voice/", name=" ", code="fr").text
    assert not (user_folder() / "languages").exists()
    assert "Words in Français" in browser.post("/voice/", name="Français", code=" FR ").text
    assert "Type them first" in send(browser, "fr", "hand", take(speech())).json["fault"]
    page = save_words(browser, "fr", "Français", hand=typed, tap="x" * 201)
    assert "at most 200 fit" in page and typed in page and "hand" in load_language("fr").untranslated
    save_words(browser, "fr", "Français", hand=typed, paused="En\tpause")
    assert "<b>" not in browser.get("/voice/fr/").text
    send(browser, "fr", "hand", take(speech()))
    french = load_language("fr")
    assert (french.speech["hand"], french.labels["paused"], list(french.clips)) == (typed, "En pause", ["hand"])
    assert "Français (partly recorded)" in browser.get("/games").text


def test_a_folder_made_by_hand_is_changed_in_place_and_a_faulty_one_hides_no_other(browser):
    for code, text in [("de", (SHIPPED / "es/text.toml").read_text("utf-8")), ("xx", "name = ")]:
        (user_folder() / "languages" / code / "voice").mkdir(parents=True)
        (user_folder() / "languages" / code / "text.toml").write_text(text, "utf-8")
    voice = user_folder() / "languages/de/voice"
    (voice / "hand.WAV").write_text("not a recording")
    (voice / "tap.ogg").write_bytes(tone(1, "OGG"))
    assert "not valid TOML" in browser.get("/voice/").text
    send(browser, "de", "hand", take(speech()))
    save_words(browser, "de", "Mine", tap="Tipp!")
    assert sorted(path.name for path in voice.iterdir()) == ["hand.flac", "tap.ogg"]
    assert load_language("de").speech == load_language("es").speech | {"tap": "Tipp!"}


def test_nothing_is_recorded_without_the_token_in_the_example_or_while_locked(browser):
    assert send(browser, "de", "hand", take(speech()), token="forged").status_code == 400
    assert "over 20 seconds" in send(browser, "de", "hand", bytes(5_000_000)).json["fault"]
    assert "Unknown language" in send(browser, "fr", "hand", take(speech())).json["fault"]
    with browser.client.session_transaction(base_url=HOME) as cookie:
        cookie["example"] = True
    browser.state.example = browser.state.database
    assert "Leave the simulated example" in send(browser, "de", "hand", take(speech())).json["fault"]
    browser.post("/lock")
    assert send(browser, "de", "hand", take(speech())).location.startswith("/unlock")
    assert not (user_folder() / "languages").exists()


def test_a_session_counts_as_voiced_once_its_own_game_is_recorded(db):
    record("de", [line for line in load_language("de").speech if not line.startswith(("soup", "sides", "span"))])
    play(db, load_protocol("witch-demo"), settings=Settings("de"))
    assert list(session_frame(db, Selection())["sound"]) == [1]


def microphone_hearing(samples, folder):
    soundfile.write(folder / "heard.wav", samples, RATE)
    return FAKE_MICROPHONE, "--use-fake-ui-for-media-stream", f"--use-file-for-fake-audio-capture={folder}/heard.wav"


@pytest.fixture
def app(db, tmp_path):
    return create_app(Console(db.path, tmp_path / "example.db", idle_s=600))


def speak(page, line, seconds, key="Space"):
    expect(page.locator(f"#{line} .record")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator(f"#{line}")).to_contain_text("Speak now")
    page.wait_for_timeout(seconds * 1000)
    page.keyboard.press(key)


@pytest.mark.slow
@pytest.mark.linux("Chromium")
def test_she_records_line_after_line_with_the_space_bar(app, tmp_path):
    microphone = microphone_hearing(np.pad(speech("tap") * 0.3, RATE // 4), tmp_path)
    with chromium(*microphone) as chrome, at_the_console(chrome, app) as she:
        page, blocked = she.page, []
        page.on("console", lambda message: "Content Security" in message.text and blocked.append(message.text))
        she.go("link", "Voice")
        she.go("link", "Record German")
        total = len(load_language("de").speech) + 7
        she.reads(f"Lines left: {total}.")
        with page.expect_response(lambda each: each.request.method == "GET" and "find_picture.mp3" in each.url):
            speak(page, "find_picture", 2)
        speak(page, "tap_code", 0.3, key="Escape")
        expect(page.locator("#tap_code")).to_contain_text("No voice yet")
        speak(page, "tap_code", 2.5)
        she.reads(f"Lines left: {total - 2}.")
        for _ in range(6):
            page.keyboard.press("ArrowDown")
        speak(page, "hand", 3)
        she.reads(f"Lines left: {total - 3}.")
        samples, _ = soundfile.read(load_language("de").clips["hand"].path)
        assert len(samples) > RATE and 0.05 < samples.std() < 0.12
        page.locator("#tap_code").get_by_role("button", name="Remove").click()
        she.reads(f"Lines left: {total - 2}.")
        page.locator("#chant .record").focus()
        speak(page, "chant", 4)
        she.reads("this line may take 1.9")
        she.look()
        assert "#voice=" in she.download("Download the voice for tablets").path().read_text("utf-8")

        she.go("link", "Correct them")
        she.type("If you want to stop, tap the red hand.", "Tippe auf die Hand, wenn du aufhören willst.")
        with page.expect_navigation():
            page.get_by_role("button", name="Lock").click()
        she.type("PIN", "4711")
        page.keyboard.press("Enter")
        she.reads("You typed this earlier")
        she.go("button", "Save the words")
        expect(page.locator("#hand")).to_contain_text(re.compile("wenn du aufhören willst.*Words changed", re.S))
        speak(page, "hand", 3)
        expect(page.locator("#hand")).to_contain_text("Recorded")
        she.misses("cannot be played")
        assert blocked == []


@pytest.mark.slow
@pytest.mark.linux("Chromium")
@pytest.mark.parametrize("case", ["missing", "forbidden", "silent"])
def test_she_is_told_what_to_do_about_her_microphone(app, tmp_path, case):
    arguments, told = {
        "missing": ([], "No microphone was found. Plug one in"),
        "forbidden": ([FAKE_MICROPHONE, "--deny-permission-prompts"], "The microphone is not allowed. Click"),
        "silent": (microphone_hearing(np.zeros(RATE), tmp_path), "No speech was heard. Check"),
    }[case]
    with chromium(*arguments) as chrome, at_the_console(chrome, app) as she:
        if case == "missing":  # the computer that runs this may have one
            she.page.add_init_script(NO_MICROPHONE)
        she.page.goto("/voice/es/")
        if case == "silent":
            speak(she.page, "find_picture", 1)
        else:
            she.page.keyboard.press("Space")
        she.reads(told)
        expect(she.page.locator("#find_picture .record")).to_be_focused()
    assert not (user_folder() / "languages").exists()
