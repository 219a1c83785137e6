"""A list of numbers as a user types, pastes or passes it."""

import re
import unicodedata

import numpy as np

from tutee.geometry.arrays import Floats


def read_numbers(given: object) -> Floats | None:
    """None unless all are finite. Text may have commas, spaces, semicolons and brackets."""
    if isinstance(given, str):
        text = unicodedata.normalize("NFKC", given).replace("\N{MINUS SIGN}", "-")
        if "_" in text or re.search(r",\s*,", text):  # a slip that would read as other numbers
            return None
        given = re.findall(r"[^\s,;()\[\]@]+", text)
    try:
        numbers = np.asarray(given, float).ravel()
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if np.isfinite(numbers).all() else None
