"""The shipped languages and voice, languages that a lab adds, and the speaker."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pytest
import soundfile
from PIL import ImageFont
from scipy import signal

from fextask.errors import FextaskError
from fextask.files.home import user_folder
from fextask.files.languages import SHIPPED, language_folders, load_language, load_script
from fextask.play.overlay import caption
from fextask.play.scene import Label
from fextask.stages.window.raster import as_drawn, default_font, fit_text
from scripts import make_voice
from tests.support import ROOT

CODES = sorted(path.parent.name for path in SHIPPED.glob("*/text.toml"))
ENGLISH_TEXT = (SHIPPED / "en" / "text.toml").read_text("utf-8")
ENGLISH = tomllib.loads(ENGLISH_TEXT)
VOICE = SHIPPED / "en" / "voice"


def tone(seconds, rate):
    return (0.3 * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)).astype("float32")


def add_language(code, text=ENGLISH_TEXT):
    folder = user_folder() / "languages" / code
    (folder / "voice").mkdir(parents=True)
    (folder / "text.toml").write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize("code", CODES)
def test_a_shipped_language_has_every_line(code):
    assert load_language(code).untranslated == ()


def test_a_missing_line_is_named_and_shown_in_english():
    add_language("fr", ENGLISH_TEXT.replace("\nwelcome =", "\n# welcome =").replace("\npaused =", "\n# paused ="))
    language = load_language("fr")
    assert (language.untranslated, language.labels["paused"]) == (("welcome", "paused"), "Paused")


@pytest.mark.parametrize("code", ["es", "de"])
def test_translations_are_marked_as_machine_made_and_have_no_voice(code):
    language = load_language(code)
    assert language.machine_translated
    assert not language.clips
    assert [key for key, line in language.speech.items() if line == ENGLISH["speech"][key]] == []


@pytest.mark.parametrize("code", CODES)
def test_every_line_is_legible_as_a_caption(code):
    language = load_language(code)
    for key, line in language.speech.items():
        (label,) = (item for item in caption(line) if isinstance(item, Label))
        box = round(label.width), round(label.height)
        font, _ = fit_text(line, box, round(label.size), language.font or default_font())
        assert font.size >= 15, key


def test_every_english_line_has_a_current_clip():
    spoken = json.loads((VOICE / "spoken.json").read_text("utf-8"))
    assert spoken == ENGLISH["speech"] | ENGLISH["tablet"], "run scripts/make_voice.py"
    assert load_script("en").recordings.keys() == spoken.keys() == {path.stem for path in VOICE.glob("*.ogg")}


def test_english_clips_are_mono_trimmed_and_level():
    levels = []
    for key, clip in load_language("en").clips.items():
        samples, rate = soundfile.read(clip.path)
        assert samples.ndim == 1, key
        assert np.abs(samples).max() < 1, key
        heard = np.flatnonzero(np.abs(samples) > 0.003)
        assert max(heard[0], len(samples) - heard[-1]) < 0.25 * rate, key
        levels.append(20 * np.log10(samples[heard].std()))
    assert np.ptp(levels) < 4


def test_the_chant_is_short():
    assert load_language("en").clips["chant"].duration_ms <= 1900


def test_only_changed_lines_are_remade_and_orphans_go(tmp_path):
    said = []

    def synthesise(text, _length_scale):
        said.append(text)
        return [np.pad(tone(0.5, make_voice.RATE), make_voice.RATE)]

    def update(again=(), **speech):
        said.clear()
        (tmp_path / "text.toml").write_text("[speech]\n" + "".join(f'{k} = "{v}"\n' for k, v in speech.items()))
        make_voice.update(tmp_path, list(again), lambda: synthesise)
        assert json.loads((tmp_path / "voice" / "spoken.json").read_text()) == speech
        assert {path.stem for path in (tmp_path / "voice").glob("*.ogg")} == speech.keys()
        return said

    assert update(a="One", b="Two", c="Three") == ["One", "Two", "Three"]
    assert update(a="One", b="Too", d="Four") == ["Too", "Four"]
    assert update(a="One", b="Too") == []
    (tmp_path / "voice" / "a.ogg").unlink()
    assert update(["b"], a="One", b="Too") == ["One", "Too"]
    assert soundfile.info(tmp_path / "voice" / "a.ogg").duration == pytest.approx(0.6, abs=0.02)


def test_a_chant_is_hurried_to_fit_or_else_refused():
    clip = make_voice.make_clip(lambda _, scale: [tone(1.5 * scale, make_voice.RATE)], "chant", "")
    assert 1.8 < len(clip) / make_voice.RATE <= 1.9
    with pytest.raises(SystemExit, match="Shorten it"):
        make_voice.make_clip(lambda _, scale: [tone(3 * scale, make_voice.RATE)], "chant", "")


def test_a_lab_adds_a_language_with_a_recording_and_a_font():
    text = ENGLISH_TEXT.replace('"English"', '"Français"').replace(ENGLISH["speech"]["welcome"], "Bonjour, ça va ?")
    folder = add_language("fr", text)
    soundfile.write(folder / "voice" / "welcome.WAV", np.column_stack([tone(1.5, 48000)] * 2), 48000)
    (folder / "voice" / "notes.txt").write_text("recorded in May")
    shutil.copy(default_font(), folder / "font.ttf")
    french = load_language("fr")
    assert language_folders().keys() == {*CODES, "fr"}
    assert (french.name, french.speech["welcome"], french.font) == ("Français", "Bonjour, ça va ?", folder / "font.ttf")
    assert list(french.clips) == ["welcome"]
    assert french.clips["welcome"].duration_ms == pytest.approx(1500)


def test_a_labs_folder_replaces_the_shipped_one_whole():
    folder = add_language("en")
    soundfile.write(folder / "voice" / "hand.wav", tone(1, 16000), 16000)
    assert [clip.path for clip in load_language("en").clips.values()] == [folder / "voice" / "hand.wav"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\nwelcome =", "\nwelcom =", r'unknown line "welcom"\. Did you mean "welcome"\?'),
        ("\nwelcome =", '\nwelcome = " " #', r'"welcome" has no text'),
        ("\nwelcome =", "\nwelcome = 3 #", r'"welcome" has no text'),
        ("\nwelcome =", "\nwelcome = Bonjour #", r"line \d+: this is not valid TOML"),
        ("\n[speech]", "\n[parole]", r"has no \[speech\] section"),
    ],
)
def test_a_faulty_text_is_refused_with_its_path_and_cause(old, new, message):
    folder = add_language("fr", ENGLISH_TEXT.replace(old, new))
    with pytest.raises(FextaskError, match=message) as refusal:
        load_language("fr")
    assert str(folder / "text.toml") in str(refusal.value)


def test_a_recording_that_is_not_sound_is_refused():
    (add_language("fr") / "voice" / "hand.wav").write_text("not a recording")
    with pytest.raises(FextaskError, match=r"Cannot play .*hand\.wav\. Save it again"):
        load_language("fr")


def test_an_unknown_language_says_where_to_add_it():
    with pytest.raises(FextaskError, match='Unknown language "fr"') as refusal:
        load_language("fr")
    assert str(user_folder() / "languages") in str(refusal.value)


PLAY = """
import json, sys, time
from pathlib import Path
from fextask.stages.window.sound import Speaker

speaker, clip = Speaker(), Path(sys.argv[1])
speaker.load(clip)
report = {"played": speaker.play(clip), "problem": speaker.problem}
if speaker.works:
    report["rate"] = speaker._stream.samplerate
    deadline = time.monotonic() + 20
    while speaker._speech.played < len(speaker._speech.samples) + report["rate"] and time.monotonic() < deadline:
        time.sleep(0.001)
report["works"] = speaker.works
speaker.hush()
speaker.close()
print(json.dumps(report))
"""
alsa = pytest.mark.linux("ALSA's stand-in devices")


def play(home, asoundrc, clip):
    """Play a clip in a process for which ALSA reads this configuration alone, and so finds no real device."""
    (home / ".asoundrc").write_text(asoundrc)
    env = os.environ | {"HOME": str(home), "ALSA_CONFIG_PATH": str(home / ".asoundrc"), "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", PLAY, clip], env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout)


@alsa
def test_the_speaker_sends_the_clip_to_the_default_device(tmp_path):
    written, clip = tmp_path / "out.raw", VOICE / "welcome.ogg"
    device = f'pcm.!default {{ type file slave.pcm {{ type null }} file "{written}" format raw }}'
    report = play(tmp_path, device, clip)
    assert report["works"] and report["played"], report
    heard = np.trim_zeros(np.fromfile(written, "float32"))
    written.unlink()  # the null device takes silence as fast as it comes, so the file may be large
    samples, rate = soundfile.read(clip)
    expected = signal.resample_poly(samples, round(report["rate"]), rate)
    assert len(heard) == pytest.approx(len(expected), rel=0.01)
    assert signal.correlate(heard, expected).max() / np.linalg.norm(heard) / np.linalg.norm(expected) > 0.99
    assert np.linalg.norm(heard) == pytest.approx(np.linalg.norm(expected), rel=0.05)


@alsa
def test_without_a_device_the_speaker_says_so_and_raises_nothing(tmp_path):
    report = play(tmp_path, "pcm.!default { type hw card 31 }", VOICE / "welcome.ogg")  # a card that is not there
    assert (report["works"], report["played"]) == (False, False)
    assert report["problem"]


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [("שלום 12!", "!12 םולש"), ("باب", "\ufe8f\ufe8e\ufe91"), ("Größe 12!", "Größe 12!")],
    ids=["Hebrew", "Arabic, in its joined forms", "German"],
)
def test_right_to_left_text_is_ordered_where_pillow_cannot_do_it(typed, drawn):
    assert as_drawn(typed, ImageFont.truetype(default_font(), 20, layout_engine=ImageFont.Layout.BASIC)) == drawn
