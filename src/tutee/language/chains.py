"""A chain of concepts' own names, such as `near and not (front or above)`: what a fact holds."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING, Any

from tutee.errors import BadInput
from tutee.names import canonical_name

if TYPE_CHECKING:
    from lark import Lark

    from tutee.concepts.relation import Chain

_LONGEST_CHAIN = 100  # operators and brackets
_OPERATORS = ("and", "or", "not", "(", ")")
_OPERATOR = re.compile(r"([()]|(?<![^\s()])(?:and|or|not)(?![^\s()]))", re.IGNORECASE)
# Each name stands in it as its index, since a name may hold any letters.
_GRAMMAR = """
?start: and ("or" and)* -> or
?and: single ("and" single)*
?single: INT | "(" start ")" | "not" single -> not
%import common.INT
%ignore " "
"""


def concept_name(typed: str) -> str:
    """A name that reads as itself in a chain and in `place`."""
    name = canonical_name(typed)
    if name == "at" or _tokens(name) != [name] or name in _OPERATORS:
        raise BadInput(
            "bad_name",
            f"A concept cannot be called {name!r}: 'at', 'and', 'or', 'not' and brackets have "
            "their own meaning. Join the words with underscores, or pick another name.",
        )
    return name


def parse_chain(text: str) -> Chain:
    """`not` binds tightest, then `and`, then `or`. Other words in a row are one name."""
    tokens = _tokens(text)
    if len(tokens) == 1 and tokens[0] not in _OPERATORS:
        return tokens[0]
    from lark import Token, UnexpectedInput

    def chain(node: Any) -> Chain:
        if isinstance(node, Token):
            return tokens[int(node)]
        parts = [chain(child) for child in node.children]
        return parts[0] if node.data == "or" and not parts[1:] else (str(node.data), parts)

    numbered = [token if token in _OPERATORS else str(n) for n, token in enumerate(tokens)]
    try:
        return chain(_parser().parse(" ".join(numbered)))
    except UnexpectedInput:
        message = f"Cannot read the relation {text!r}. Try 'near and not front'."
        raise BadInput("bad_relation", message) from None


@cache
def _parser() -> Lark:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr")


def _tokens(text: str) -> list[str]:
    # Folded first, since an input method may give full-width brackets and letters.
    pieces = _OPERATOR.split(unicodedata.normalize("NFKC", text), maxsplit=_LONGEST_CHAIN + 1)
    if len(pieces) > 2 * _LONGEST_CHAIN + 1:
        raise BadInput("bad_relation", f"A relation may have at most {_LONGEST_CHAIN} operators.")
    return [canonical_name(piece) for piece in pieces if piece.strip()]
