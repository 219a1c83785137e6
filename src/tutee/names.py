"""The one spelling of a name that a user typed."""

import re
import unicodedata

from tutee.errors import BadInput

LONGEST_NAME = 80
# What pasting brings along: soft hyphens, zero-width spaces, marks of direction.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def folded(typed: str) -> str:
    """In one case, width and spacing, so that `Mug`, `mug ` and `MUG` are one word."""
    visible = unicodedata.normalize("NFKC", _INVISIBLE.sub("", typed))
    return " ".join(unicodedata.normalize("NFKC", visible.casefold()).split())


def as_typed(typed: str) -> str:
    """For showing: tidied as `folded` does, but with the user's own letters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", typed)).split())


def canonical_name(typed: str) -> str:
    name = folded(typed)
    if not name or len(name) > LONGEST_NAME:
        raise BadInput("bad_name", f"A name needs 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInput("bad_name", f"The name {name!r} holds a control character. Retype it.")
    if name.isdecimal() or name.startswith("@"):
        raise BadInput(
            "bad_name", f"{name!r} would read as an object's number or position. Use a word."
        )
    return name
