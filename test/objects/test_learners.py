import numpy as np
import pytest

from tutee.errors import Unknown
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import make_pose, random_rotations
from tutee.objects.learner import NOTHING_TAUGHT
from tutee.objects.learners import LEARNERS, make_learner
from tutee.objects.published.committee import Committee
from tutee.objects.published.descriptors import color_shares, log_size
from tutee.objects.published.good import good
from tutee.objects.published.instances import NearestView
from tutee.objects.spin import spin_images
from tutee.objects.view import View

SORTS = ("ball", "plate", "hammer", "bottle")


@pytest.fixture(scope="module")
def views(see):
    return {sort: [View(see(sort, view)) for view in range(10)] for sort in SORTS}


def painted(cloud, color):
    return View(Cloud(cloud.points, np.tile(color, (len(cloud), 1))))


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_tells_unlike_things_apart(name, views):
    learner = make_learner(name)
    assert learner.ask(views["ball"][0]) == NOTHING_TAUGHT
    for sort in SORTS:
        for view in views[sort][:5]:
            learner.teach(sort, view)
            assert 0 <= learner.ask(views["ball"][9]).confidence <= 1
    right = [learner.ask(view).best == sort for sort in SORTS for view in views[sort][5:]]
    assert np.mean(right) >= 0.7


def test_an_unknown_learner_is_refused_with_the_choices():
    with pytest.raises(Unknown, match="local-lda"):
        make_learner("locallda")


def test_good_is_three_normalised_projections_whatever_the_pose(see):
    cloud = see("teapot")
    pose = make_pose(random_rotations(np.random.default_rng(1), 1)[0], (1, 2, 3))
    descriptor = good(View(cloud))
    np.testing.assert_allclose(descriptor.reshape(3, 225).sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(good(View(cloud.transformed(pose))), descriptor, atol=1e-3)


def test_a_spin_image_bins_by_radius_and_height():
    points = np.array([[0.025, 0, 0], [0, 0.025, 0], [0, 0, -0.0375], [0, 0, 0.2]])
    image = spin_images(points, np.zeros((1, 3)), np.array([[0, 0, 1.0]])).reshape(5, 9)
    assert (image[2, 4], image[0, 1]) == pytest.approx((2 / 3, 1 / 3))


def test_the_committee_comes_to_trust_the_member_that_is_right(see):
    committee = Committee([NearestView(log_size), NearestView(log_size), NearestView(color_shares)])
    colors = {"red": (0.9, 0.1, 0.1), "blue": (0.1, 0.1, 0.9)}
    for view in range(12):
        for offset, (name, color) in enumerate(colors.items()):
            committee.teach(name, painted(see("can", 2 * view + offset), color))
    assert committee.success[2] > 0.9 > 0.7 > committee.success[0]
    assert committee.ask(painted(see("can", 0), colors["blue"])).best == "blue"


def test_the_default_uses_colour_only_where_the_teacher_does(see):
    red, green = (0.8, 0.1, 0.1), (0.1, 0.7, 0.2)
    learner = make_learner("default")
    for view in range(3):
        learner.teach("cola", painted(see("can", view), red))
        learner.teach("lemonade", painted(see("can", view + 3), green))
    assert learner.ask(painted(see("can", 7), red)).category == "cola"
    assert learner.ask(painted(see("can", 7), green)).category == "lemonade"

    learner = make_learner("default")
    learner.teach("mug", painted(see("mug"), red))
    learner.teach("can", painted(see("can"), green))
    assert learner.ask(painted(see("mug", 1), green)).category == "mug"
    assert learner.ask(View(see("can", 1))).category == "can"


def test_one_view_names_an_object_from_other_sides_and_little_else(see):
    named, refused = [], []
    for variant in range(5):
        learner = make_learner("default")
        for sort in ("mug", "can"):
            learner.teach(sort, View(see(sort, 0, variant)))
        for sort in ("mug", "can"):
            named += [learner.ask(View(see(sort, v, variant))).category == sort for v in (1, 2, 3)]
        for sort in ("bowl", "box", "apple", "bottle", "hammer", "banana"):
            refused.append(learner.ask(View(see(sort, 4, variant))).category is None)
    assert np.mean(named) >= 0.9
    assert np.mean(refused) >= 0.9


def test_teaching_one_sight_many_times_does_not_narrow_the_category(see):
    rng, cloud = np.random.default_rng(0), see("can")
    learner = make_learner("default")
    for _ in range(12):
        learner.teach("can", View(Cloud(cloud.points + rng.normal(0, 2e-4, cloud.points.shape))))
    assert {learner.ask(View(see("can", view))).category for view in range(1, 6)} == {"can"}


@pytest.mark.parametrize("each", [1, 3, 10])
def test_what_is_like_nothing_that_the_judge_practised_on_is_unknown(views, each):
    learner = make_learner("default")
    for sort in SORTS:
        for view in views[sort][:each]:
            learner.teach(sort, view)
    rng = np.random.default_rng(0)
    for size in ((1, 1, 1), (2, 2, 0), (1.5, 0, 0), (0.002,) * 3, (0, 0, 0), (0.3, 0.3, 0.3)):
        for count in (12, 3000):
            assert learner.ask(View(Cloud(rng.random((count, 3)) * size))).category is None


def test_a_taught_view_gets_its_own_name_among_lookalikes(see):
    cans = {f"can {variant}": View(see("can", 0, variant)) for variant in range(12)}
    learner = make_learner("default")
    for name, view in cans.items():
        learner.teach(name, view)
    assert [learner.ask(view).category for view in cans.values()] == list(cans)
