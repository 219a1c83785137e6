"""The words that a user has taught, in the forms in which people type them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tutee.language.command import Kind, OfCategory, Patch, Related

_IRREGULAR = {"mouse": "mice", "die": "dice", "foot": "feet", "tooth": "teeth", "man": "men"}
_LINK = re.compile(r" (?:of|in|on|with|for|and|to) ")  # the noun of "cup of tea" comes before it
_CLASSES = ("STATE", "REL", "BETWEEN")  # by the number of anchors


@dataclass(frozen=True)
class TaughtWords:
    categories: Mapping[str, str] = field(default_factory=dict)  # by each of their names
    regions: Collection[str] = ()
    concepts: Collection[str] = ()
    anchors: Callable[[str], int] = lambda _: 1  # how many a concept takes
    properties: Mapping[str, Collection[str]] = field(default_factory=dict)  # and who has each

    def starting(self, text: str, start: int) -> Iterator[tuple[int, str, Any]]:
        """The end, word class and meaning of each taught word that begins here."""
        for form, word_class, meaning in self._forms.get(text[start], ()):
            if text.startswith(form, start):
                if word_class == "CONCEPT":
                    anchors = self.anchors(meaning)
                    word_class, meaning = _CLASSES[anchors], Related(meaning, anchors=anchors)
                yield start + len(form), word_class, meaning

    def bare(self, phrase: str) -> str:
        """A name without its article; any other phrase as it is."""
        name = re.sub("^(the|an?) ", "", phrase)
        names = {*self.categories, *self.regions}
        return name if name in names and phrase not in names else phrase

    @cached_property
    def _forms(self) -> dict[str, list[tuple[str, str, Any]]]:
        """By their first letter. A name as it was taught comes before any that is derived."""
        entries: list[tuple[str, str, Any]] = [
            *((name, "NOUN", kind) for name, kind in self._nouns().items()),
            *((name, "NOUN", Patch(name)) for name in self.regions),
            *((name, "CONCEPT", name) for name in self.concepts),
            *((name, "TRAIT", OfCategory(frozenset(of))) for name, of in self.properties.items()),
        ]
        forms = defaultdict(list)
        for respell in (str, _spaced, lambda name: name.replace(" ", "-")):
            for name, word_class, meaning in entries:
                form = respell(name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
                if form and (respell is str or form != name):
                    forms[form[0]].append((form, word_class, meaning))
        return forms

    def _nouns(self) -> dict[str, Kind]:
        # "The blocks" are the red block and the green block, unless "block" is a name itself.
        sharing: dict[str, set[str]] = defaultdict(set)
        for name, category in self.categories.items():
            first, *rest = _LINK.split(_spaced(name))
            if rest or " " in first:
                sharing[first.rpartition(" ")[2]].add(category)
        names = {name: {category} for name, category in self.categories.items()}
        nouns: dict[str, Kind] = {}
        for group in (names, sharing):
            for name, categories in group.items():
                if name not in self.regions:
                    plural = None if _singulars(name) else False
                    nouns.setdefault(name, Kind(frozenset(categories), plural))
            for name, categories in group.items():
                for forms, plural in ((_plurals(name), True), (_singulars(name), False)):
                    for form in set(forms) - set(self.regions):
                        nouns.setdefault(form, Kind(frozenset(categories), plural))
        return nouns


def _spaced(name: str) -> str:
    return " ".join(re.split(r"[-_ ]+", name)).strip()


def _plurals(name: str) -> list[str]:
    link = _LINK.search(name)
    if link:
        heads = _plurals(name[: link.start()])
        return [*(head + name[link.start() :] for head in heads), name + "s", name + "es"]
    forms = [name + "s", re.sub("y$", "ies", name), re.sub("fe?$", "ves", name)]
    forms += [name + "es"] if name.endswith(("s", "x", "z", "h", "o")) else []
    before, space, last = name.rpartition(" ")
    forms += [before + space + _IRREGULAR[last]] if last in _IRREGULAR else []
    return [form for form in forms if form != name]


def _singulars(name: str) -> list[str]:
    """What a name that looks like a plural may be the plural of."""
    if not name.endswith("s") or name.endswith("ss") or len(name) < 4:
        return []
    stems = (name[:-1], name[:-2], name[:-3] + "y", name[:-3] + "fe")
    return [stem for stem in stems if name in _plurals(stem)]
