"""What brings a child back: the wood, the friends and the sounds."""

import numpy as np
import pytest
import soundfile

from fextask.assets import ASSETS, art_path
from fextask.files.languages import load_language
from fextask.play import journey
from fextask.play.scene import Style
from fextask.stages.virtual.stage import VirtualStage
from fextask.stages.window.sound import Speaker
from fextask.tasks.protocols import load_protocol
from scripts.make_sounds import sounds
from tests.support.playing import Scripted, child, enrolled, play, protocol

SHORT = protocol(*[{"trials": 1}] * 3, shelf=True, journey=True, greet=True)


def arts(picture):
    return [item.art for item in picture.draw(picture.motion_ms, Style())]


def test_the_wood_and_the_friends_move_on_alike_whatever_the_answers(db):
    seen = []
    for code, script in (("anna", {}), ("ben", {"move": []})):
        who, visits = enrolled(db, code), []
        with db.writing():
            for _ in range(9):
                play(db, SHORT, player := Scripted(script), [who])
                [wood] = {scene.backdrop for scene in player.seen}
                friends = sum(art.startswith("friend_") for art in arts(player.seen[-1].picture))
                visits.append((wood, "wood_new" in player.lines, friends, player.lines[-1]))
        seen.append(visits)
    assert seen[0] == seen[1]
    woods, announced, friends, lines = zip(*seen[0], strict=True)
    assert woods == ("background",) * 4 + ("wood_blossom",) * 4 + ("wood_pond",)
    assert [n for n, said in enumerate(announced, 1) if said] == [5, 9]
    assert (friends, lines[:2]) == ((1, 1, 2, 2, 3, 3, 4, 4, 5), ("friend_new", "friend_next"))


def test_at_the_twentieth_session_a_friend_is_still_to_come_and_the_collection_never_runs_out_of_art():
    assert "bush_peeking" in arts(journey.Friends(60, False))
    speech = load_language("en").speech
    for bottles in range(0, 200, 3):
        shown = [*arts(journey.Friends(bottles, bottles > 0)), journey.WOODS[journey.wood_at(bottles)]]
        assert all(art_path(art).is_file() for art in shown)
        assert {journey.line_for(bottles, new) for new in (True, False)} <= set(speech)


class Listening(VirtualStage):
    """Notes each sound's start and end, and each scene's onset."""

    def __init__(self, player, **rig):
        super().__init__(player, **rig)
        self.sounds, self.onsets = [], []

    def mark(self, phase, trial):
        self.onsets.append((self.now_ms(), phase))

    def play_alongside(self, sounds):
        now = self.now_ms()
        self.sounds += [(clip.path.stem, now + at, now + at + clip.duration_ms) for at, clip in sounds]


@pytest.mark.parametrize("name", ["witch-coach", "witch-coach-control"])
def test_no_sound_reaches_into_a_timed_phase(db, name):
    with db.writing():
        play(db, load_protocol(name), stage=(stage := Listening(child(-2))))
    heard_in = {}
    for sound, start, end in stage.sounds:
        during = [phase for onset, phase in stage.onsets if onset <= start][-1:]
        during += [phase for onset, phase in stage.onsets if start < onset <= end + 150]
        heard_in.setdefault(sound, set()).update(during)
    assert (heard_in["roll"], heard_in["potion"]) == ({"ready"}, {"potion", "finale", "built"})
    assert {"lesson", "explain"} <= heard_in["hop"] <= {"lesson", "explain", "act", "race", "free_play"}


def test_a_sound_that_would_not_fit_is_left_out_and_other_protocols_stay_silent(db):
    for plan, rig, expected in (
        (protocol({"trials": 2, "ready_ms": 300, "feedback": "potion"}, sounds=True), {}, {"potion"}),
        (protocol({"trials": 2, "feedback": "move"}), {}, set()),
        (protocol({"trials": 2, "feedback": "move"}, sounds=True), {"sound": False}, set()),
    ):
        play(db, plan, stage=(stage := Listening(child(), **rig)))
        assert {sound for sound, _, _ in stage.sounds} == expected


def test_the_shipped_sounds_are_the_scripts_and_are_gentle():
    for name, made in sounds().items():
        samples, _ = soundfile.read(ASSETS / "sounds" / f"{name}.flac")
        assert samples == pytest.approx(made, abs=1e-4)
        assert np.abs(samples).max() < 0.15 and max(abs(samples[0]), abs(samples[-1])) < 0.001


def test_the_speaker_adds_sounds_to_the_speech_at_their_times(monkeypatch, tmp_path):
    class Stream:
        active, samplerate = True, 1000

        def __init__(self, callback, **_):
            Stream.fill = staticmethod(callback)

        def start(self):
            pass

    monkeypatch.setattr("sounddevice.OutputStream", Stream)
    for name, samples in (("speech", [0.5] * 4), ("hop", [0.25] * 2)):
        soundfile.write(tmp_path / f"{name}.wav", samples, 1000)
    speaker, out = Speaker(), np.ones((9, 1), "float32")
    speaker.play(tmp_path / "speech.wav")
    speaker.play_alongside([(3, tmp_path / "hop.wav"), (6, tmp_path / "hop.wav")])
    Stream.fill(out, 9, None, None)
    assert out[:, 0].tolist() == [0.5, 0.5, 0.5, 0.75, 0.25, 0, 0.25, 0.25, 0]
