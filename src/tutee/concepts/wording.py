"""A rule as a person would say it, to the person who stands at the table."""

import re
from dataclasses import replace

import numpy as np

from tutee.concepts.quantities.quantity import ANGLE, LENGTH
from tutee.concepts.rules import Condition, Rule

_SIDES = {
    "left": "to your left of the anchor",
    "right": "to your right of the anchor",
    "front": "in front of the anchor",
    "back": "behind the anchor",
}
_OPPOSITES = {"left": "right", "right": "left", "front": "back", "back": "front"}
# Each way along an axis: against it, and with it.
_WAYS = {
    "world.x": (_SIDES["back"], _SIDES["front"]),
    "world.y": (_SIDES["left"], _SIDES["right"]),
    "world.z": ("below the anchor", "above the anchor"),
    "anchor.x": ("on the anchor's back side", "on the anchor's front side"),
    "anchor.y": ("on the anchor's own right", "on the anchor's own left"),
    "anchor.z": ("on the anchor's bottom side", "on the anchor's top side"),
    "moving.x": ("with its front to the anchor", "with its back to the anchor"),
    "moving.y": ("with its left side to the anchor", "with its right side to the anchor"),
    "moving.z": ("with its top to the anchor", "with its bottom to the anchor"),
}
_POINTING = {
    "world.x": ("away from you", "toward you"),
    "world.y": ("to your left", "to your right"),
    "world.z": ("down", "up"),
    "anchor.x": ("the way of the anchor's back", "the way of the anchor's front"),
    "anchor.y": ("the way of the anchor's right", "the way of the anchor's left"),
    "anchor.z": ("the way of the anchor's bottom", "the way of the anchor's top"),
}
_OWN = {"moving": "its", "anchor": "the anchor's"}
_PARTS = {"x": "front", "y": "left side", "z": "top"}
_WITHIN = "within {} of the anchor", "more than {} from the anchor"
_GAP = "with a gap of at most {} to the anchor", "with a gap of at least {} to the anchor"
_BOTH = "the anchor and the second"
# Under the threshold, and over it.
_PHRASES = {
    "distance": _WITHIN,
    "beside:world.z": _WITHIN,
    "gap": _GAP,
    "clear": _GAP,
    "clear_in_sides": (f"{_GAP[0]} (less for small things)", _GAP[1]),
    "held": ("outside the anchor", "in the anchor"),
    "carried": ("off the anchor", "resting on the anchor"),
    "over": ("beside the anchor", "over the anchor"),
    "overlap": (
        "overlapping the anchor by under {}, seen from above",
        "overlapping the anchor by {} or more, seen from above",
    ),
    "off_table": ("at most {} off the table", "at least {} off the table"),
    "apart:world.x": (
        "side by side with the anchor (give or take {})",
        "over {} nearer to you or farther than the anchor",
    ),
    "apart:world.y": (
        "in line with the anchor as you look (give or take {})",
        "over {} to either side of the anchor",
    ),
    "apart:world.z": (
        "level with the anchor (give or take {})",
        "over {} above or below the anchor",
    ),
    "bend": (f"between {_BOTH} (give or take {{}})", f"away from the stretch between {_BOTH}"),
    "off_segment": (
        f"between {_BOTH} (give or take {{}})",
        f"over {{}} from the stretch between {_BOTH}",
    ),
    "off_line": (
        f"in line with {_BOTH} (give or take {{}})",
        f"over {{}} off the line through {_BOTH}",
    ),
    "crooked": (
        f"in a row with {_BOTH} (give or take {{}})",
        f"out of line with {_BOTH}, by over {{}}",
    ),
    "to_second": ("within {} of the second", "more than {} from the second"),
    "uneven": (
        "as far from the anchor as from the second (give or take {})",
        "over {} nearer to one anchor than to the other",
    ),
}
_NEARER = "nearer to the anchor than to the second", "nearer to the second than to the anchor"
_DISTANCES = ("distance", "beside:world.z", "gap", "clear", "clear_in_sides")
_TOUCHING = 0.015  # metres; a smaller gap is worded as touching
_IMPLY_OVER = ("held", "carried", "side")


def rule_in_words(rule: Rule) -> str:
    conditions = [replace(each, above=each.above != rule.negated) for each in rule.conditions]
    if any(each.key.startswith(_IMPLY_OVER) for each in conditions):
        conditions = [each for each in conditions if each.key != "over"]
    # Which way comes before how far.
    conditions.sort(key=lambda each: (each.key in _DISTANCES, each.key, each.threshold))
    phrases = [*dict.fromkeys(map(_phrase, conditions))]
    if rule.negated:
        return ", or ".join(phrases)
    for at, phrase in enumerate(phrases[1:], 1):
        if "the anchor" in phrases[0] and phrase.startswith(("within", "more than", "with a gap")):
            phrases[at] = re.sub(r" (of|to) the anchor", "", phrase).replace(
                "from the anchor", "away"
            )
    return ", ".join(phrases)


def _phrase(condition: Condition) -> str:
    key, above, value = condition.key, condition.above, condition.threshold
    say = condition.quantity.unit.say
    kind, _, rest = key.partition(":")
    if condition.direction is not None:
        return _oblique(condition)
    if key == "off_table" and value < 2 * _TOUCHING:
        return "off the table" if above else "on the table"
    if key in ("gap", "clear") and value < _TOUCHING:
        return "apart from the anchor" if above else "touching the anchor"
    if key == "farther":
        return _margin(_NEARER, condition, slack=0.025)
    if key in _PHRASES:
        return _PHRASES[key][above].format(say(value))
    if kind == "side":
        return _cone((_SIDES[_OPPOSITES[rest]], _SIDES[rest]), condition)
    if kind == "along":
        return _margin(_WAYS[rest], condition, slack=_TOUCHING)
    if key in ("position.x", "position.y"):
        middle = 0.5 * (key == "position.x")
        ways = [
            way.replace("the anchor", "the table's middle") for way in _WAYS[f"world.{key[-1]}"]
        ]
        return _margin((ways[0], ways[1]), replace(condition, threshold=value - middle), slack=0.03)
    if kind in ("angle", "bearing", "line_angle"):
        return _angle(condition, kind, *rest.split("|"))
    return f"{condition.quantity.noun} is {'over' if above else 'under'} {say(value)}"


def _angle(condition: Condition, kind: str, first: str, second: str) -> str:
    if first == "offset":
        ways = _WAYS[second]
    elif (first, second) == ("moving.z", "world.z"):
        ways = "upside down", "upright"
    else:
        body, axis = first.split(".")
        against, along = (
            f"with {_OWN[body]} {_PARTS[axis]} pointing {way}" for way in _POINTING[second]
        )
        ways = against, along
    if kind != "line_angle":
        return _cone(ways, condition)
    if condition.above:
        slack = ANGLE.say(np.pi / 2 - condition.threshold)
        return f"halfway between {ways[1]} and the opposite (give or take {slack})"
    if first[-1] == second[-1] and second.startswith("anchor") and first.startswith("moving"):
        lined = f"with its {_PARTS[first[-1]]} parallel to the anchor's"
        return f"{lined}, either way round (give or take {ANGLE.say(condition.threshold)})"
    return f"{ways[1]} or the opposite (give or take {ANGLE.say(condition.threshold)})"


def _cone(ways: tuple[str, str], condition: Condition) -> str:
    """A cone wider than a half space is said by what it leaves out."""
    narrow = min(condition.threshold, np.pi - condition.threshold)
    way = ways[condition.threshold <= np.pi / 2]
    if narrow > np.radians(84):
        return ways[not condition.above]
    within = f"{way} (give or take {ANGLE.say(narrow)})"
    if condition.above == (condition.threshold > np.pi / 2):
        return within
    return f"anything but {within}"


def _margin(ways: tuple[str, str], condition: Condition, slack: float) -> str:
    """For a signed length: so far one way, or at most so far the other."""
    above, value = condition.above, condition.threshold
    if abs(value) < slack:
        return ways[above]
    if above == (value > 0):
        return f"at least {LENGTH.say(abs(value))} {ways[above]}"
    return f"at most {LENGTH.say(abs(value))} {ways[not above]}"


def _oblique(condition: Condition) -> str:
    name, frame = condition.key.split("@")
    direction = np.array(condition.direction)
    axes = [axis for axis in np.argsort(-np.abs(direction)) if abs(direction[axis]) > 0.35]
    table = _POINTING if "." in name else _WAYS
    ways = []
    for sign in (-1, 1):
        parts = [table[f"{frame}.{'xyz'[axis]}"][int(sign * direction[axis] > 0)] for axis in axes]
        way = " and ".join(parts)
        way = re.sub(r"( of)? the anchor(?= and .* the anchor$)", "", way)
        ways.append(f"with its {_PARTS[name[-1]]} pointing {way}" if "." in name else way)
    if condition.quantity.unit is ANGLE:
        return _cone((ways[0], ways[1]), condition)
    return _margin((ways[0], ways[1]), condition, slack=_TOUCHING)
