"""Feature extraction: the facts that say why a step was done with these objects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from tutee.tasks.experience import STATIC, Experience, key_propositions
from tutee.tasks.learning.schema import Feature
from tutee.tasks.strips import Action, Atom, ground


class Features:
    def __init__(self, experience: Experience, arguments: Mapping[str, str]) -> None:
        """`arguments` gives the variable for each of the task's arguments."""
        self._hierarchy = experience.hierarchy
        self._arguments = arguments
        self._facts_about: dict[str, list[Atom]] = defaultdict(list)
        for atom in key_propositions(experience.problem, experience.hierarchy):
            for name in dict.fromkeys(atom[1:]):
                self._facts_about[name].append(atom)

    def sort(self, name: str) -> frozenset[str]:
        """The unary facts of an object that never change, such as its colour."""
        facts = self._facts_about[name]
        return frozenset(atom[0] for atom in facts if len(atom) == 2 and atom[0].startswith(STATIC))

    def of(self, action: Action) -> Iterator[Feature]:
        """Facts about its own objects, and chains of two that lead to an argument of the task."""
        kept = (self._hierarchy.head(action.operator) or ())[1:]
        own = {action.binding[parameter]: parameter for parameter in kept}
        named = {**self._arguments, **own}
        for name in own:
            if name in self._arguments:
                yield (("=", own[name], self._arguments[name]),)
            for atom in self._facts_about[name]:
                strangers = {other for other in atom[1:] if other not in named}
                if not strangers:
                    yield (ground(atom, named),)
                elif len(strangers) == 1 and len(atom) == 3:
                    link = strangers.pop()
                    linked = {**named, link: "?_"}
                    for onward in self._facts_about[link]:
                        ends = {*onward[1:]} - {link}
                        if onward != atom and ends and ends <= self._arguments.keys():
                            yield ground(atom, linked), ground(onward, linked)
