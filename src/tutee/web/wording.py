"""The robot's words as the page says them: to someone with no terminal and no coordinates."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from tutee.concepts.records import concept_names
from tutee.errors import TuteeError
from tutee.geometry.poses import transform
from tutee.geometry.viewer import TABLE_MIDDLE, VIEWER, viewer_from_world
from tutee.jobs.words import capitalised
from tutee.memory.store import Memory
from tutee.names import as_typed, folded

# A sentence that holds one of these is replaced. The first that fits counts.
_ADVICE = {
    r"^Unknown (?:category|concept|verb) (.+)": r"I do not know the word \1",
    r"^Known: none yet": "",
    r"^Known: (.+)": r"I know: \1",
    r"`tutee (calibrate|setup)": "Ask whoever set up the robot to calibrate the camera.",
    r"`tutee up": "Ask whoever set up the robot to start it.",
    r"`tutee recover": "Clear its way, then reset it.",
    r"`tutee release": "Put down what the hand holds, or let go of it.",
    r"`tutee concept teach .*--more": "You can improve it under Concepts.",
    r"`tutee concept teach": "Teach the word under Concepts.",
    r"`tutee concept correct": "Check by eye, or show examples under Concepts.",
    r"`tutee object teach .*describe": "Name it under Objects, or describe it: “the red one”.",
    r"pip install|`tutee object model": "Ask whoever set up the robot to install it.",
    r"`tutee object": "You can name an object under Objects.",
    r"^Check with `tutee look": "Check the table.",
    r"by their number in `tutee": "Name objects by their kind, colour or size.",
    r"add --hold": "Clear some room.",
    r"roll of 180": "Raise the gripper, or tilt it less.",
    r"`tutee |\B--\w": "",
}
_PLAINER = {
    "plan_expired": "The plan waited too long, so nothing moved. Ask again.",
    "no_arm": "This is a recording, so nothing can move.",
}
_QUOTED = re.compile(r"“([^“”]*)”|(?<![\w`])'([^']+)'(?![\w`])|\"([^\"]*'[^\"]*)\"")
_NUMBER = r"-?\d+(?:\.\d+)?(?:e-\d+)?"
_POINT = re.compile(rf"(?:(@)|(?<=\bat )|(?<=\bto ))({_NUMBER}),({_NUMBER})")
_FOR_PROGRAMS = re.compile(r" \[[a-z_]+\]| \(score [\d.]+\)")
_OBJECT = re.compile(r"\b([Oo])bject (\d+)\b(?![.,]\d)")
_NAMING = r"\b(?:the|every|this|category|concept|task|region|affordance|into|on|of|to) "
_MIDDLE_WITHIN = 0.08, 0.12  # metres to the front or back, and to the sides


class Wording:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._objects: Mapping[int, str] = {}
        self._viewer = VIEWER
        self._spellings: dict[str, str] = {}
        self._concepts: list[str] = []

    def follow_memory(self) -> None:
        self._spellings, self._concepts = self._memory.spellings(), concept_names(self._memory)

    def follow_table(self, objects: Mapping[int, str], viewer: tuple[float, float]) -> None:
        self._objects, self._viewer = objects, viewer

    def learn(self, typed: str) -> str:
        """Have this name shown as it was typed, from now on."""
        self._memory.keep_spelling(typed)
        self.follow_memory()
        return self.spelled(folded(typed))

    def spelled(self, name: str) -> str:
        return self._spellings.get(name, name)

    def spelled_relation(self, chain: str) -> str:
        return "".join(map(self.spelled, re.split(r"( and | or |\bnot |[()])", folded(chain))))

    def of_error(self, error: TuteeError, typed: str = "") -> str:
        return self.say(_PLAINER.get(error.reason, error.message), typed=typed)

    def say(self, text: str, *, of_this_table: bool = True, typed: str = "") -> str:
        """Whatever stands in quotes is the user's own: a name, or part of a `typed` sentence."""
        quotes: list[str] = []

        def set_aside(found: re.Match[str]) -> str:
            quote = found[1] or found[2] or found[3] or ""
            quotes.append(_as_in(typed, quote) or self.spelled(quote))
            return f"\0{len(quotes) - 1}\0"

        text = _without_commands(_QUOTED.sub(set_aside, text.replace("\0", "")))
        text = _POINT.sub(self._point, _FOR_PROGRAMS.sub("", text))
        text = self._respelled(text)
        text = text.replace("the anchor", "the first" if "the second" in text else "the other one")
        text = _OBJECT.sub(self._object, text) if of_this_table else text
        return re.sub(r"\0(\d+)\0", lambda found: f"“{quotes[int(found[1])]}”", text)

    def place(self, x: float, y: float) -> str:
        """Such as "at the back left", from where the person stands."""
        seen = transform(viewer_from_world(self._viewer), np.array([x, y, 0])) - TABLE_MIDDLE
        depth, side = (
            ways[int(offset > 0)] if abs(offset) > within else ""
            for ways, offset, within in zip(
                (("back", "front"), ("left", "right")), seen, _MIDDLE_WITHIN, strict=False
            )
        )
        if depth:
            return f"at the {depth} {side}".strip()
        return f"on the {side}" if side else "in the middle"

    def _point(self, found: re.Match[str]) -> str:
        place = self.place(float(found[2]), float(found[3]))
        return place if found[1] else f"the spot {place}"

    def _object(self, found: re.Match[str]) -> str:
        name = self._objects.get(int(found[2]), found[0])
        return capitalised(name) if found[1] == "O" else name

    def _respelled(self, text: str) -> str:
        """Only where a name stands, so that a can called "Can" leaves "it can move" alone."""
        for name, typed in self._spellings.items():
            if name != typed and name in text:
                word = re.escape(name)
                before = rf"{_NAMING}|[\d)] (?:not )?" if name in self._concepts else _NAMING
                before += r"|I know: (?:[^.]*, )?"
                pattern = rf"({before}){word}(?!\w)|(?<!\w){word}(?= \(?\d)"
                text = re.sub(pattern, r"\g<1>" + typed.replace("\\", r"\\"), text)
        return text


def _as_in(sentence: str, quote: str) -> str | None:
    """The quote in the sentence's own letters, if all its words are from there."""
    own = {folded(word): word for word in re.findall(r"\w+", as_typed(sentence))}
    words = [own.get(word, "") for word in quote.split(" ")]
    return " ".join(words) if all(words) else None


def _without_commands(text: str) -> str:
    def plain(sentence: str) -> str:
        for pattern, words in _ADVICE.items():
            if found := re.search(pattern, sentence):
                return found.expand(words)
        return sentence

    lines = (map(plain, re.split(r"(?<=[.?]) ", line)) for line in text.split("\n"))
    return "\n".join(" ".join(dict.fromkeys(filter(None, line))) for line in lines) or text
