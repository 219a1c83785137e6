"""The one spelling of a name that a user typed."""

import unicodedata

from tutee.errors import BadInput

LONGEST_NAME = 80


def canonical_name(typed: str) -> str:
    """Fold case, width and spacing, so that `Mug`, `mug ` and `MUG` are one name."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", typed).casefold())
    name = " ".join(folded.split())
    if not name or len(name) > LONGEST_NAME:
        raise BadInput("bad_name", f"A name needs 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInput("bad_name", f"The name {name!r} holds a control character. Retype it.")
    if name.isdecimal() or name.startswith("@"):
        raise BadInput(
            "bad_name", f"{name!r} would read as an object's number or position. Use a word."
        )
    return name
