"""Building places, and a task's steps, from the grammar's phrases."""

from __future__ import annotations

import re
from dataclasses import replace

from tutee.goals.facts import IN, ON, Tabletop
from tutee.language.command import (
    AMID,
    Description,
    InPlaceOf,
    Patch,
    Place,
    Places,
    Rank,
    Related,
    Several,
    Side,
    To,
    members,
)
from tutee.language.forest import Builders, Phrase, Senseless
from tutee.language.phrases import IT, amid, is_located

_FARTHEST_SHIFT = 1.5  # metres


def _chain(phrase: Phrase) -> Related:
    words, anchors = [], 0
    for piece in phrase.pieces:
        value = piece.value
        if isinstance(value, Rank):  # left or right of
            if value.measure not in ("left", "right") or piece is phrase.pieces[-1]:
                raise Senseless
            value = Related(f"{value.measure} of")
        if isinstance(value, Related):
            words.append(value.relation)
            anchors = max(anchors, value.anchors)
        elif value is not None:
            raise Senseless
        else:
            words.append(
                {"OPEN": "(", "CLOSE": ")", "BUT": "and"}.get(piece.name, piece.name.lower())
            )
    return Related(" ".join(words).replace("( ", "(").replace(" )", ")"), anchors=anchors)


def _place(phrase: Phrase) -> Place:
    anchor: Description | None = phrase.one("things", "thing")
    relation: Related | None = phrase.one("chain", "INTO", "BETWEEN", "STATE", "UNDER", "REL")
    if spot := phrase.one("POINT"):
        if relation and relation.relation != ON:
            raise Senseless("Only `at` takes a point. An object there is `@x,y`.")
        return spot  # type: ignore[no-any-return]
    if phrase.has("OWNS"):  # to the plate's left
        side = phrase.one("TRAIT")
        if not isinstance(side, Rank) or side.measure not in ("left", "right"):
            raise Senseless
        return Related(f"{side.measure} of", phrase.one("core"))
    if phrase.has("SIDE", "WAY", "DISTANCE"):
        return _side(phrase)
    if phrase.has("ITS_SIDE"):
        return replace(phrase.one("ITS_SIDE"), anchor=IT)  # type: ignore[no-any-return]
    if phrase.has("REL"):
        if phrase.text not in ("in", "inside"):
            raise Senseless
        anchor = IT
    if anchor and relation and relation.relation == AMID:
        return amid(replace(relation, anchor=anchor)) if anchor.plural else To(anchor, rests=True)
    if anchor and isinstance(anchor.head, Several) and not phrase.has("BETWEEN"):
        last = members(anchor)[-1]
        if any(map(is_located, members(anchor))) or re.search(
            r"\w (on|to|at) the (left|right)\b", last.text
        ):
            raise Senseless
        phrase.cost += not anchor.head.either
    if relation is None:
        assert anchor
        return InPlaceOf(anchor) if phrase.has("WHERE") else To(anchor)
    if phrase.has("NOT"):
        relation = replace(relation, relation=f"not {relation.relation}")
    return replace(relation, anchor=anchor)


def _side(phrase: Phrase) -> Side:
    way, metres = phrase.one("SIDE", "WAY", "TRAIT"), phrase.one("DISTANCE")
    name = way.name if isinstance(way, Side) else way.measure if isinstance(way, Rank) else ""
    if metres is not None and name not in ("left", "right", "front", "back"):
        raise Senseless
    if metres is not None and metres > _FARTHEST_SHIFT:
        raise Senseless(f"{metres:g} m is off the table.")
    # "The cup on the left" is far more often which cup than where to put it.
    phrase.cost += 2 * (metres is None and name not in ("top", "middle", "here", "there"))
    return Side(name, metres, vague=metres is None and phrase.has("WAY"))


def rests(place: Place) -> bool:
    """Whether it says what the object is to stand on."""
    return isinstance(place, Related) and place.relation in (IN, ON) and not place.converse


def _places(phrase: Phrase) -> Places:
    groups: list[list[Place]] = [[]]
    for before, piece in zip((None, *phrase.pieces), phrase.pieces, strict=False):
        if piece.name == "OR":
            groups.append([])
        elif piece.name == "place":
            if before and before.name == "place":
                phrase.cost += _cost_of_adjoining(before.value, piece.value)
            match groups[-1], piece.value:
                case [*_, Related("next to" | "near", anchor)], Side(
                    "left" | "right" as side, None
                ):
                    groups[-1].append(Related(f"{side} of", anchor))
                    phrase.cost = 1  # next to the plate, on the left: of the plate
                case _:
                    groups[-1].append(piece.value)
    return tuple(map(tuple, groups))


def _cost_of_adjoining(first: Place, second: Place) -> int:
    """ "In the tray next to the can" are two places only if no tray is next to the can."""
    if any(isinstance(one, Related) and one.anchor is None for one in (first, second)):
        return 0
    if (
        isinstance(first, Related)
        and first.anchor
        and isinstance(first.anchor.head, Tabletop | Patch)
    ):
        return 1
    if rests(first) and rests(second):
        assert isinstance(first, Related) and isinstance(second, Related)
        if (first.relation, second.relation) != (ON, ON):
            raise Senseless
    return 3


def _step(phrase: Phrase) -> tuple[str, Related, str | None, tuple[int, ...]]:
    """The object's words, the relation, the anchors' words, and the offsets between them."""
    pieces = [piece for piece in phrase.pieces if piece.name != "VERB"]
    relation = phrase.one("any_chain") or Related("at")
    texts = [phrase.sentence[piece.start : piece.end] for piece in pieces]
    anchor = phrase.one("two") or (texts[2] if texts[2:] else None)
    if phrase.has("two") and relation.anchors != 2:
        raise Senseless
    phrase.cost += (anchor is None) != (relation.anchors == 0)
    return texts[0], relation, anchor, tuple(piece.start for piece in pieces[1:])


PLACE_PHRASES: Builders = {
    "chain": _chain,
    "any_chain": _chain,
    "place": _place,
    "places": _places,
    "step": _step,
}
