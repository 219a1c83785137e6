"""Seeded mutations of valid input. TUTEE_FUZZ=100 runs a hundred times as many."""

import os
import random
import re

import numpy as np

NUMBERS = [0, 1, -1, 2, 3, 255, 65536, 2**31, 2**32 - 1, 2**63, 10**400, 0.5, 1e-320, 1e38, -1e308]
VALUES = [*NUMBERS, np.nan, np.inf, None, True, "", "x", "\0", "~x/y", "\ud800", [], [[]], {}, [0]]
WORDS = [
    *(str(number).encode() for number in NUMBERS),
    *b'nan -inf .inf x list double uchar F U ascii binary *a &a !!set ~ [] {} " <<'.split(),
    b"",
]


def rounds(count):
    for seed in range(count * int(os.environ.get("TUTEE_FUZZ", "1"))):
        yield random.Random(seed)


def damaged(content, rng):
    """One to three changes of bytes, words or lines, mostly near the start, where headers are."""
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 3])):
        reach = rng.choice([60, 300, len(content), len(content)])
        at, how = rng.randint(0, min(reach, len(content))), rng.randrange(9)
        word = re.compile(rb"[\w.+-]+").search(content, at)
        line = re.compile(rb"\n.*").search(content, at)
        if how == 0:
            del content[at:]
        elif how == 1:
            del content[at : at + rng.randint(1, 16)]
        elif how == 2:
            content[at : at + 4] = rng.choice([b"\0", b"\xff", b"\x7f"]) * 4
        elif how == 3 and line:
            content[slice(*line.span())] = line[0] * rng.choice([0, 2])
        elif how < 7 and word:
            content[slice(*word.span())] = rng.choice(WORDS)
        else:
            content[at : at + 1] = rng.randbytes(1)
    return bytes(content)


def altered(value, rng):
    """A copy of JSON-like data with one value changed, dropped or added."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(VALUES)
    copy, how = value.copy(), rng.random()
    key = rng.choice([*copy] if isinstance(copy, dict) else range(len(copy)))
    if how < 0.1:
        del copy[key]
    elif how < 0.15:
        copy = {**copy, "x": copy[key]} if isinstance(copy, dict) else [*copy, copy[key]]
    else:
        copy[key] = altered(copy[key], rng)
    return copy


def altered_array(array, rng):
    how = rng.randrange(3)
    if how == 0:
        shapes = [array[:0], array[:1], array[:5], array[..., :2], array[None], array.T]
        return rng.choice([*shapes, array.ravel(), np.array(array.flat[0])])
    with np.errstate(all="ignore"):
        if how == 1:
            return array.astype(rng.choice(["?", "u1", "i2", "u4", "i8", "f2", "f8", "c8"]))
        changed = array.astype(rng.choice(["f4", "f8"]))
        where = rng.choice([slice(None), slice(0, 1), slice(None, None, 3)])
        changed.flat[where] *= rng.choice([0, -1, 1e-30, 1e3, 1e30, 1e300, np.nan, np.inf])
    return changed
