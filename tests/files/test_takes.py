"""A take from the microphone becomes a clip, or is refused with the remedy."""

import io

import numpy as np
import pytest
import soundfile
from scipy import signal

from fextask.errors import FextaskError
from fextask.files.takes import clip_from
from tests.support.voices import RATE, speech, take


def clip(recorded, line="hand"):
    return soundfile.read(io.BytesIO(clip_from(recorded, line)))[0]


@pytest.mark.parametrize("line", ["hand", "assent", "hotchpotch", "soup_trust"])
@pytest.mark.parametrize(("gain", "noise"), [(1, 0.001), (0.08, 0.0005), (1, 0.01)], ids=["near", "far", "noisy"])
def test_silence_and_clicks_go_and_all_the_speech_stays_as_loud_as_the_shipped_voice(line, gain, noise):
    original = speech(line)
    made = clip(take(original, gain, noise))
    assert len(made) / RATE == pytest.approx(len(original) / RATE, abs=0.25)
    assert signal.correlate(made, original).max() / np.linalg.norm(made) / np.linalg.norm(original) > 0.98
    assert 20 * np.log10(np.linalg.norm(made) / np.linalg.norm(original)) == pytest.approx(0, abs=2.5)


def test_a_take_with_no_silence_around_it_is_kept_whole():
    assert len(clip(speech().tobytes())) / RATE == pytest.approx(len(speech()) / RATE, abs=0.1)


@pytest.mark.parametrize(
    ("recorded", "line", "message"),
    [
        (b"", "hand", "No speech was heard"),
        (bytes(4 * RATE + 1), "hand", "No speech was heard"),
        (take(np.zeros(RATE)), "hand", "not muted"),
        (take(np.zeros(RATE), noise=0.05), "hand", "quieter room"),
        (take(speech(), gain=20), "hand", "Move back"),
        (take(speech(), silence_s=10), "hand", "over 20 seconds"),
        (take(np.tile(speech(), 9)[: 17 * RATE]), "hand", "may take 15"),
        (take(speech("assent")), "chant", r"may take 1\.9\. Say it faster"),
        (np.full(RATE, np.nan, "<f4").tobytes(), "hand", "damaged"),
    ],
    ids=["empty", "muted", "clicks", "noise", "loud", "forgotten", "long", "chant", "not numbers"],
)
def test_a_take_that_a_child_could_not_use_is_refused(recorded, line, message):
    with pytest.raises(FextaskError, match=message):
        clip_from(recorded, line)
