"""Several objects in view that answer to one name. Only the image model's odds are compared."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from tutee.objects.learner import Answer

# Log odds, set by judgement.
_SURE = 6.0  # from here on, one match is as good as another: two of a kind are both that
_LEAD = 2.0  # about seven to one
_FAR_LEAD = 4.0  # fifty to one
_NEAR_MISS = -2.5  # an object above this may still be the one that a speaker names


def among_rivals(answers: Mapping[int, Answer]) -> dict[int, Answer]:
    """A doubtful match is a lookalike if a far better one is in view. It takes its next name."""
    best: dict[str, float] = {}
    for answer in answers.values():
        if answer.category and answer.odds:
            own = answer.odds[answer.category]
            best[answer.category] = max(best.get(answer.category, own), own)

    def settled(answer: Answer) -> Answer:
        left = {
            name: odds
            for name, odds in answer.odds.items()
            if odds > _SURE or odds >= best.get(name, odds) - _FAR_LEAD
        }
        if answer.category is None or not answer.odds or answer.category in left:
            return answer
        return Answer.from_odds(left, answer.seen_by) if left else replace(answer, category=None)

    return {number: settled(answer) for number, answer in answers.items()}


def best_matches(answers: Mapping[int, Answer], names: Collection[str]) -> list[int]:
    """For "the mug": those that no other is clearly more like a mug than."""
    if not all(answer.odds for answer in answers.values()):
        return list(answers)
    odds = {number: min(_odds(answer, names), _SURE) for number, answer in answers.items()}
    return [number for number in odds if odds[number] >= max(odds.values()) - _LEAD]


def near_misses(answers: Mapping[int, Answer], names: Collection[str]) -> list[int]:
    """Those that narrowly failed to get one of the names, which a speaker says is in view."""
    return [
        number
        for number, answer in answers.items()
        if _odds(answer, names) > max([_NEAR_MISS, *(each - 1 for each in answer.odds.values())])
    ]


def _odds(answer: Answer, names: Collection[str]) -> float:
    return max(answer.odds.get(name, -float("inf")) for name in names)
