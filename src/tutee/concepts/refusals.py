"""Answers from which no concept is kept, and why."""

from tutee.concepts.learner import Belief
from tutee.concepts.records import StoredLesson
from tutee.concepts.scenes import Stage
from tutee.errors import CannotDo

# Well-chosen queries are coin tosses to the learner too, so only a longer lesson can be judged.
_ANSWERS_TO_JUDGE = 30
# From this many answers on, so small a share of odd ones is taken for slips.
_ANSWERS_TO_SEE_SLIPS, _MOST_SLIPS = 18, 0.15
_LOG_ODDS_OF_SENSE = 0.0  # of a concept against random answers; a lesson above it is accepted


def check_both_labels(lesson: StoredLesson, stage: Stage) -> None:
    labels = lesson.labels
    if not labels:
        raise CannotDo("no_answers", f"Nothing was answered, so {lesson.name!r} is not taught.")
    if not lesson.can_teach:
        raise _all_alike(lesson, stage, f"All {len(labels)} answers were {_usual(labels)}")


def check_sense(lesson: StoredLesson, stage: Stage, belief: Belief) -> None:
    labels, sense = lesson.labels, belief.log_odds_of_sense
    count, odd = len(labels), min(sum(labels), len(labels) - sum(labels))
    if sense >= _LOG_ODDS_OF_SENSE or len(lesson.answers) < _ANSWERS_TO_SEE_SLIPS:
        return
    if odd <= _MOST_SLIPS * count:
        found = f"{count - odd} of the {count} answers were {_usual(labels)}"
        raise _all_alike(lesson, stage, f"{found}, and the rest look like slips")
    if count >= _ANSWERS_TO_JUDGE:
        raise CannotDo(
            "answers_random",
            f"The {count} answers look no different from coin tosses, so {lesson.name!r} is not "
            "taught. It can depend only on the objects' poses and shapes. Answer more queries, "
            "or teach it in parts and chain them.",
        )


def _all_alike(lesson: StoredLesson, stage: Stage, found: str) -> CannotDo:
    advice = "Answer more queries, show other objects, or demonstrate it."
    if stage.shown == 2 and not stage.has_containers:
        advice += (
            " No query showed one thing inside another, since none of these anchors is open; "
            "a bowl, a tray and an open_box are."
        )
    return CannotDo("answers_all_alike", f"{found}, so {lesson.name!r} is not taught. {advice}")


def _usual(labels: list[bool]) -> str:
    return "yes" if 2 * sum(labels) > len(labels) else "no"
