"""Hearing a category's name in an audio file, with Whisper. It needs the `voice` extra."""

import os
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import resample_poly

from tutee.errors import BadInput, CannotDo, Unknown, needs_extra
from tutee.formats.files import reading
from tutee.geometry.arrays import Floats
from tutee.names import canonical_name
from tutee.shapes.library import CATEGORIES

DEFAULT_MODEL = "openai/whisper-small"

_RATE = 16_000
_LONGEST_S = 30  # Whisper's window
_SILENCE = 0.003
_MOST_WORDS = 4
_MOST_PROMPTED = 40
_LONGEST_PROMPT = 220  # tokens
_LEAD_IN = re.compile(r"^((this|that|it)( is|'s) (called )?)?(an? |the |my )?")


def hear_name(path: Path, known: Sequence[str] = (), language: str = "en") -> str:
    """The name in "mug" or "This is a mug". One word gives Whisper no context, so it is told
    to expect the `known` names and those of household things."""
    with needs_extra("voice"):
        heard = _transcribe(_read_speech(path), known, language)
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


def _read_speech(path: Path) -> Floats:
    import soundfile

    with reading(path, "WAV, FLAC, Ogg or MP3 audio"), soundfile.SoundFile(path) as audio:
        rate = audio.samplerate
        if audio.frames > _LONGEST_S * rate:
            raise BadInput("too_large", f"{path} is over {_LONGEST_S} s long. Cut it to the name.")
        samples = audio.read(dtype="float32", always_2d=True).mean(axis=1)
    # Whisper makes up words for silence.
    if not len(samples) or not np.ptp(samples) > _SILENCE:
        raise BadInput("silent_audio", f"{path} is silent. Check the microphone and record again.")
    return np.pad(resample_poly(samples, _RATE, rate), (_RATE // 4, 0))


def _transcribe(speech: Floats, known: Sequence[str], language: str) -> str:
    processor, model = _whisper(os.environ.get("TUTEE_WHISPER_MODEL") or DEFAULT_MODEL)
    languages = [token.strip("<|>") for token in model.generation_config.lang_to_id]
    if language not in languages:
        raise Unknown("language", language, languages)
    common = [name.replace("_", " ") for name in CATEGORIES if language == "en"]
    expected = ", ".join(dict.fromkeys([*common, *known[:_MOST_PROMPTED]])) + "."
    tokens = model.generate(
        processor(speech, sampling_rate=_RATE, return_tensors="pt").input_features,
        prompt_ids=processor.get_prompt_ids(expected, return_tensors="pt")[:_LONGEST_PROMPT],
        language=language,
        max_new_tokens=24,
    )
    return str(processor.decode(tokens[0], skip_special_tokens=True)).strip()


@lru_cache(maxsize=1)
def _whisper(source: str) -> tuple[Any, Any]:
    import torch  # noqa: F401  (transformers would go on without it, and fail later)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return (
            transformers.WhisperProcessor.from_pretrained(source),
            transformers.WhisperForConditionalGeneration.from_pretrained(
                source, use_safetensors=True
            ),
        )
    except OSError as error:
        raise CannotDo(
            "no_speech_model",
            f"Cannot load the Whisper model {source}. Go online once, or set TUTEE_WHISPER_MODEL "
            "to a folder that holds a multilingual one.",
        ) from error
