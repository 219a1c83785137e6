import numpy as np
import pytest

from tutee.objects.learner import Answer, Learner
from tutee.objects.protocol import adaptability, change_context, teach_course


class Forgetful(Learner):
    """Right about its first `capacity` categories alone. A view is a (category, number) pair."""

    def __init__(self, capacity):
        super().__init__()
        self.capacity = capacity
        self.asked = []

    def learn(self, label, view):
        pass

    def scores(self, view):
        raise NotImplementedError

    def ask(self, view):
        self.asked.append(view)
        known = self.labels[view[0]] < self.capacity
        return Answer(view[0] if known else None, view[0], 1.0)


def views(categories, each):
    return {f"c{c}": [(f"c{c}", n) for n in range(each)] for c in range(categories)}


def test_a_perfect_learner_is_asked_once_about_each_category_at_each_step():
    learner = Forgetful(99)
    course = teach_course(learner, views(6, 20), np.random.default_rng(0))
    assert course.stopped == "all learned"
    assert course.summary() == {
        "iterations": 2 + 3 + 4 + 5 + 6,
        "categories learned": 6,
        "views per category": 3,
        "global accuracy": 1,
        "protocol accuracy": 1,
    }
    assert len(set(learner.asked)) == len(learner.asked)


def test_the_teacher_gives_up_a_hundred_questions_after_the_window_fills():
    course = teach_course(Forgetful(1), views(5, 200), np.random.default_rng(0))
    assert (course.stopped, course.learned, len(course.right)) == ("breakpoint", 1, 6 + 100)
    assert list(course.stored.values()) == [3, 3 + 53]


@pytest.mark.parametrize("each", [2, 10])
def test_running_out_of_views_is_no_breakpoint(each):
    assert (
        teach_course(Forgetful(1), views(5, each), np.random.default_rng(0)).stopped
        == "lack of data"
    )


def test_after_a_change_of_context_only_new_categories_are_asked_about():
    learner = Forgetful(12)
    first, second = change_context(learner, views(40, 300), np.random.default_rng(0), 12)
    assert 8 <= first.learned <= 10
    assert {name for name, _ in learner.asked[len(first.right) :]} == set(second.stored)
    assert not set(first.stored) & set(second.stored)
    assert adaptability([(first, second)]) == second.learned / first.learned


def test_adaptability_is_not_given_when_the_categories_run_out():
    run = change_context(Forgetful(99), views(10, 30), np.random.default_rng(0), 10)
    assert adaptability([run]) is None
