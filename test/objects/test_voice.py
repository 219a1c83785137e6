import io
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee.errors import BadInput
from tutee.objects.voice import name_in, read_speech

soundfile = pytest.importorskip("soundfile", reason="needs the voice extra")

FORMATS = [("WAV", "PCM_16"), ("WAV", "FLOAT"), ("FLAC", None), ("OGG", None), ("MP3", None)]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def tone(rate=16_000, seconds=0.25):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * rate)) / rate)


def encoded(samples, rate=16_000, container="WAV", encoding="FLOAT"):
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, encoding, format=container)
    return buffer.getvalue()


def heard(content):
    Path("sound").write_bytes(content)
    return read_speech(Path("sound"))


@given(
    st.sampled_from(FORMATS),
    st.sampled_from([8_000, 22_050, 44_100, 48_000]),
    st.sampled_from([(1,), (1, 1), (0, 1), (1, -1)]),
)
def test_every_format_rate_and_wiring_gives_the_same_sound(kind, rate, gains):
    speech = heard(encoded(np.outer(tone(rate), gains), rate, *kind))[-4000:]
    assert np.abs(np.fft.rfft(speech)).argmax() * 4 == 440
    assert speech.std() == pytest.approx(tone().std(), rel=0.1)


@settings(max_examples=300)
@given(
    st.sampled_from([encoded(tone(), 16_000, *kind) for kind in FORMATS]),
    st.dictionaries(st.integers(0, 90) | st.integers(0, 20_000), st.integers(0, 255), max_size=6),
    st.none() | st.integers(0, 3000),
)
def test_damaged_audio_is_read_or_refused(content, changes, cut):
    damaged = bytearray(content)
    for place, byte in changes.items():
        damaged[place % len(damaged)] = byte
    try:
        speech = heard(damaged[:cut])
    except BadInput as refusal:
        assert refusal.reason in ("bad_file", "empty_file", "silent_audio", "too_large")
    else:
        assert np.abs(speech).max() <= 1
        assert len(speech) < 31 * 16_000


@pytest.mark.parametrize(
    ("samples", "rate", "reason"),
    [
        (tone(), 2**31 - 1, "bad_file"),
        (np.append(tone(), np.nan), 16_000, "bad_file"),
        (np.append(tone(), np.inf), 16_000, "bad_file"),
        (tone(8000, 31), 8000, "too_large"),
        (tone()[:0], 16_000, "silent_audio"),
        (tone()[:20], 16_000, "silent_audio"),
        (np.full(8000, 0.2), 16_000, "silent_audio"),
    ],
)
def test_useless_audio_is_refused(samples, rate, reason):
    with pytest.raises(BadInput) as refusal:
        heard(encoded(samples, rate))
    assert refusal.value.reason == reason


@given(st.text())
def test_any_transcript_gives_a_tidy_name(sentence):
    name = name_in(sentence)
    assert name == " ".join(name.split())
    assert not set(name) & set('.,!?"@')


@pytest.mark.parametrize(
    ("heard", "name"),
    [
        (" Mug.", "mug"),
        ("This is a coffee mug!", "coffee mug"),
        ("It\N{RIGHT SINGLE QUOTATION MARK}s called an apple", "apple"),
        ("anchor", "anchor"),
        ("T-shirt,", "t-shirt"),
        ("皿。", "皿"),
        ("...", ""),
    ],
)
def test_the_name_in_a_sentence(heard, name):
    assert name_in(heard) == name


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_a_spoken_name_is_taught(cli, agent, see, monkeypatch):
    monkeypatch.setenv("TUTEE_WHISPER_MODEL", "openai/whisper-base")
    agent.teach_object("<|endoftext|>", see("can"))
    np.save("view.npy", see("mug").points)
    subprocess.run(["espeak-ng", "-w", "name.wav", "coffee mug"], check=True)
    assert cli("object", "teach", "view.npy", "--voice", "name.wav")["category"] == "coffee mug"
    soundfile.write("silence.wav", np.zeros(8000), 8000)
    for audio, reason in (("silence.wav", "silent_audio"), ("view.npy", "bad_file")):
        assert cli("object", "teach", "view.npy", "--voice", audio, status=2)["reason"] == reason
    assert [category.views for category in agent.list_objects()] == [1, 1]
