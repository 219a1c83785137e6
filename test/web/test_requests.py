"""No motion without a confirmation of that very plan, and none after a stop."""

import pytest
from web_pages import TABLE

from tutee.agent.cell import open_recording, open_sim
from tutee.errors import CannotDo
from tutee.formats.scene_file import SceneFile
from tutee.web.gate import Gate


def ask(served):
    served.do("motion/place", number=served.numbers[0], relation="at", anchor=[0.55, -0.05])
    return served.proposal()


def test_only_the_latest_plan_can_be_confirmed_and_not_after_a_stop(serve):
    served = serve()
    first = ask(served)
    assert served.do("motion/home")["reason"] == "busy"
    served.do("stop")
    served.do("decide", number=first["number"], go=True)
    assert served.outcome()["words"] == "The arm was stopped."

    second = ask(served)
    served.do("decide", number=first["number"], go=True)
    served.do("decide", number=second["number"], go=False)
    assert served.outcome()["words"] == "Cancelled."
    assert served.cell.rig.at_home() and served.gap() > 0.4


def test_a_stop_that_overtakes_its_request_still_counts(serve):
    cell = serve().cell
    gate = Gate(cell)
    before = gate.stops
    gate.stop()
    with pytest.raises(CannotDo, match="stopped"), gate.request(cell, before):
        pytest.fail("the request began")


def test_an_error_of_the_arm_is_shown_and_reset_only_on_request(serve):
    served = serve()
    served.cell.simulation.world.drive.trip()
    served.live_when(lambda live: live["arm"]["error"])
    served.do("motion/lift", number=1)
    assert (
        served.outcome()["words"]
        == "The robot reports an error (reflex). Clear its way, then reset it."
    )
    served.do("motion/recover")
    assert not served.cell.arm.state().error


def test_a_recording_is_only_planned_on(serve):
    frame = open_sim(SceneFile.model_validate({"objects": TABLE})).eyes.glance()
    served = serve(open_recording(frame))
    proposal = ask(served)
    assert [goal["words"] for goal in proposal["goals"]] == ["goal: on the table"]
    assert not proposal["runnable"]
    served.do("decide", number=proposal["number"], go=True)
    assert served.outcome()["words"] == "Cancelled."

    served.do("sentence/do", sentence="put the blue one next to the orange one")
    preview = served.proposal()
    assert len(preview["goals"]) == 1 and not preview["runnable"]


def test_closing_a_notice_late_leaves_a_newer_one_standing(serve):
    served = serve()
    ask(served)
    served.do("stop")
    words = served.outcome()["words"]
    assert served.do("dismiss", words="An earlier notice.")["live"]["notice"]["words"] == words
    assert not served.do("dismiss", words=words)["live"]["notice"]
