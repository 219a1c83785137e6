"""Building descriptions of objects from the grammar's phrases."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from tutee.goals.facts import IN, ON, Tabletop
from tutee.language.command import (
    AMID,
    Amount,
    AnyOf,
    Besides,
    Colored,
    Description,
    Exceeds,
    Kind,
    Not,
    OfCategory,
    Pile,
    Pronoun,
    Rank,
    Related,
    Section,
    Several,
    Test,
)
from tutee.language.forest import Builders, Phrase, Senseless
from tutee.language.sections import LEVELS

IT = Description("it", Pronoun("it"))
TABLE = Description("the table", Tabletop())
_ONE = Kind(borrows=True)


def narrowed(description: Description, *tests: Test) -> Description:
    """With further tests for each of its members."""
    if isinstance(description.head, Several):
        each = tuple(narrowed(member, *tests) for member in description.head.members)
        return replace(description, head=replace(description.head, members=each))
    return replace(description, tests=(*description.tests, *tests))


def _core(phrase: Phrase) -> Description:
    inner: Description | None = phrase.one("portion", "numbered")
    if inner:
        return replace(inner, text=phrase.text)
    if head := phrase.one("PRONOUN", "POINTED"):
        return Description(phrase.text, head)
    names = [piece.name for piece in phrase.pieces]
    head = phrase.one("NOUN") or (Kind() if phrase.has("EVERYTHING", "SOMETHING") else _ONE)
    if head == Section():
        raise Senseless
    if phrase.has("REST"):
        head = Kind(plural=True, borrows=True)
    elif names == ["THE"] and phrase.text in ("these", "those"):
        head = Pronoun("them")
    elif names in (["A"], ["DIGITS"]) or (names == ["THE"] and phrase.text not in ("this", "that")):
        raise Senseless
    elif phrase.text in ("this", "that"):
        head = Pronoun("that")
    described = _counted(phrase, Description(phrase.text, head))
    if not isinstance(head, Kind | Pile) and (described.tests or described.amount != "the"):
        raise Senseless
    return described


def _counted(phrase: Phrase, description: Description) -> Description:
    """With the amount and the adjectives that the phrase has."""
    first, head = phrase.pieces[0].name, description.head
    amount: Amount = phrase.one("ALL") or "the"
    count = phrase.one("COUNT", "DIGITS", "BOTH")
    if first == "EVERYTHING":
        amount = "every"
    elif first in ("A", "ANOTHER", "ONE", "SOMETHING", "COUNT", "DIGITS"):
        amount, count = "any", count or 1
    if count == 0 or phrase.all("DIGITS") == [0]:
        raise Senseless
    if isinstance(head, Kind) and head.plural is False and not head.borrows and count:
        if first == "BOTH":  # both the cup and the can
            count = None
        elif count > 1:
            phrase.cost += 1
    tests = _tests(phrase) + ([Besides()] if phrase.has("ANOTHER", "REST") else [])
    return replace(description, amount=amount, count=count, tests=(*description.tests, *tests))


def _tests(phrase: Phrase) -> list[Any]:
    """Its adjectives. An ordinal is a rank without a measure until `_thing` finds it one."""
    tests: list[Any] = []
    negated = False
    for piece in phrase.pieces:
        if piece.name in ("TRAIT", "STATE", "FAR_SIDE", "NEAREST"):
            tests.append(Not(piece.value) if negated else piece.value)
        elif piece.name == "ORDINAL":
            tests.append(Rank("", nth=piece.value))
        negated = piece.name == "NOT"
    return tests


def _portion(phrase: Phrase) -> Description:
    """Such as "two of the cups", "the contents of the bowl" or "the stack of cups"."""
    whole: Description = phrase.one("core")
    if phrase.has("EVERYTHING"):
        return Description("", Kind(), "every", tests=(Related(IN, whole),))
    if phrase.one("NOUN") == Section():
        level = phrase.one("TRAIT")
        if level and not (isinstance(level, Rank) and level.measure in LEVELS):
            raise Senseless("The parts of a thing are told apart only as top, middle and bottom.")
        return Description("", Section(whole, level and level.measure))
    if phrase.has("NOUN"):
        if phrase.one("NOUN") != Pile() or phrase.has("TRAIT") or not isinstance(whole.head, Kind):
            raise Senseless
        kinds = whole.head.categories
        return Description(
            "", Pile(), tests=(*whole.tests, *([OfCategory(kinds)] if kinds else []))
        )
    if not whole.plural and not (isinstance(whole.head, Kind) and whole.head.plural is None):
        raise Senseless
    if [piece.name for piece in phrase.pieces] == ["THE", "OF", "core"]:
        raise Senseless
    part = _counted(phrase, whole)
    single = part.amount == "the" and not part.count and not phrase.has("REST")
    return replace(part, count=1) if single else part


def _numbered(phrase: Phrase) -> Description:
    number, noun = phrase.one("DIGITS"), phrase.one("NOUN")
    tests = _tests(phrase)
    if not tests and noun in (None, Kind()):
        return Description("", number)
    if not isinstance(noun, Kind):
        raise Senseless
    return Description("", noun, tests=(*tests, number))


def _thing(phrase: Phrase) -> Description:
    core: Description = phrase.one("core")
    tests: list[Any] = list(core.tests)
    for piece in phrase.pieces[1:]:
        if piece.name == "measured":
            near = [test for test in tests if isinstance(test, Rank) and test.measure == "distance"]
            if not near or near[-1].anchor:
                raise Senseless
            tests[tests.index(near[-1])] = replace(near[-1], anchor=piece.value)
        elif piece.name == "except" and not core.plural:
            raise Senseless
        else:
            tests += piece.value if isinstance(piece.value, tuple) else [piece.value]
    # "Put it on the box in the bowl" does not say where "it" is, nor does "2 on the box".
    some_of_them = core.head == Pronoun("them") and (
        core.tests or core.count or phrase.has("except")
    )
    if tests != list(core.tests) and not (isinstance(core.head, Kind | Pile) or some_of_them):
        raise Senseless
    return replace(core, text=phrase.text, tests=_with_ordinals(tests))


def _with_ordinals(tests: list[Any]) -> tuple[Test, ...]:
    """ "The second cup from the left" has one rank. Without a side, a row is read from the left."""
    ordinals = [test for test in tests if isinstance(test, Rank) and not test.measure]
    if not ordinals:
        return tuple(tests)
    after = tests[tests.index(ordinals[0]) + 1 :]
    rank = next((test for test in after if isinstance(test, Rank) and test.measure), None)
    if len(ordinals) > 1 or rank is None:
        raise Senseless("Say from where to count, as in 'the second cup from the left'.")
    counted = replace(rank, nth=ordinals[0].nth, plain=False)
    return tuple(counted if test is rank else test for test in tests if test is not ordinals[0])


def _where(phrase: Phrase) -> tuple[Test, ...]:
    anchor = phrase.one("thing", "pair")
    test: Any = phrase.one("REL", "UNDER", "BETWEEN", "ITS_SIDE", "POINT", "FAR_SIDE", "NEAREST")
    if phrase.has("BETWEEN") and not anchor.plural and getattr(anchor.head, "plural", 0) is False:
        raise Senseless  # the "and" that follows is its own
    if side := phrase.one("SIDE", "WAY"):
        if side.name in ("here", "there"):
            raise Senseless
        test = Rank(side.name, plain=True)
    elif phrase.has("ITS_SIDE"):
        test = replace(test, anchor=IT)
    elif anchor:
        test = amid(replace(test, anchor=anchor))
    if nth := phrase.one("ORDINAL"):
        test = replace(test, nth=nth, plain=False)
    return (Not(test) if phrase.has("NOT") else test,)


def amid(test: Any) -> Any:
    """In the middle of several is between them."""
    if isinstance(test, Related) and test.relation == AMID and test.anchor and test.anchor.plural:
        return replace(test, relation="between", anchors=2)
    return test


def _quality(phrase: Phrase) -> tuple[Test, ...]:
    if phrase.has("NOUN", "OR"):  # a block or a cup; red or blue
        options = [
            OfCategory(one.categories) if isinstance(one, Kind) and one.categories else one
            for one in phrase.all("NOUN", "TRAIT")
        ]
        if not all(isinstance(one, Colored | OfCategory) for one in options):
            raise Senseless
        return (Not(AnyOf(tuple(options))) if phrase.has("NOT") else AnyOf(tuple(options)),)
    tests = _with_ordinals(
        [test.test if isinstance(test, Not) else test for test in _tests(phrase)]
    )
    return tuple(map(Not, tests)) if phrase.has("NOT") else tests


def _clause_on(phrase: Phrase) -> tuple[Test, ...]:
    first, *rest = (test for tests in phrase.all("where", "quality") for test in tests)
    return (Not(first) if phrase.has("THAT_NOT") else first, *rest)


def _holding(phrase: Phrase) -> Test:
    relation = phrase.one("REL") or Related(IN)
    if relation.relation not in (IN, ON) or phrase.one("PRONOUN") == Pronoun("me"):
        raise Senseless
    return replace(relation, anchor=phrase.one("thing"), converse=True)


def _compared(phrase: Phrase) -> Exceeds:
    rank = phrase.one("TRAIT")
    if not isinstance(rank, Rank) or rank.plain:
        raise Senseless
    return Exceeds(replace(rank, anchor=phrase.one("thing")))


def is_located(description: Description) -> bool:
    """Whether it ends in words that might as well say where to put it."""
    return any(isinstance(test, Related) and test.anchor for test in description.tests) and not any(
        word in description.text.split() for word in ("that", "which", "that's")
    )


def _names_a_side(test: Test) -> bool:
    return isinstance(test, Rank) and test.measure in ("left", "right", "top", "bottom", "middle")


def _things(phrase: Phrase) -> Description:
    each: list[Description] = phrase.all("thing")
    if len(each) == 1:
        return each[0]
    if any(isinstance(test, Besides) and test.these for one in each[:-1] for test in one.tests):
        raise Senseless  # what follows an exception belongs to it
    if any(isinstance(one.head, Tabletop) for one in each) and not phrase.has("OR"):
        raise Senseless
    phrase.cost += any(map(is_located, each[:-1]))
    if each[0].plural and each[-1].head == _ONE and any(map(_names_a_side, each[-1].tests)):
        phrase.cost += 1  # the blocks, biggest at the bottom
    for index in reversed(range(len(each) - 1)):  # the red and the green block
        one, following = each[index], each[index + 1]
        bare = one.tests and not one.text.endswith("one")
        if one.head == _ONE and bare and isinstance(following.head, Kind):
            last = following.text.rpartition(" ")[2]
            named = following.head.categories or last in ("one", "ones")
            noun = last if named and not is_located(following) else ""
            each[index] = replace(one, head=following.head, text=f"{one.text} {noun}".strip())
            if each[index].count == 2 and one.text.startswith("both"):
                each[index] = replace(each[index], count=None)
    colors = all(one.plural and any(isinstance(t, Colored) for t in one.tests) for one in each)
    either = phrase.has("OR") and not colors
    if either and any(one.plural for one in each):
        raise Senseless("'Or' is a choice between single objects.")
    return Description(phrase.text, Several(tuple(each), either))


PHRASES: Builders = {
    "core": _core,
    "portion": _portion,
    "numbered": _numbered,
    "thing": _thing,
    "things": _things,
    "pair": _things,
    "two": lambda phrase: " and ".join(core.text for core in phrase.all("core")),
    "where": _where,
    "quality": _quality,
    "clause_on": _clause_on,
    "holding": _holding,
    "compared": _compared,
    "measured": lambda phrase: phrase.one("thing"),
    "also": lambda phrase: phrase.one("things"),
    "except": lambda phrase: Besides(phrase.one("things")),
}
