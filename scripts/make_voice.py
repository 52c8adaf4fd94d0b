"""Synthesise the English lines with Piper. Only new and changed lines are remade: see docs/reference/languages.md.

Run it in an environment of its own, after `pip install piper-tts soundfile huggingface_hub`.
"""

import argparse
import json
import tomllib
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Synthesiser = Callable[[str, float], list[Samples]]

ENGLISH = Path(__file__).resolve().parents[1] / "fextask" / "assets" / "languages" / "en"
REPOSITORY, MODEL = "rhasspy/piper-voices", "en/en_GB/cori/high/en_GB-cori-high.onnx"
RATE = 22050
LENGTH_SCALE = 1.45  # slower than the voice's own pace, which is that of a book read to adults
FASTEST_SCALE = 0.7
SENTENCE_GAP_S, MARGIN_S = 0.32, 0.04
SILENCE_DB, SPEECH_DB, PEAK_DB = -42, -20, -1.5
COMPRESSION = 0.9
LONGEST_S = {"chant": 1.9}  # it must end before the dice are covered


def load_piper() -> Synthesiser:
    """A function from a text and a length scale to its sentences, spoken."""
    try:
        piper, hub = import_module("piper"), import_module("huggingface_hub")
    except ImportError as error:
        raise SystemExit(f"{error}. Run: pip install piper-tts huggingface_hub") from error
    voice = piper.PiperVoice.load(*(hub.hf_hub_download(REPOSITORY, name) for name in (MODEL, f"{MODEL}.json")))

    def synthesise(text: str, length_scale: float) -> list[Samples]:
        # Less noise than the default keeps the pace even from one take to the next.
        config = piper.SynthesisConfig(length_scale=length_scale, noise_scale=0.55, noise_w_scale=0.5)
        return [sentence.audio_float_array for sentence in voice.synthesize(text, config)]

    return synthesise


def _amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def _envelope(samples: Samples) -> Samples:
    """The root mean square over 20 ms."""
    width = RATE // 50
    return np.asarray(np.sqrt(np.convolve(samples**2, np.ones(width) / width, "same")), np.float32)


def trimmed(samples: Samples) -> Samples:
    envelope, margin = _envelope(samples), round(MARGIN_S * RATE)
    heard = np.flatnonzero(envelope > envelope.max() * _amplitude(SILENCE_DB))
    kept = np.pad(samples, margin)[heard[0] : heard[-1] + 2 * margin]
    fade = np.linspace(0, 1, margin // 2, dtype=np.float32)
    kept[: len(fade)] *= fade
    kept[-len(fade) :] *= fade[::-1]
    return kept


def levelled(samples: Samples) -> Samples:
    """Bring the speech, without its pauses, to one level, as far as the peaks allow."""
    envelope = _envelope(samples)
    level = np.sqrt(np.mean(samples[envelope > envelope.max() / 10] ** 2))
    return samples * np.float32(min(_amplitude(SPEECH_DB) / level, _amplitude(PEAK_DB) / np.abs(samples).max()))


def make_clip(synthesise: Synthesiser, key: str, text: str) -> Samples:
    """A line with a time limit is spoken faster until it fits."""
    gap = np.zeros(round(SENTENCE_GAP_S * RATE), np.float32)
    for length_scale in np.arange(LENGTH_SCALE, FASTEST_SCALE, -0.05):
        sentences = [levelled(trimmed(sentence)) for sentence in synthesise(text, float(length_scale))]
        clip = np.concatenate([part for sentence in sentences for part in (gap, sentence)][1:])
        if len(clip) / RATE <= LONGEST_S.get(key, np.inf):
            return clip
    raise SystemExit(f'"{key}" cannot be spoken in {LONGEST_S[key]} s. Shorten it.')


def update(folder: Path, again: list[str], load: Callable[[], Synthesiser] = load_piper) -> None:
    text = tomllib.loads((folder / "text.toml").read_text("utf-8"))
    speech = text["speech"] | text.get("tablet", {})
    if unknown := [key for key in again if key not in speech]:
        raise SystemExit(f"text.toml has no line called {', '.join(unknown)}.")
    voice = folder / "voice"
    voice.mkdir(exist_ok=True)
    record = voice / "spoken.json"
    spoken = json.loads(record.read_text("utf-8")) if record.is_file() else {}

    def save() -> None:
        current = {key: spoken[key] for key in speech if key in spoken}
        record.write_text(json.dumps(current, indent=2, ensure_ascii=False) + "\n", "utf-8", newline="\n")

    for path in voice.glob("*.ogg"):
        if path.stem not in speech:
            path.unlink()
            print(f"{path.stem}: removed")
    save()
    clips = {key: voice / f"{key}.ogg" for key in speech}
    stale = [key for key in speech if key in again or spoken.get(key) != speech[key] or not clips[key].is_file()]
    if not stale:
        print("Every clip is current.")
        return
    synthesise = load()
    for key in stale:
        clip = make_clip(synthesise, key, speech[key])
        soundfile.write(clips[key], clip, RATE, subtype="VORBIS", compression_level=COMPRESSION)
        spoken[key] = speech[key]
        save()
        print(f"{key}: {len(clip) / RATE:.2f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("again", nargs="*", metavar="KEY", help="lines to remake even if unchanged: every take differs")
    update(ENGLISH, parser.parse_args().again)
