"""Hearing a category's name in an audio file, with Whisper. It needs the `voice` extra."""

import os
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import resample

from tutee.errors import BadInput, CannotDo, Unknown, needs_extra
from tutee.formats.files import reading
from tutee.geometry.arrays import Floats
from tutee.names import canonical_name
from tutee.shapes.library import CATEGORIES

_MODEL = "openai/whisper-small"
_RATE = 16_000
_RATES = (4_000, 384_000)  # that a file may have
_LONGEST_S = 30  # Whisper's window
_SHORTEST_S = 0.05  # a shorter recording counts as silent
_SILENCE = 0.003  # so does one whose samples span less than this, of a full scale of -1..1
_MOST_WORDS = 4
_MOST_PROMPTED = 40
_LONGEST_PROMPT = 220  # tokens
_LEAD_IN = re.compile(r"^((this|that|it)( is|'s) (called )?)?(an? |the |my )?")


def hear_name(path: Path, known: Sequence[str] = (), language: str = "en") -> str:
    """The name in "mug" or "This is a mug". One word gives Whisper no context, so it is told
    to expect the `known` names and those of household things."""
    with needs_extra("voice"):
        heard = _transcribe(read_speech(path), known, language.strip().lower())
    name = name_in(heard)
    if not name or len(name.split()) > _MOST_WORDS:
        raise CannotDo(
            "not_understood", f"Heard {heard!r} in {path}. Say only the name, or type it."
        )
    return canonical_name(name)


def name_in(sentence: str) -> str:
    """Without punctuation, and without an English lead-in such as "this is a"."""
    letters = (
        " " if unicodedata.category(letter).startswith("P") and letter not in "'-" else letter
        for letter in sentence.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    )
    return _LEAD_IN.sub("", " ".join("".join(letters).split())).strip("'- ")


def read_speech(path: Path) -> Floats:
    """One channel at Whisper's rate, within -1..1."""
    import soundfile

    with reading(path, "WAV, FLAC, Ogg or MP3 audio"), soundfile.SoundFile(path) as audio:
        rate = audio.samplerate
        if not _RATES[0] <= rate <= _RATES[1]:
            raise ValueError(f"a sampling rate of {rate} Hz")
        if audio.frames > _LONGEST_S * rate:
            raise BadInput("too_large", f"{path} is over {_LONGEST_S} s long. Cut it to the name.")
        channels = audio.read(dtype="float32", always_2d=True)
        if not np.isfinite(channels).all():
            raise ValueError("samples that are not numbers")
    # The loudest channel, since two may cancel: a balanced microphone's are opposite.
    spans = np.subtract(
        channels.max(0, initial=-np.inf), channels.min(0, initial=np.inf), dtype=float
    )
    if len(channels) < _SHORTEST_S * rate or spans.max() < _SILENCE:  # Whisper would make up words
        raise BadInput("silent_audio", f"{path} is silent. Check the microphone and record again.")
    speech = resample(channels[:, spans.argmax()].astype(float), len(channels) * _RATE // rate)
    return np.pad(speech / max(np.abs(speech).max(), 1), (_RATE // 4, 0))


def _transcribe(speech: Floats, known: Sequence[str], language: str) -> str:
    processor, model, languages = _whisper(os.environ.get("TUTEE_WHISPER_MODEL") or _MODEL)
    if language not in languages:
        raise Unknown("language", language, languages)
    common = [name.replace("_", " ") for name in CATEGORIES if language == "en"]
    # Without bars, no name reads as one of Whisper's <|control|> tokens.
    taught = [name.replace("|", " ") for name in known[:_MOST_PROMPTED]]
    expected = ", ".join(dict.fromkeys([*common, *taught])) + "."
    tokens = model.generate(
        processor(speech, sampling_rate=_RATE, return_tensors="pt").input_features,
        prompt_ids=processor.get_prompt_ids(expected, return_tensors="pt")[:_LONGEST_PROMPT],
        language=language,
        max_new_tokens=24,
    )
    return str(processor.decode(tokens[0], skip_special_tokens=True)).strip()


@lru_cache(maxsize=1)
def _whisper(source: str) -> tuple[Any, Any, list[str]]:
    import torch  # noqa: F401  (transformers would go on without it, and fail later)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        processor = transformers.WhisperProcessor.from_pretrained(source)
        model = transformers.WhisperForConditionalGeneration.from_pretrained(
            source, use_safetensors=True
        )
        languages = [token.strip("<|>") for token in model.generation_config.lang_to_id]
    except (OSError, ValueError, AttributeError) as error:  # an English-only one has no languages
        raise CannotDo(
            "no_speech_model",
            f"Cannot load the Whisper model {source}. Go online once, or set TUTEE_WHISPER_MODEL "
            "to a folder that holds a multilingual one.",
        ) from error
    return processor, model, languages
