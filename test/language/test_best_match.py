"""Where several objects answer to a name, or none quite does."""

import pytest
from sentence_tables import TAUGHT, relation, seen

from tutee.errors import TuteeError
from tutee.language.parser import read_description
from tutee.language.selecting import Selector
from tutee.language.survey import Survey
from tutee.objects.learner import Answer


def meant(phrase, **odds):
    """Each keyword gives one thing's log odds of being a cup."""
    world, numbers = seen()
    names = {number: name for name, number in numbers.items()}

    def recognise(entity):
        return Answer.from_odds({"cup": odds.get(names[entity.id], -9)}, "a model")

    try:
        selector = Selector(Survey(world, recognise, relation))
        return {names[one] for one in selector.objects(read_description(phrase, TAUGHT)[0])}
    except TuteeError as refusal:
        return refusal.reason


@pytest.mark.parametrize(
    ("phrase", "odds", "expected"),
    [
        ("the cup", {"redcup": 3.5, "can": 0.5}, {"redcup"}),
        ("the cups", {"redcup": 3.5, "can": 0.5}, {"redcup", "can"}),
        ("the cup", {"redcup": 9, "bluecup": 5}, "ambiguous_object"),
        ("the cup", {"redcup": -0.2, "can": -2.4}, {"redcup"}),
        ("the blue cup", {"redcup": 7, "bluecup": -1}, {"bluecup"}),
        ("the cups", {"redcup": -0.5}, "no_such_object"),
        ("the cup", {"redcup": -4}, "no_such_object"),
    ],
)
def test_the_best_match_wins_if_it_is_clearly_the_best(phrase, odds, expected):
    assert meant(phrase, **odds) == expected
