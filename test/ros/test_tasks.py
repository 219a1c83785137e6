import threading

import numpy as np
from ros_graph import CAN, CUP, MUG, SETTING_OFF, eventually

from tutee.goals.facts import Fact, Spot
from tutee.ros.convert_plans import goal_message


def apart(graph, one, other):
    return np.linalg.norm(graph.position(one) - graph.position(other))


def test_a_task_is_taught_by_steps_and_done_with_the_objects_that_hints_name(graph, near):
    for category in graph.call("teacher/list", "List").categories:
        graph.call("teacher/forget", "Forget", kind="category", name=category)
    graph.call("teacher/hint", "Hint", source="1", target="2", reason="no_task")
    graph.call("teacher/teach_task", "TeachTask", name="tidy", reason="no_steps")
    mug, cup, can = (str(graph.number(one)) for one in (MUG, CUP, CAN))

    assert len(graph.call("teacher/achieve", "Achieve", step=f"place {can} near {mug}").steps) == 1
    assert "near" in graph.call("teacher/teach_task", "TeachTask", name="tidy").goal
    assert list(graph.call("teacher/list", "List").tasks) == ["tidy"]

    graph.put(graph.first_poses)
    mug_now, can_now = str(graph.number(MUG)), str(graph.number(CAN))
    graph.call("teacher/hint", "Hint", source=can, target=cup)
    graph.call("teacher/hint", "Hint", source=mug, target=cup, reason="contradictory_hint")
    graph.call("teacher/hint", "Hint", source=can, target="")
    graph.call("teacher/hint", "Hint", source=can, target=mug_now)
    mapping = graph.call("teacher/hint", "Hint", source=mug, target=can_now)
    assert dict(zip(mapping.sources, mapping.targets, strict=True)) == {can: mug_now, mug: can_now}
    assert not mapping.question

    heard = []
    result = graph.act("teacher/do_task", "DoTask", name="tidy", heard=heard).result
    assert result.ok, result.message
    assert heard and len(result.steps) == 1
    assert apart(graph, "mug", "can") < 0.17
    assert np.allclose(graph.position("can"), graph.first_poses["can"][:3, 3], atol=0.005)

    graph.put(graph.first_poses)
    graph.pace(SETTING_OFF)
    cancel, hints = threading.Event(), [f"{can}={MUG}", f"{mug}={CAN}"]
    outcome = graph.later(
        graph.act, "teacher/do_task", "DoTask", name="tidy", hints=hints, cancel=cancel
    )
    graph.wait_for_motion()
    cancel.set()
    assert outcome.result().result.reason == "stopped"
    assert graph.rests() and apart(graph, "mug", "can") > 0.4


def test_a_job_is_done_from_a_sentence_or_from_facts(graph):
    mug, can = (graph.number(one) for one in (MUG, CAN))
    refused = graph.act("teacher/do", "Do", sentence="put the wombat near 1").result
    assert refused.reason == "unknown_category" and "wombat" in refused.message
    planned = graph.act("teacher/do", "Do", sentence=f"swap {mug} and {can}", plan_only=True).result
    assert planned.ok and planned.understood and len(planned.steps) == 3, planned.message

    for fact, reason in (
        (Fact("near", can), "bad_goal"),
        (Fact("near", can, (99,)), "no_such_object"),
    ):
        assert graph.act("teacher/do", "Do", goal=goal_message([fact])).result.reason == reason
    goal = goal_message([Fact("at", can, (Spot(0.4, 0.1),))])
    done = graph.act("teacher/do", "Do", goal=goal).result
    assert done.ok and len(done.steps) == 1, done.message
    assert np.allclose(graph.position("can")[:2], (0.4, 0.1), atol=0.02)


def test_a_task_is_watched_and_its_goal_corrected(graph):
    graph.pace(SETTING_OFF)  # so that its patience with a still table outlasts a slow machine
    heard = []
    watching = graph.later(
        graph.act, "teacher/watch_task", "WatchTask", name="shown", quiet_seconds=1.0, heard=heard
    )
    eventually(lambda: heard)
    moved = graph.first_poses["can"].copy()
    moved[:2, 3] += np.array([0.0, 0.12]) * np.sign(graph.position("mug")[1] - moved[1, 3])
    graph.put({"can": moved})
    said = watching.result().result
    assert said.ok and said.facts and said.facts[0].startswith("the "), said.message
    wider = graph.call("teacher/correct_goal", "CorrectGoal", name="shown", widen=1)
    assert wider.facts[0].startswith("every")
    graph.call("teacher/correct_goal", "CorrectGoal", name="shown", strike=9, reason="bad_goal")
    graph.call("teacher/forget", "Forget", kind="task", name="shown")
