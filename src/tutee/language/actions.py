"""Building what a clause asks for, from its verb and its phrases."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from tutee.goals.facts import IN, ON, Tabletop
from tutee.language.command import (
    Action,
    Arrange,
    Colored,
    Description,
    InPlaceOf,
    Joint,
    Kind,
    Order,
    Pile,
    Places,
    Put,
    Related,
    Several,
    Side,
    To,
    Within,
    members,
)
from tutee.language.forest import Builders, Phrase, Senseless
from tutee.language.phrases import IT, PHRASES, TABLE, narrowed
from tutee.language.place_phrases import PLACE_PHRASES, rests

_EVERYTHING = Description("everything", Kind(), "every")
_UPRIGHT = Related("upright", anchors=0)
_SHAPES = {"stack": "stack", "row": "row", "sort": "row", "swap": "swap", "separate": "apart"}
_SHAPES["reverse"] = "reverse"
_NO_PLACE = "Say where to put it."


@dataclass(frozen=True)
class _Parts:
    """All that follows a verb."""

    what: Description | None = None
    source: Description | None = None
    places: Places = ()
    other: Description | None = None  # after "with"
    shape: Any = None
    order: Order = field(default_factory=Order)
    down: bool = False
    out: bool = False  # "out of" or "off", where "from" only says where it is
    directed: bool = False  # "into" or "onto", which cannot say where it is
    stated: bool = False  # the cup goes on the plate


def _parts(phrase: Phrase) -> _Parts:
    things = phrase.all("things")
    names = [piece.name for piece in phrase.pieces if piece.name != "DOWN"]
    what = things.pop(0) if names[:1] == ["things"] or names == ["places", "things"] else None
    phrase.cost += 2 * (names == ["places", "things"])
    if phrase.has("ALL", "BOTH") and not (what and what.plural):
        raise Senseless
    for also in phrase.all("also"):
        if what is None or not phrase.has("places"):
            raise Senseless
        what = _joined(what, also)
    if listed := phrase.one("listed"):  # the blocks: red, green and blue
        noun = replace(what.head, plural=False) if what and isinstance(what.head, Kind) else None
        each = [
            replace(one, head=noun) if noun and one.head == Kind(borrows=True) else one
            for one in members(listed)
        ]
        what = Description(listed.text, Several(tuple(each)))
    for joint, following in pairwise(phrase.pieces):
        if (joint.name, following.name) == ("AND", "places"):  # the cup, which is red, on the box
            if phrase.sentence[joint.start : joint.end] != ",":
                raise Senseless
            phrase.cost += 1
    if len(things) > 1 or phrase.all("ORDINAL") not in ([], [1]):
        raise Senseless
    phrase.cost += phrase.has("ORDINAL")  # put it there first
    if exceptions := phrase.all("except"):
        if what is None or not what.plural:
            raise Senseless
        what = narrowed(what, *exceptions)
    source, out = phrase.one("source") or (None, False)
    places = next((piece for piece in phrase.pieces if piece.name == "places"), None)
    opening = phrase.sentence[places.start : places.end].split()[0] if places else ""
    return _Parts(
        what,
        source,
        phrase.one("places") or (),
        things[0] if things else None,
        _shape(phrase.all("SHAPE")),
        _order(phrase),
        phrase.has("DOWN"),
        out or phrase.has("OUT", "OUT_OF"),
        opening in ("into", "onto", "to"),
        phrase.has("GOES"),
    )


def _joined(first: Description, second: Description) -> Description:
    both = Several((*members(first), *members(second)))
    return Description(f"{first.text} and {second.text}", both)


def _part(phrase: Phrase) -> _Parts:
    if phrase.pieces[0].cost:
        raise Senseless  # else the readings of a long list double with each of its parts
    return _parts(phrase)


def _echo(phrase: Phrase) -> _Parts:
    phrase.cost += 1
    return _part(phrase) if phrase.has("things") else _parts(phrase)


def _shape(shapes: list[str]) -> str | None:
    if "colors" in shapes and "row" not in shapes and "stack" not in shapes:
        return "colors"
    telling = set(shapes) - {"together"} or set(shapes)  # side by side in a row
    if len(telling) > 1:
        raise Senseless
    return next(iter(telling), None)


def _order(phrase: Phrase) -> Order:
    orders: list[Order] = phrase.all("ORDER")
    measures = {order.measure for order in orders} - {None}
    ways = {order.descending for order in orders} - {None}
    if len(measures) > 1 or len(ways) > 1:
        raise Senseless("It gives two orders.")
    return Order(
        next(iter(measures), "size" if ways else None),
        next(iter(ways), None),
        phrase.has("listed") or any(order.listed for order in orders),
        any(order.backwards for order in orders),
        any(order.depthwise for order in orders),
        tuple(phrase.all("pin")),
    )


def _pin(phrase: Phrase) -> tuple[Description, str]:
    side, nth = phrase.one("SIDE", "WAY"), phrase.one("ORDINAL")
    if nth not in (None, 1, -1):
        raise Senseless
    if side and side.name in ("here", "there"):
        raise Senseless
    return phrase.one("thing"), side.name if side else "first" if nth == 1 else "last"


def _source(phrase: Phrase) -> tuple[Description, bool]:
    holder = phrase.one("thing")
    if phrase.has("OF") and holder.head != Pile():  # the top block of the stack
        raise Senseless
    return holder, phrase.has("OUT_OF")


def _clause(phrase: Phrase) -> tuple[tuple[Joint, Action], ...]:
    verb, parts = phrase.one("VERB"), phrase.all("whole", "part", "echo") or [_Parts()]
    for index in range(1, len(parts)):  # in the tray, then the can
        if not (parts[index].places or parts[index].other):
            parts[index] = replace(parts[index], places=((Side("there"),),))
    if verb is None and ("?" in phrase.sentence or re.search(r"^what|\b(is|are)\b", phrase.text)):
        raise Senseless("That is no command. To ask, use `tutee look` or `tutee concept ask`.")
    phrase.cost += 2 * phrase.has("ALSO")
    joints: list[Joint] = ["and"]
    for piece, following in pairwise(phrase.pieces):
        if piece.name in ("AND", "THEN", "STOP", "WITH"):
            joints.append("then" if piece.name == "THEN" else "and")
        if piece.name == "WITH":  # "with the apple in it" says which, and not where
            phrase.cost += 1
            if any(rests(place) for group in following.value.places for place in group):
                raise Senseless
    if verb in _SHAPES and phrase.has("echo"):
        raise Senseless
    groups = {group for one in parts for group in one.places}
    if verb == "stack" and parts[1:] and groups & {(Side("middle"),), (Side("bottom"),)}:
        raise Senseless  # of the stack, and not of the table
    return tuple(
        (joint, _action(verb or "put", each, phrase))
        for joint, each in zip(joints, parts, strict=True)
    )


def _action(verb: str, parts: _Parts, phrase: Phrase) -> Action:
    if verb == "stack" and (chain := _chained(parts)):
        phrase.cost -= 3 * len(members(chain.what)) - 5
        return chain
    if " and " not in phrase.text and (chain := _chained(parts)):
        return chain
    if verb == "take" and parts.shape == "apart":
        verb, parts = "unstack", replace(parts, shape=None)
    if verb in ("clear", "empty", "fill"):
        return _cleared_or_filled(verb, parts)
    if verb == "replace":
        if not (parts.what and parts.other) or parts.places:
            raise Senseless("Say what to replace it with.")
        return Put(parts.other, ((InPlaceOf(parts.what),),))
    if verb == "release" and not parts.places:
        return Put(parts.what or IT, away=TABLE, lets_go=True)
    if verb in ("stack", "row") and parts.what is None:  # build a tower on the box with them
        parts = replace(parts, what=parts.other, other=None)
    what = parts.what or _implied(verb, parts)
    if parts.source:
        what = narrowed(what, Within(parts.source))
        what = replace(what, text=f"{what.text} from {parts.source.text}")
    shape = parts.shape or _SHAPES.get(verb)
    if verb == "sort" and parts.places and not parts.shape and parts.order == Order():
        matching = any(Colored(None) in one.tests for one in _anchors(parts.places))
        several = any(one.plural for one in _anchors(parts.places))
        shape = "colors" if matching or several else None
    if verb == "sort" and shape == "row" and parts.order == Order() and not parts.shape:
        raise Senseless("Say by what to sort them: by colour or by size.")
    if verb in ("stack", "row") and parts.shape in ("together", "apart", "colors"):
        if parts.shape != "together":
            raise Senseless("Name the objects in their order, or give a size to order them by.")
        shape = _SHAPES[verb]
    if shape is None and not parts.places:
        if verb == "gather":
            shape = "together"
        elif verb == "put" and parts.order != Order() and not parts.order.pins:
            shape = "row"
    single = not what.plural and not (isinstance(what.head, Kind) and what.head.plural is None)
    if shape == "stack" and single and parts.places and parts.order == Order():
        shape = None  # stack it on the box
    if shape:
        return _arranged(shape, what, parts)
    if parts.other or parts.order != Order():
        raise Senseless
    return _put(verb, what, parts)


def _implied(verb: str, parts: _Parts) -> Description:
    """What is meant where no object is named."""
    if parts.order.pins:
        return Description("them", Several(tuple(thing for thing, _ in parts.order.pins)))
    if verb == "unstack" or parts.shape == "colors":
        return _EVERYTHING
    if not (parts.places or parts.down):
        raise Senseless("Say which object.")
    return IT


def _anchors(places: Places) -> list[Description]:
    named = (place for group in places for place in group if isinstance(place, Related | To))
    return [place.anchor for place in named if place.anchor]


def _chained(parts: _Parts) -> Arrange | None:
    """ "Red on green on blue"."""
    if parts.what is None or parts.what.plural or len(parts.places) != 1:
        return None
    (places,) = parts.places
    if len(places) < 2 or not all(
        isinstance(one, Related) and one.relation == ON for one in places
    ):
        return None
    levels = [parts.what, *_anchors(parts.places)]
    if len(levels) != len(places) + 1 or any(level.plural for level in levels):
        return None
    if not all(isinstance(level.head, Kind | int) for level in levels[1:-1]):
        return None
    base = ((Related(ON, levels[-1]),),)
    what = Description(parts.what.text, Several(tuple(levels[:-1])))
    return Arrange(what, "stack", Order(listed=True, backwards=True), base)


def _arranged(shape: Any, what: Description, parts: _Parts) -> Arrange:
    if parts.other:
        if shape not in ("swap", "row", "together"):
            raise Senseless
        what = _joined(what, parts.other)
    if isinstance(what.head, Kind) and what.head.plural is None:
        what = replace(what, head=replace(what.head, plural=True))
    if not what.plural and what != IT:
        raise Senseless("That takes several objects.")
    if shape in ("swap", "apart", "reverse") and parts.places:
        raise Senseless
    if shape not in ("stack", "row") and parts.order != Order():
        raise Senseless
    if len(parts.places) > 1 or (parts.out and not parts.source):
        raise Senseless
    order = parts.order
    if " then " in f" {what.text} ":
        order = replace(order, listed=True)
    return Arrange(what, shape, order, parts.places)


def _put(verb: str, what: Description, parts: _Parts) -> Put:
    places = parts.places
    if any(place == Side("bottom") for group in places for place in group):
        raise Senseless
    if verb in ("take", "remove", "unstack") and places and not (parts.directed or parts.stated):
        raise Senseless  # "pick up the cup on the box" says where it is
    if verb == "stand":
        places = tuple((_UPRIGHT, *(one for one in group if one != _UPRIGHT)) for group in places)
        places = places or ((_UPRIGHT,),)
    if verb == "lay" and not places:
        places = ((Related("not upright", anchors=0),),)
    if places:
        if parts.out and not parts.source:
            raise Senseless
        return Put(what, places, hold=verb == "hold")
    if verb == "unstack":
        return Put(narrowed(what, "stacked"), away=TABLE, clears=what.plural, about=what)
    off_the_table = parts.source and parts.source.head == Tabletop() and verb != "take"
    if off_the_table or (parts.out and parts.source == TABLE):
        raise Senseless("The arm reaches only the table. Say what to put things in.")
    if verb == "remove" and not parts.source:
        return Put(narrowed(what, Within(Description("anything", Kind(), "every"))), away=TABLE)
    if parts.out or parts.down or verb == "remove":
        return Put(what, away=parts.source or TABLE, lets_go=parts.down and verb == "put")
    if verb not in ("take", "hold"):
        raise Senseless(_NO_PLACE)
    if parts.source and parts.source != TABLE and what.plural:
        return Put(what, away=parts.source)
    return Put(what, hold=True)


def _cleared_or_filled(verb: str, parts: _Parts) -> Put:
    if parts.what is None or parts.shape or parts.order != Order():
        raise Senseless("Say which object.")
    if verb == "fill":
        if parts.other is None or parts.places or parts.source:
            raise Senseless("Say what to fill it with.")
        return Put(parts.other, ((Related(IN, parts.what),),))
    if parts.other or (parts.places and not parts.directed):
        raise Senseless
    if parts.source:  # clear the cups off the tray
        return _put("remove", narrowed(parts.what, Within(parts.source)), parts)
    if verb == "clear" and parts.places and parts.what.plural:  # clear the cups into the tray
        return Put(parts.what, parts.places)
    if parts.what.head == Tabletop() or parts.what == _EVERYTHING:
        if not parts.places:
            raise Senseless("Say where things are to go, as in 'clear the table into the tray'.")
        return Put(_EVERYTHING, parts.places)
    held = Description(
        f"what {parts.what.text} holds", Kind(), "every", tests=(Within(parts.what),)
    )
    return Put(
        held, parts.places, away=None if parts.places else parts.what, clears=True, about=parts.what
    )


CLAUSES: Builders = {
    **PHRASES,
    **PLACE_PHRASES,
    "whole": _parts,
    "part": _part,
    "echo": _echo,
    "contrast": lambda _: True,  # ", not the box" adds nothing
    "source": _source,
    "listed": lambda phrase: phrase.one("things"),
    "pin": _pin,
    "clause": _clause,
}
